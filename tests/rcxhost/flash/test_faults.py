"""Each download, with each of its packets spoilt in each way. The brick's own memory is the judge."""

import random
from functools import cache
from itertools import count

import pytest

from rcxc.errors import UserError
from rcxhost.flash import flash_firmware, flash_program
from rcxhost.sim.tower import Echo
from tests.rcxhost.link.desk import Desk
from tests.rcxhost.link.samples import LEJOS_CHECKSUM, firmware_file, lejos_image, stock_image


class Programs:
    def __init__(self, firmware, old, new):
        self.firmware, self.old, self.new = firmware, old, new

    def desk(self, **settings):
        desk = Desk(self.firmware, **settings)
        desk.brick.load(self.old)
        return desk

    def run(self, desk):
        return flash_program(desk.tower, self.new, desk.log)

    def is_done(self, desk):
        return desk.holds(self.new)

    def check_account(self, desk, message):
        if "unchanged" in message or ";" not in message:
            assert desk.holds(self.old)
        if "has lost its old" in message or "is gone" in message:
            assert not desk.holds(self.old)
        if "has taken all" in message or "holds the program" in message:
            assert desk.holds(self.new)
        assert desk.brick.firmware == self.firmware


class Firmwares:
    def __init__(self, old, new, file, fast=False):
        self.old, self.new, self.file, self.fast = old, new, file, fast

    def desk(self, **settings):
        return Desk(self.old, **settings)

    def run(self, desk):
        outcome = flash_firmware(desk.tower, self.file, desk.log, fast=self.fast)
        assert self.new in outcome.lower()
        return outcome

    def is_done(self, desk):
        return desk.brick.firmware_image == self.file.image.data and desk.brick.firmware == self.new

    def check_account(self, desk, message):
        if "unchanged" in message or ";" not in message:
            assert desk.brick.firmware == self.old
            assert not desk.brick.firmware_image
        if "has no firmware" in message:
            assert desk.brick.firmware == "none"
        if "has accepted" in message:
            assert self.is_done(desk)
        if desk.brick.is_fast and "taken all" not in message:
            assert "fast mode" in message


DOWNLOADS = {
    "stock": Programs("lego", stock_image(seed=1), stock_image(main=250)),
    "lejos": Programs("lejos", lejos_image(seed=1), lejos_image(450)),
    "firmware": Firmwares("lego", "lego", firmware_file(450)),
    "lejos firmware": Firmwares("none", "lejos", firmware_file(450, LEJOS_CHECKSUM)),
    "fast firmware": Firmwares("lejos", "lego", firmware_file(450), fast=True),
}
each_download = pytest.mark.parametrize("download", DOWNLOADS.values(), ids=DOWNLOADS)


def damage(data, chance):
    damaged = bytearray(data)
    damaged[chance.randrange(3, len(data))] ^= 1 << chance.randrange(8)
    return [bytes(damaged)]


def split(data, chance):
    cut = chance.randrange(1, len(data))
    return [data[:cut], chance.choice([0.01, 0.05]), data[cut:]]


FAULTS = {
    "drop": lambda data, chance: [],
    "damage": damage,
    "cut": lambda data, chance: [data[: chance.randrange(len(data))]],
    "split": split,
    "repeat": lambda data, chance: [data, chance.choice([0.0, 0.02, 0.1, 0.3]), data],
    "delay": lambda data, chance: [chance.choice([0.3, 0.6]), data],
}


@cache
def steps(download):
    desk = download.desk()
    download.run(desk)
    assert download.is_done(desk)
    return range(1, len(desk.packets) + 1)


@each_download
@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_one_bad_packet_anywhere_does_no_harm(download, fault):
    chance = random.Random(6)
    for step in steps(download):
        desk = download.desk(echo=Echo.ABSENT if step % 3 else Echo.WHOLE)
        desk.at_packet(step, lambda sent: fault(sent.data, chance))
        download.run(desk)
        assert download.is_done(desk), step


def unplug(desk):
    desk.wire.unplug()


def cover(desk):
    desk.air.loss = 1.0


def press_ctrl_c(desk):
    def interrupt():
        raise KeyboardInterrupt

    desk.timeline.call_later(0.0, interrupt)


@each_download
@pytest.mark.parametrize("mishap", [unplug, cover, press_ctrl_c])
def test_a_download_that_is_cut_off_gives_a_true_account_and_can_be_run_again(download, mishap):
    failures = 0
    for step in steps(download):
        desk = download.desk(echo=Echo.ABSENT)
        desk.at_packet(step, lambda _, desk=desk: mishap(desk))
        try:
            flash_outcome = download.run(desk)
        except AssertionError:  # It was cut off after the unlock, and could not name what had started.
            flash_outcome = None
        except UserError as error:
            failures += 1
            desk.timeline.sleep(3)
            download.check_account(desk, error.message)
            desk.wire.plug_in()
            desk.air.loss = 0.0
            assert desk.tower.reopen()
            flash_outcome = download.run(desk)
        assert download.is_done(desk), (step, flash_outcome)
    assert failures > len(steps(download)) / 2


@each_download
def test_a_tower_that_is_plugged_in_again_in_time_carries_on(download):
    for step in steps(download)[::3]:
        desk = download.desk(echo=Echo.ABSENT)

        def wiggle(_, desk=desk):
            desk.wire.unplug()
            desk.timeline.call_later(2.0, desk.wire.plug_in)

        desk.at_packet(step, wiggle)
        download.run(desk)
        assert download.is_done(desk), step


@each_download
def test_a_brick_that_is_switched_off_and_on_part_way(download):
    for step in steps(download)[::2]:
        desk = download.desk(echo=Echo.ABSENT)

        def fumble(_, desk=desk):
            desk.timeline.call_later(0.0, desk.brick.switch_off)
            desk.timeline.call_later(1.0, desk.brick.switch_on)

        desk.at_packet(step, fumble)
        download.run(desk)
        assert download.is_done(desk), step


@each_download
@pytest.mark.parametrize("echo", Echo)
def test_exact_with_three_packets_in_ten_lost_each_way(download, echo):
    for seed in range(6):
        desk = download.desk(seed=seed, loss=0.3, echo=echo)
        download.run(desk)
        assert download.is_done(desk), seed


@each_download
def test_success_is_never_reported_wrongly_on_a_dreadful_link(download):
    for seed in range(12):
        desk, chance = download.desk(seed=seed, loss=0.3, echo=Echo.ABSENT), random.Random(seed)
        faults = [*FAULTS.values(), *[lambda data, _: None] * 6]
        desk.air.tamper = lambda sent, c=chance, f=faults: (
            c.choice(f)(sent.data, c) if len(sent.data) > 3 else None
        )
        try:
            download.run(desk)
        except UserError as error:
            download.check_account(desk, error.message)
        else:
            assert download.is_done(desk), seed


@pytest.mark.parametrize("fast", [False, True])
def test_a_firmware_of_full_size_on_a_lossy_link(fast):
    download = Firmwares("lego", "lego", firmware_file(24_944), fast)
    desk = download.desk(loss=0.3, echo=Echo.ABSENT)
    download.run(desk)
    assert download.is_done(desk)


def test_noise_that_no_sum_shows_does_not_reach_the_firmware_in_fast_mode():
    download = Firmwares("none", "lego", firmware_file(2000), fast=True)
    desk, blocks = download.desk(echo=Echo.ABSENT), count()

    def spoil(sent):
        """Every other block is damaged, and the fifth of those in two bytes that cancel out."""
        if sent.line.complements or len(sent.data) < 150 or (number := next(blocks)) % 2:
            return None
        data = bytearray(sent.data)
        data[20:22] = (data[21], data[20]) if number == 8 else (data[20] ^ 1, data[21])
        return [bytes(data)]

    desk.air.tamper = spoil
    download.run(desk)
    assert download.is_done(desk)
    assert "too poor for fast mode" in desk.log
