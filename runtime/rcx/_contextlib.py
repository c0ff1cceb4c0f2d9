"""What `import contextlib` gives a robot program."""

from collections.abc import Iterator

from rcx._brick import contextmanager

__all__ = ["contextmanager", "suppress"]


@contextmanager
def suppress(*classes: type[BaseException]) -> Iterator[None]:
    try:  # noqa: SIM105
        yield
    except classes:
        pass
