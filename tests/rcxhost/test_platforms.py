import re
from pathlib import Path

import pytest

from rcxc.targets import Target
from rcxhost.flash.programs import Program
from rcxhost.platforms import PLATFORMS, load
from rcxhost.sim.brick.rom.system import System

HOST = Path(__file__).parents[2] / "host/rcxhost"
# Besides the table, only code that models one firmware, or that tells them apart on the air, may name one.
MAY_NAME_A_PLATFORM = re.compile(
    r"platforms\.py|link/downloads/identify\.py|sim/brick/(lego|lejos|emulated)/.*"
)


@pytest.mark.parametrize("target", Target)
def test_every_target_has_a_row_whose_code_exists(target):
    row = PLATFORMS[target]
    assert issubclass(load(row.download), Program)
    assert row.is_firmware or issubclass(load(row.virtual_machine), System)
    assert callable(load(row.image_check))


def test_the_host_asks_the_table_and_names_no_target():
    named = re.compile(
        r"\bTarget\.[A-Z]{2,}|\bFirmware\.(?!NONE)[A-Z]{2,}|[=!]= \"(direct|nqc|lejos|lego|native)\""
    )
    offenders = [
        name
        for path in HOST.rglob("*.py")
        if not MAY_NAME_A_PLATFORM.fullmatch(name := path.relative_to(HOST).as_posix())
        and named.search(path.read_text(encoding="utf-8"))
    ]
    assert offenders == []
