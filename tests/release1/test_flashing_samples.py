"""`settings.json` and `flashed.json` as release 1 wrote them. It took the unknown file for LEGO's."""

import json
import shutil
from pathlib import Path

import pytest

from rcxc.errors import UserError
from rcxhost.flash import Options, Program, Reporter, flash_program
from rcxhost.flash.rosters import Checklist
from rcxhost.flash.settings import firmware_paths, flashed_robots
from tests.rcxhost.link.desk import Desk
from tests.rcxhost.link.samples import LEJOS_CHECKSUM, lejos_image, stock_image, write_firmware

SAMPLES = Path(__file__).parent / "flashing"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """It stands in for the folder that the samples name."""
    for kind in ("config", "state"):
        monkeypatch.setattr(f"platformdirs.user_{kind}_path", lambda *_, **__: tmp_path)
    for sample in SAMPLES.glob("*.json"):
        text = sample.read_text()
        for name in ("unknown_firmware.srec", "lejos.srec", "game.toml"):
            text = text.replace(f'"/tmp/club/{name}"', json.dumps(str(tmp_path.resolve() / name)))
        (tmp_path / sample.name).write_text(text)
    shutil.copy(SAMPLES / "unknown_firmware.srec", tmp_path)
    write_firmware(tmp_path / "lejos.srec", checksum=LEJOS_CHECKSUM)
    return tmp_path


def test_a_published_file_is_still_offered():
    desk, before = Desk("none"), firmware_paths().read()
    flash_program(desk.tower, lejos_image(), desk.log)
    assert desk.holds(lejos_image())
    assert firmware_paths().read() == before


def test_an_unknown_file_is_not_installed():
    desk = Desk("lejos")
    with pytest.raises(UserError, match=r"unknown_firmware\.srec is an unknown firmware"):
        flash_program(desk.tower, stock_image(), desk.log)
    assert desk.brick.firmware == "lejos"


def test_an_unfinished_roster_resumes(folder):
    names = ["ada", "bob"]
    checklist = Checklist(flashed_robots(folder / "game.toml"), names, Options(), Reporter())
    programs = [Program.from_image(stock_image(seed=seed), name) for seed, name in enumerate(names)]
    assert [checklist.is_done(program) for program in programs] == [True, False]
