"""`make docs`: write the parts of the manual that come from the code."""

from tools.manual import generated_files

for path, text in generated_files().items():
    path.write_text(text, encoding="utf-8", newline="\n")
