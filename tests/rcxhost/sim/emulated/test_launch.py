"""Images and firmware files, as `Robot` and `rcxpy run` take them. `make fidelity` has the real firmware."""

import json

import pytest
from click.testing import CliRunner

from rcx import Port
from rcxc.errors import UserError
from rcxhost.cli import rcxpy
from rcxhost.link.packets import frame
from rcxhost.sim import VirtualTower
from rcxhost.sim.brick.happenings import BRAKING, MotorChanged, Started
from rcxhost.testing import Robot
from tests.rcxhost.link.samples import LEJOS_CHECKSUM, srecords, write_firmware
from tests.rcxhost.sim.desk import Desk
from tests.rcxhost.sim.emulated.rig import IDLE, image_of

# Brake A, spin for 65,535 rounds of 24 states, and return to the ROM.
BRAKE_AND_RETURN = "f8c0 3880 7900ffff 1b00 0d00 46fa 5470"
SPIN_SECONDS = 65535 * 24 / 16e6


def write_image(folder, code):
    (folder / "own.SREC").write_text(srecords(bytes.fromhex(code)), encoding="ascii")
    return folder / "own.SREC"


def run(*arguments):
    return CliRunner().invoke(rcxpy, ["run", *map(str, arguments)], catch_exceptions=False)


def test_an_image_is_a_program_until_it_returns(tmp_path):
    image = write_image(tmp_path, BRAKE_AND_RETURN)
    robot = Robot(image)
    robot.advance(SPIN_SECONDS / 2)
    assert (robot.is_running, robot.motor(Port.A)) == (True, BRAKING)
    robot.run_to_end()
    assert robot.now == pytest.approx(SPIN_SECONDS, abs=0.001)
    assert json.loads(run(image, "--json").stdout)["seconds"] == pytest.approx(robot.now, abs=1e-6)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("5e001234", "the stand-in ROM has no routine at 0x1234"),
        ("0000 6501", "0x8002"),  # The 300H's xor.w.
        ("6b008001", "odd address 0x8001"),
    ],
)
def test_what_stops_the_processor_is_a_fault(tmp_path, code, message):
    image = write_image(tmp_path, code)
    with pytest.raises(UserError, match=message):
        Robot(image).advance(1)
    result = run(image)
    assert result.exit_code == 1 and message in result.stderr


@pytest.mark.parametrize(
    ("program", "options", "checksum", "message"),
    [
        (
            "beep.py",
            ["--target", "direct"],
            LEJOS_CHECKSUM,
            "built for LEGO's firmware, and file.lgo is leJOS",
        ),
        ("beep.py", [], 0x1234, "file.lgo is an unknown firmware, which runs no programs of ours"),
        ("beep.py", [], 0xC278, "file.lgo is LEGO's firmware 3.09, which runs no programs of ours"),
        ("own.SREC", [], LEJOS_CHECKSUM, "runs in place of any firmware"),
    ],
)
def test_a_firmware_that_does_not_suit_is_refused(tmp_path, program, options, checksum, message):
    (tmp_path / "beep.py").write_text("print(1)\n", encoding="utf-8")
    write_image(tmp_path, IDLE)
    firmware = write_firmware(tmp_path / "file.lgo", checksum=checksum)
    result = run(tmp_path / program, "--firmware", firmware, *options)
    assert result.exit_code == 1 and message in result.stderr


def test_a_head_start_takes_none_of_the_worlds_time():
    desk = Desk("none")
    desk.timeline.sleep(1)
    with desk.brick.head_start() as air:
        desk.brick.emulate(image_of(BRAKE_AND_RETURN), is_program=True)
        air.timeline.sleep(SPIN_SECONDS - 0.01)
    assert desk.timeline.now() == 1
    assert [each.time for each in desk.all(Started)] == [pytest.approx(1)]
    assert desk.brick.motors[0] == BRAKING
    desk.timeline.sleep(0.1)
    assert desk.all(MotorChanged)[-1].time == pytest.approx(1.01, abs=0.001)
    assert desk.ask("10") == "ef"


def test_two_packets_collide_at_a_brick_that_has_had_a_head_start():
    desk, other = Desk("none"), frame(b"\xf7\x01")
    with desk.brick.head_start() as air:
        desk.brick.emulate()
        air.timeline.sleep(0.3)
    rival = VirtualTower(desk.air)
    desk.timeline.call_later(0.015, lambda: rival.write(other))
    desk.exchange(frame(b"\x10"))
    assert desk.brick.bytes_sent == 0
    assert desk.ask("10") == "ef"
