"""The file of equivalent Python."""

# A file with one of these names would import itself.
IMPORTED_MODULES = ("rcx", "random", "typing", "enum")


def python_file(name: str, python: str) -> dict[str, str]:
    """The file's name and text, for a program called `name`."""
    stem = f"{name}_kodu" if name.lower() in IMPORTED_MODULES else name
    return {f"{stem}.py": python}
