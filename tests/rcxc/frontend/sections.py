"""Files of small programs, each under a `### name` line."""

import re
from pathlib import Path


def read_sections(name):
    text = Path(__file__).with_name(name).read_text(encoding="utf-8")
    _, *parts = re.split(r"(?m)^### (.+)\n", text)
    return dict(zip(parts[::2], parts[1::2], strict=True))
