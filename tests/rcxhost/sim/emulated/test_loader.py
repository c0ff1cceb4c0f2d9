"""Whole images on the emulated brick: our downloads, the fast-mode stub, and brickOS."""

from pathlib import Path

import pytest

from rcxhost.flash import load_firmware
from rcxhost.link.downloads.dialogue import Dialogue
from rcxhost.link.downloads.fast_stub import TRIAL_SECONDS, fast_stub
from rcxhost.link.downloads.firmware import install_firmware
from rcxhost.link.firmware_image import FirmwareImage
from rcxhost.link.formats import begin_firmware_body
from rcxhost.link.packets import FAST, FAST_WITH_PARITY, NORMAL
from rcxhost.link.runner import Reporter, run
from rcxhost.link.towers import Tower
from rcxhost.platforms import Firmware
from rcxhost.sim import VirtualTower
from rcxhost.sim.brick.happenings import BRAKING, Tone
from tests.rcxhost.sim.desk import block
from tests.rcxhost.sim.emulated.rig import IDLE, Rig, image_of

BRICKOS = Path("/usr/lib/brickos/brickOS.srec")
BRAKE = "f8c3 3880" + IDLE + "5a" * 300
UNLOCK = "a54c45474fae"


def send(rig, image):
    assert rig.ask(begin_firmware_body(image)) == "8a00"
    assert rig.ask(block(0x45, 1, image.data)) == "ba00"
    return rig.ask(UNLOCK)


@pytest.mark.parametrize(
    ("line", "loss"),
    [(None, 0), (FAST, 0), (FAST_WITH_PARITY, 0), (FAST, 0.1)],
    ids=["slow", "fast", "usb", "lossy"],
)
def test_our_download_starts_an_image(line, loss):
    rig, image, lines = Rig(None), image_of(BRAKE), set()
    rig.air.loss = loss
    rig.air.watch(lambda sent: sent.from_tower or lines.add(sent.line.baud))
    tower = Tower(VirtualTower(rig.air), rig.timeline)
    run(tower, install_firmware(Dialogue(line), image, fast=bool(line)), Reporter())
    assert (rig.brick.firmware_image, rig.brick.motors[0]) == (image.data, BRAKING)
    assert lines == ({2400, 4800} if line else {2400})
    assert rig.system.rules.breaches == []


def test_the_stub_goes_back_to_normal_speed_when_it_hears_nothing():
    rig = Rig(None)
    send(rig, fast_stub(FAST))
    rig.wait(TRIAL_SECONDS - 0.2)
    assert rig.brick.infrared.line == FAST
    rig.wait(0.8)
    assert (rig.brick.infrared.line, rig.ask("10")) == (NORMAL, "ef")


def test_the_loader_checks_what_it_is_sent():
    rig, image = Rig(None), image_of(IDLE)
    assert rig.ask("15010305070b") == "ea0003000100000000"
    assert rig.ask(block(0x45, 1, image.data)) == "ba06"
    assert rig.ask(begin_firmware_body(image)) == "8a00"
    assert rig.ask(block(0x45, 1, image.data)[:-1] + b"\0") == "ba03"
    assert rig.ask(block(0x4D, 1, image.data[:-1])) == "b200"
    assert rig.ask(block(0x45, 3, b"\0")) is None
    assert rig.ask(UNLOCK) is None
    assert send(rig, FirmwareImage(bytes.fromhex(IDLE))) is None
    assert "it has not arrived whole" in rig.notices
    assert "it lacks the text 'Do you byte, when I knock?'" in rig.notices


@pytest.mark.parametrize(("count", "stays_on"), [(1, True), (0, False)])
def test_an_image_returns_to_the_loader_through_the_reset_vector(count, stays_on):
    rig = Rig(f"f8{count:02x} 38cc 5f00")
    rig.wait(0.2)
    assert (rig.brick.firmware, rig.brick.is_on, rig.ask("10")) == (
        Firmware.NONE,
        stays_on,
        "ef" if stays_on else None,
    )


def test_a_blank_brick_is_switched_off_and_on():
    rig = Rig(None)
    rig.brick.switch_off()
    rig.wait(2)
    assert rig.ask("10") is None
    rig.brick.switch_on()
    rig.wait(1)
    assert rig.ask("10") == "ef"
    rig.brick.switch_off()
    rig.brick.switch_on()
    rig.wait(5)
    assert (rig.brick.is_on, rig.ask("10")) == (True, "ef")


def test_the_loader_keeps_up_with_instant_air():
    rig = Rig(None)
    rig.air.instant = True
    assert send(rig, image_of(BRAKE)).startswith("5a")
    assert rig.brick.motors[0] == BRAKING


def test_a_modelled_firmware_can_take_its_place():
    rig = Rig(BRAKE)
    rig.brick.install("lego")
    assert rig.ask("15010305070b") == "ea0003000100030302"


@pytest.mark.needs("firmdl3")
def test_brickos_boots_shows_its_display_and_obeys_on_off():
    rig = Rig(None)
    system = rig.brick.emulate(load_firmware(BRICKOS).image)
    lcd = system.board.lcd
    rig.timeline.sleep(0.7)
    assert (lcd.symbols, lcd.program, len(rig.all(Tone))) == ({"standing"}, "-", 2)
    rig.brick.switch_off()
    rig.timeline.sleep(2)
    assert (system.board.is_in_standby, lcd.is_on) == (True, False)
    rig.brick.switch_on()
    rig.timeline.sleep(1.2)
    assert (lcd.symbols, rig.brick.fault, system.rules.breaches) == ({"standing"}, None, [])
