import subprocess

import pytest

from rcxc.backends.h8.runtime import calls
from rcxc.backends.h8.runtime.image import runtime
from rcxc.errors import UserError
from rcxc.formats import native_image
from rcxc.formats.h8.listing import listing
from rcxc.formats.h8.nodes import Label, Requirement
from rcxc.ir.nodes import Fault
from rcxc.ir.primitives import CONSTANT_ARGUMENTS, Effect, Reading
from rcxhost.flash.srecords import read_srecords
from rcxhost.link.downloads.dialogue import Dialogue
from rcxhost.link.downloads.firmware import install_firmware
from rcxhost.link.firmware_image import PASSWORD, FirmwareImage
from rcxhost.link.packets import FAST
from rcxhost.link.runner import Reporter, run
from rcxhost.link.towers import Tower
from rcxhost.sim import VirtualTower
from rcxhost.testing import Robot
from tests.rcxc.backends.h8.runtime.rig import Rig, beep, build, say, say_reading, wait
from tests.rcxc.formats.h8.binutils import gnu_image, needs_binutils
from tests.rcxhost.cli.test_brick import brick, needs_ptys, nqc, press

ENTRIES = [
    item.name
    for section in runtime()
    for item in section.items
    if isinstance(item, Label) and item.name.startswith("rt_")
]


def test_a_beep_is_small_and_has_what_the_rom_asks_for():
    linked = build([beep(440, 10), wait(100)])
    assert len(linked.data) <= 1600
    assert PASSWORD in linked.data
    assert not {"sample_sensors", "draw_number", "pulse_motors", "pack"} & linked.symbols.keys()


def test_each_entry_links_alone():
    for entry in ENTRIES:
        assert entry in build(Requirement(entry)).symbols


def test_every_primitive_has_code():
    effects = [
        calls.do(effect, ([1, 1, 0x40] * 3)[: CONSTANT_ARGUMENTS.get(effect, 0)])
        for effect in Effect
        if effect is not Effect.NOTE
    ]
    assert build([effects, [calls.read(reading, 1, {}) for reading in Reading]]).data


@needs_binutils
def test_binutils_assembles_the_whole_runtime_to_the_same_bytes(tmp_path):
    linked = build([Requirement(entry) for entry in ENTRIES])
    assert gnu_image(listing(linked), tmp_path) == linked.data


@pytest.mark.parametrize(
    ("task", "stack", "problem"),
    [
        (".space 28000", 0, r"its code needs 29,\d\d\d bytes, and 28,254 are free"),
        ("", 28000, "its variables"),
    ],
)
def test_a_program_that_does_not_fit_is_refused_with_its_figures(task, stack, problem):
    with pytest.raises(UserError, match=problem):
        build(task, stack=stack)


@pytest.mark.parametrize("line", [None, FAST], ids=["slow", "fast"])
def test_the_next_download_needs_no_button(line):
    rig, image = Rig(say(1)), FirmwareImage(build(say(2)).data)
    rig.finish()
    tower = Tower(VirtualTower(rig.air), rig.timeline)
    run(tower, install_firmware(Dialogue(line), image, fast=bool(line)), Reporter())
    assert rig.finish() == [1, 2]


def saved(folder, *tasks):
    path = folder / "robot.srec"
    path.write_text(native_image.srecords(build(*tasks).data), encoding="utf-8")
    return path


def test_its_srecords_are_firmware(tmp_path):
    image = read_srecords(saved(tmp_path, say(1)).read_bytes(), "robot.srec")
    assert (image.data, image.entry) == (build(say(1)).data, native_image.START)


def test_a_bare_file_runs_as_a_program_does(tmp_path):
    robot = Robot(saved(tmp_path, [say(100_000), beep(440, 10), wait(250), say(-2)]))
    robot.run_to_end()
    assert (robot.printed, robot.display) == ([100_000, -2], -2)
    assert [(tone.hertz, tone.seconds) for tone in robot.tones] == [(440, 0.1)]
    assert robot.now == pytest.approx(0.25, abs=0.002)


def test_a_bare_file_names_the_line_of_a_fault(tmp_path):
    with pytest.raises(UserError, match=r"division by zero \(line 7\)"):
        Robot(saved(tmp_path, calls.fail(Fault.ZERO_DIVISOR, 7))).run_to_end()


def test_bricks_that_start_together_draw_different_numbers(tmp_path):
    path = saved(tmp_path, [say_reading(Reading.RANDOM, 32767), wait(5)])
    first = Robot(path)
    second = Robot(path, near=first)
    first.run_to_end()
    assert len({*first.printed, *second.printed}) == 2


@needs_ptys
@pytest.mark.needs("nqc")
def test_nqc_downloads_an_image_and_then_another_over_it(rcxpy, tmp_path):
    with brick(rcxpy, "--firmware", "none", stdin=subprocess.PIPE) as served:
        for number, option in enumerate(("-firmware", "-firmfast")):
            nqc(served.port, option, saved(tmp_path, say(number)).name, folder=tmp_path)
            press(served)
            assert f"print: {number}\n" in list(iter(served.log.readline, "the program has ended\n"))
