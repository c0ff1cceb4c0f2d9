"""Bricks that answer less than ours do. Nobody has examined LEGO's ROM, and other firmware exists."""

import pytest

from rcxc.errors import UserError
from rcxc.formats.opcodes import TOGGLE, Op
from rcxhost.flash import Flasher, flash_firmware, flash_program
from rcxhost.link.downloads.identify import identify
from rcxhost.link.formats import MEMORY_MAP
from rcxhost.link.packets import frame
from tests.rcxhost.link.desk import Desk, body
from tests.rcxhost.link.samples import firmware_file, lejos_image, stock_image


def ignoring(firmware, opcode):
    desk = Desk(firmware)
    desk.air.tamper = lambda sent: [] if len(sent.data) > 1 and body(sent)[0] & ~TOGGLE == opcode else None
    return desk


@pytest.mark.parametrize(
    ("firmware", "opcode"),
    [("lego", Op.VERSIONS), ("lego", Op.BATTERY), ("lego", Op.MEMORY_MAP), ("lejos", Op.VERSIONS)],
)
def test_a_query_that_goes_unanswered_does_not_stop_a_download(firmware, opcode):
    desk, image = ignoring(firmware, opcode), stock_image() if firmware == "lego" else lejos_image()
    flash_program(desk.tower, image)
    assert desk.holds(image)
    assert len(desk.requests(opcode)) == 3


def test_a_memory_map_of_zeros_is_no_evidence():
    desk = Desk()
    blank = frame(b"\xdf" + bytes(MEMORY_MAP.size))
    desk.air.tamper = lambda sent: [blank] if sent.data.startswith(blank[:4]) else None
    flash_program(desk.tower, stock_image(), desk.log)
    assert "memory map could not be read" in desk.log


def test_a_rom_that_does_not_repeat_its_last_reply_is_not_taken_for_lejos():
    desk = ignoring("none", Op.BATTERY)
    flasher = Flasher(desk.tower, desk.log)
    flasher.find()
    assert flasher.query(identify).firmware == "none"


def test_a_lejos_download_needs_its_own_reply():
    desk, reply = Desk("lejos"), frame(b"\xed\xca\xf6")
    desk.air.tamper = lambda sent: [frame(b"\xed\x00\x80")] if sent.data == reply else None
    with pytest.raises(UserError):
        flash_program(desk.tower, lejos_image())
    assert not desk.requests(Op.BLOCK)


def test_the_rom_cannot_take_the_second_delete_for_a_repeat():
    desk = Desk()
    flash_firmware(desk.tower, firmware_file(), desk.log)
    opcodes = bytes(body(sent)[0] for sent in desk.packets if sent.from_tower)
    assert bytes([Op.DELETE_FIRMWARE, Op.PING, Op.DELETE_FIRMWARE, Op.BEGIN_FIRMWARE]) in opcodes


def test_a_brick_that_has_begun_a_lejos_download_is_not_taken_for_one_without_firmware():
    desk = Desk("lejos")
    desk.air.tamper = lambda sent: [] if desk.requests(Op.BLOCK) and len(body(sent)) > 1 else None
    with pytest.raises(UserError, match="only some requests; the brick still has leJOS"):
        flash_program(desk.tower, lejos_image(), desk.log, firmware=firmware_file())
    assert desk.brick.firmware == "lejos"
