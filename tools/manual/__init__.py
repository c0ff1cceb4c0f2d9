"""The parts of the manual that come from the code. A test keeps the committed copies up to date."""

import re
from pathlib import Path

from tools.manual import api, drawings

DOCS = Path(__file__).parents[2] / "docs"
SIZES = re.compile(r"(?s)(?<=<!-- `make docs` writes this table\. -->\n\n).*?\n(?=\n)")


def generated_files() -> dict[Path, str]:
    building = DOCS / "building.md"
    return {
        DOCS / "api.md": api.page(),
        building: SIZES.sub(drawings.sizes(), building.read_text(encoding="utf-8")),
        **{DOCS / "images" / f"{name}.svg": svg for name, svg in drawings.drawings()},
    }
