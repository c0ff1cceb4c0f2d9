import json
import random
from itertools import pairwise
from pathlib import Path

import pytest

from rcxc.errors import UserError
from rcxc.formats.lego_image import Chunk, Image, Kind, write_image
from rcxc.formats.opcodes import TOGGLE, Op
from rcxhost.flash import (
    FirmwareFile,
    Flasher,
    Options,
    Program,
    flash_firmware,
    flash_program,
    load_firmware,
)
from rcxhost.flash.settings import firmware_paths
from rcxhost.link.downloads.identify import identify
from rcxhost.link.firmware_image import FirmwareImage
from rcxhost.link.packets import FAST, NORMAL, frame
from rcxhost.sim import VirtualTower
from rcxhost.sim.tower import Echo
from tests.rcxhost.link.desk import Desk, Log, body
from tests.rcxhost.link.samples import (
    LEJOS_CHECKSUM,
    OLD_LEGO_CHECKSUM,
    UNKNOWN_CHECKSUM,
    firmware_file,
    lejos_image,
    stock_image,
    write_firmware,
)

ENDLESS = write_image(Image((Chunk(Kind.TASK, 0, bytes.fromhex("24000201002786")),)))


@pytest.fixture(autouse=True)
def fresh_settings(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_config_path", lambda *_, **__: tmp_path / "config")


def failure(desk, image, **options):
    with pytest.raises(UserError) as caught:
        flash_program(desk.tower, image, desk.log, **options)
    return str(caught.value)


def block_sizes(desk):
    return [len(request) - 6 for request in desk.requests(Op.BLOCK)]


def test_a_program_goes_to_its_slot_and_leaves_the_others():
    desk = Desk()
    desk.brick.load(stock_image(seed=1), slot=0)
    outcome = flash_program(desk.tower, stock_image(), desk.log, slot=3)
    assert desk.holds(stock_image(), slot=2)
    assert desk.holds(stock_image(seed=1), slot=0)
    assert f"in slot 3 on LEGO's firmware 3.32, with {desk.brick.free_memory} bytes free" in outcome
    assert desk.log.steps == sorted(desk.log.steps)
    assert desk.log.steps[-1] == (500, 500)


def test_a_program_that_is_running_is_replaced_on_a_lossy_link():
    for seed in range(5):
        desk = Desk(seed=seed, loss=0.3)
        desk.brick.load(ENDLESS)
        desk.brick.press_run()
        flash_program(desk.tower, stock_image())
        assert desk.holds(stock_image())
        assert not desk.brick.is_running


@pytest.mark.parametrize("last", ["10", "18", "15010305070b", "50", "9100", "30", "40"])
def test_the_opcode_left_over_from_an_earlier_run_does_not_matter(last):
    desk = Desk()
    desk.wire.write(frame(bytes.fromhex(last)))
    desk.timeline.sleep(1)
    flash_program(desk.tower, stock_image())
    assert desk.holds(stock_image())


def test_an_empty_task_needs_no_block():
    desk, image = Desk(), write_image(Image((Chunk(Kind.TASK, 0, b""),)))
    assert "holds" in flash_program(desk.tower, image)
    assert block_sizes(desk) == []


def test_a_program_in_the_wrong_slot_is_noticed_and_sent_again():
    desk = Desk()
    desk.air.watch(lambda _: len(desk.packets) == 13 and desk.brick.press_prgm())
    flash_program(desk.tower, stock_image(), desk.log)
    assert desk.holds(stock_image())
    assert "memory map does not show" in desk.log


def test_noise_shrinks_the_blocks_but_a_retry_is_identical():
    desk, chance = Desk(echo=Echo.ABSENT), random.Random(7)
    desk.air.tamper = lambda sent: None if chance.random() < 0.993 ** len(sent.data) else []
    flash_program(desk.tower, image := stock_image(main=4000, task=0, sub=0), desk.log)
    assert desk.holds(image)
    assert max(block_sizes(desk)) == 200
    assert sorted(block_sizes(desk)[-40:])[20] <= 50
    requests = [body(sent) for sent in desk.packets if sent.from_tower]
    retries = [(first, second) for first, second in pairwise(requests) if first[0] == second[0]]
    assert retries
    assert all(first == second for first, second in retries)


def test_blocks_stay_large_where_short_ones_are_lost_as_often():
    desk = Desk(loss=0.3, echo=Echo.ABSENT)
    flash_program(desk.tower, stock_image(main=6000))
    assert sum(block_sizes(desk)) / len(block_sizes(desk)) > 80


def test_a_link_that_takes_no_long_packet_at_all():
    desk = Desk()
    desk.air.tamper = lambda sent: [] if len(sent.data) > 80 else None
    flash_program(desk.tower, stock_image(), desk.log)
    assert desk.holds(stock_image())
    assert "memory map could not be read" in desk.log


def test_out_of_memory_names_the_users_and_clear_mends_it():
    desk, image = Desk(), stock_image(main=2000)
    desk.brick.load(stock_image(main=5000, task=0, sub=0), slot=4)
    desk.brick.load(old := stock_image(seed=1), slot=0)
    message = failure(desk, image)
    assert "out of memory: the program needs 2051 bytes" in message
    assert "1100 are free (slot 5 takes 5000); what the brick holds is unchanged" in message
    assert "--slot 5" in message
    assert desk.holds(old)
    with Flasher(desk.tower, desk.log, Options(clear=True)) as flasher:
        flasher.flash(Program.from_image(image))
    assert desk.holds(image)
    assert desk.brick.stored_program(4) is None


@pytest.mark.parametrize(
    "image", [stock_image(main=6500), stock_image()[:-9], lejos_image(14_000), b"\xf6\xca"]
)
def test_a_bad_image_is_refused_before_anything_is_sent(image):
    desk = Desk()
    failure(desk, image)
    assert desk.air.bytes_sent == 0


def test_a_weak_battery_is_a_warning():
    desk = Desk()
    desk.brick.battery.set(6400)
    desk.timeline.sleep(10)
    flash_program(desk.tower, stock_image(), desk.log)
    assert "warning: the brick's battery is weak: 6.4 V" in desk.log


def test_several_lost_replies_do_not_make_lejos_pass_for_no_firmware():
    desk = Desk("lejos")
    desk.air.tamper = lambda sent: [] if not sent.from_tower and 0 < len(desk.requests(Op.POLL)) < 7 else None
    flash_program(desk.tower, lejos_image())
    assert desk.holds(lejos_image())


@pytest.mark.parametrize("loss", [0.5, 0.6, 0.7])
@pytest.mark.parametrize(
    ("firmware", "image"), [("lejos", lejos_image()), ("lego", stock_image())], ids=["lejos", "lego"]
)
def test_a_poor_link_never_costs_a_brick_its_firmware(firmware, image, loss):
    file = firmware_file(checksum=LEJOS_CHECKSUM) if firmware == "lejos" else firmware_file()
    for seed in range(25):
        desk = Desk(firmware, seed, loss, Echo.ABSENT)
        try:
            flash_program(desk.tower, image, desk.log, firmware=file)
        except UserError as error:
            assert "firmware" not in error.message, seed
        assert not desk.requests(Op.DELETE_FIRMWARE), seed


def test_a_small_lejos_image_takes_two_blocks():
    desk = Desk("lejos")
    flash_program(desk.tower, lejos_image(200))
    assert desk.holds(lejos_image(200))
    assert [request[:3].hex() for request in desk.requests(Op.BLOCK)] == ["450100", "4d0000"]


@pytest.mark.parametrize(("firmware", "image"), [("lejos", lejos_image()), ("lego", stock_image())])
def test_a_bad_block_sum_starts_the_download_again(firmware, image):
    desk = Desk(firmware)

    def spoil_first_sum(sent):
        if sent.from_tower and len(sent.data) > 400 and block_sizes(desk).count(200) == 1:
            return [frame(body(sent)[:-1] + bytes([body(sent)[-1] ^ 1]))]
        return None

    desk.air.tamper = spoil_first_sum
    flash_program(desk.tower, image, desk.log)
    assert desk.holds(image)
    assert "a block arrived damaged; starting again" in desk.log


@pytest.mark.parametrize(
    ("echo", "image", "words"),
    [
        (Echo.ABSENT, stock_image(), "silence on tower"),
        (Echo.WHOLE, stock_image(), "echoes, but no brick answers\n"),
        (Echo.WHOLE, stock_image(), "hold Prgm and press On-Off"),
        (Echo.WHOLE, lejos_image(), "a leJOS program may still be running"),
    ],
)
def test_no_answer_is_explained_within_seconds(echo, image, words):
    desk = Desk(echo=echo)
    desk.brick.switch_off()
    assert words in failure(desk, image)
    assert desk.timeline.now() < 7


def test_a_brick_that_talks_but_does_not_answer():
    desk = Desk()
    desk.brick.switch_off()
    talker = VirtualTower(desk.air, "talker")
    desk.timeline.every(0.4, lambda: talker.write(frame(b"\xf7\x01")))
    assert "hears infrared, but no brick answers" in failure(desk, stock_image())


@pytest.mark.parametrize(
    ("firmware", "version", "image", "words"),
    [
        ("none", None, stock_image(), "has no firmware.*battery change.*firm0332.lgo.*github.com/jverne/nqc"),
        ("none", None, lejos_image(), "has no firmware.*lejos.srec.*v3.0-RC2"),
        ("lego", 309, stock_image(), "too old: it has LEGO's firmware 3.09.*3.28 or newer"),
        ("lego", 332, lejos_image(), "wrong kind of firmware.*--target direct"),
        ("lejos", None, stock_image(), "wrong kind of firmware.*--target lejos"),
    ],
)
def test_firmware_that_does_not_fit_is_explained_within_seconds(firmware, version, image, words):
    desk = Desk()
    desk.brick.install(firmware, version)
    with pytest.raises(UserError, match=f"(?s){words}"):
        flash_program(desk.tower, image, desk.log)
    assert desk.brick.firmware == firmware
    assert desk.timeline.now() < 7


@pytest.mark.parametrize("loss", [0.0, 0.3])
@pytest.mark.parametrize("firmware", ["lego", "lejos", "none"])
def test_looking_tells_the_three_apart_and_harms_nothing(firmware, loss):
    image = {"lego": stock_image(), "lejos": lejos_image()}.get(firmware)
    for seed in range(8 if loss else 1):
        desk = Desk(firmware, seed, loss)
        if image:
            desk.brick.load(image)
        flasher = Flasher(desk.tower, desk.log)
        flasher.find()
        assert flasher.query(identify).firmware == firmware
        assert image is None or desk.holds(image)


def test_each_kind_of_firmware_is_remembered_and_installed_only_if_agreed(tmp_path):
    paths = write_firmware(tmp_path / "a.lgo"), write_firmware(tmp_path / "b.srec", checksum=LEJOS_CHECKSUM)
    for path in paths:
        flash_firmware(Desk("none").tower, load_firmware(path), Log())
    for image, path in zip((stock_image(), lejos_image()), paths, strict=True):
        desk = Desk("none")
        desk.log.agrees = False
        assert "--yes" in failure(desk, image)
        assert f"Install {path}?" in desk.log
        assert not desk.requests(Op.DELETE_FIRMWARE)
        desk.log.agrees = True
        flash_program(desk.tower, image, desk.log)
        assert desk.holds(image)
    paths[0].unlink()
    assert f"cannot read {paths[0]}" in failure(Desk("none"), stock_image())


def test_a_published_file_is_remembered_though_this_brick_does_not_need_it(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    path = write_firmware(tmp_path / "lejos.srec", checksum=LEJOS_CHECKSUM)
    flash_program(Desk("lejos").tower, lejos_image(), firmware=load_firmware(Path("~/lejos.srec")))
    assert firmware_paths().read() == {"lejos": str(path)}


def test_a_file_of_the_wrong_kind_erases_nothing():
    desk = Desk()
    desk.brick.install("lego", 309)
    assert "it is leJOS 3.0" in failure(desk, stock_image(), firmware=firmware_file(checksum=LEJOS_CHECKSUM))
    assert desk.brick.firmware == "lego"


def test_a_file_that_is_passed_over_is_named(tmp_path):
    desk, wrong = Desk(), firmware_file(checksum=LEJOS_CHECKSUM)
    flash_program(desk.tower, stock_image(), desk.log, firmware=wrong)
    assert "made-up.lgo was passed over: the brick keeps LEGO's firmware 3.32" in desk.log
    firmware_paths().write({"lego": str(write_firmware(tmp_path / "a.lgo"))})
    desk = Desk("none")
    flash_program(desk.tower, stock_image(), desk.log, firmware=wrong)
    assert f"it is leJOS 3.0, so it is passed over for {tmp_path / 'a.lgo'}" in desk.log


@pytest.mark.parametrize(
    ("checksum", "words"),
    [(OLD_LEGO_CHECKSUM, "3.09, which is too old"), (UNKNOWN_CHECKSUM, "an unknown firmware")],
)
def test_a_doubtful_firmware_is_named_before_the_question_and_never_remembered(checksum, words):
    desk = Desk()
    flash_firmware(desk.tower, firmware_file(checksum=checksum), desk.log)
    assert words in desk.log.lines[1]
    assert desk.log.lines[2].startswith("Erase the brick")
    assert firmware_paths().read() == {}


def test_an_unknown_firmware_that_answers_as_legos_stays_unknown():
    desk = Desk("none")
    desk.air.watch(lambda _: desk.brick.firmware is None and desk.brick.install("lego"))
    outcome = flash_firmware(desk.tower, firmware_file(checksum=UNKNOWN_CHECKSUM), desk.log)
    assert outcome.endswith(
        "an unknown firmware (made-up.lgo, 700 bytes); it answers as LEGO's firmware 3.32"
    )
    assert firmware_paths().read() == {}


def test_an_option_that_lejos_lacks_is_refused_once_the_brick_is_known():
    desk = Desk("lejos")
    desk.brick.load(old := lejos_image(seed=1))
    with pytest.raises(UserError, match="--clear needs LEGO's firmware"):
        Flasher(desk.tower, desk.log, Options(clear=True)).flash_to_suit(
            lambda _: Program.from_image(lejos_image())
        )
    assert desk.holds(old)


def test_firmware_is_not_replaced_without_consent():
    desk = Desk()
    with pytest.raises(UserError, match="unchanged"):
        flash_firmware(desk.tower, firmware_file(), Log(agrees=False))
    assert not desk.requests(Op.DELETE_FIRMWARE)


@pytest.mark.parametrize(
    "text", ['{"version": 2, "firmware": []}', "{", '{"version": 1, "firmware": {"lego": 1}}']
)
def test_settings_that_are_not_understood_are_left_alone(text):
    path = firmware_paths().path
    path.parent.mkdir()
    path.write_text(text)
    assert str(path) in failure(Desk("none"), stock_image())
    desk = Desk("none")
    flash_program(desk.tower, stock_image(), desk.log, firmware=firmware_file())
    assert desk.holds(stock_image())
    assert "will not be remembered" in desk.log
    assert path.read_text() == text


def test_the_settings_have_a_version():
    firmware_paths().write({"lego": "x"})
    assert json.loads(firmware_paths().path.read_text()) == {"version": 1, "firmware": {"lego": "x"}}


def test_a_brick_that_rejects_the_firmware_is_not_a_success():
    desk = Desk("none")
    desk.air.tamper = lambda sent: (
        [] if len(sent.data) > 1 and body(sent)[0] & ~TOGGLE == Op.UNLOCK_FIRMWARE else None
    )
    with pytest.raises(UserError, match=r"refuses to start.*has no firmware"):
        flash_firmware(desk.tower, firmware_file(), desk.log)


def install_fast(desk, file):
    flash_firmware(desk.tower, file, desk.log, fast=True)
    assert desk.brick.firmware_image == file.image.data
    assert (desk.brick.is_fast, desk.wire.line) == (False, NORMAL)


def test_fast_blocks_end_in_long_runs_of_zeros():
    desk, file = Desk(), firmware_file()
    install_fast(desk, FirmwareFile(file.path, FirmwareImage(file.image.data + bytes(500) + b"\1" * 500)))
    fast = [body(sent)[5:-1] for sent in desk.packets if sent.line == FAST and len(sent.data) > 20]
    assert not any(bytes(31) in data or b"\1" * 91 in data for data in fast)
    assert "falling back" not in desk.log


@pytest.mark.parametrize("longest", [0, 12])
def test_a_link_that_cannot_go_fast_falls_back_by_itself(longest):
    desk = Desk(echo=Echo.ABSENT)
    desk.air.tamper = lambda sent: [] if sent.line == FAST and len(sent.data) > longest else None
    if longest:
        desk.air.watch(
            lambda _: "switch it off and on" in desk.log and desk.brick.is_fast and power_cycle(desk)
        )
    install_fast(desk, firmware_file())
    assert "falling back to normal speed" in desk.log


def power_cycle(desk):
    desk.brick.switch_off()
    desk.brick.switch_on()


def test_a_brick_that_hears_fast_packets_but_is_not_heard_needs_switching_off():
    desk = Desk(echo=Echo.ABSENT)
    desk.air.tamper = lambda sent: [] if sent.line == FAST and not sent.from_tower else None
    with pytest.raises(UserError, match="may stay in fast mode"):
        install_fast(desk, firmware_file())
    assert "switch it off and on" in desk.log


@pytest.mark.parametrize("fast", [True, False])
def test_a_brick_left_in_fast_mode(fast):
    desk, file = Desk(), firmware_file()
    desk.air.watch(
        lambda sent: sent.line == FAST and len(sent.data) > 100 and not desk.log.agrees and desk.wire.unplug()
    )
    desk.brick.install("none")
    desk.log.agrees = False
    with pytest.raises(UserError, match="fast mode"):
        install_fast(desk, file)
    desk.wire.plug_in()
    desk.log.agrees = True
    assert desk.brick.is_fast
    assert desk.tower.reopen()
    flash_firmware(desk.tower, file, desk.log, fast=fast)
    assert desk.brick.firmware_image == file.image.data
    assert "left in fast mode" in desk.log
