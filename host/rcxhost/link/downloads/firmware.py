"""Installing firmware through the ROM, at normal speed or fast."""

from functools import partial

from rcxc.errors import UserError
from rcxc.formats.opcodes import KEY, UNLOCK_KEY, Op
from rcxhost.link.downloads.block_size import BlockSizer
from rcxhost.link.downloads.blocks import Transfer, send_blocks
from rcxhost.link.downloads.dialogue import BrickLostError, Dialogue, Notice, Pause, Progress, Setback, Steps
from rcxhost.link.downloads.fast_stub import TRIAL_SECONDS, fast_stub
from rcxhost.link.downloads.identify import identify_installed
from rcxhost.link.firmware_image import CHECKED_BYTES, UNKNOWN, FirmwareImage, Release
from rcxhost.link.formats import begin_firmware_body
from rcxhost.link.packets import NORMAL, UNLOCK_TEXT, Line
from rcxhost.platforms import Firmware

ATTEMPTS, FAST_ATTEMPTS, STUB_ATTEMPTS = 8, 2, 4
UNLOCK_ROUNDS, UNLOCK_TRIES = 4, 3
SLOW_PATIENCE = 1.0  # The ROM clears or adds up 19 KB before it answers.
START_UP = 0.4
TRIAL_PINGS, TRIAL_PATIENCE = 12, 0.15  # All within the stub's trial.
POWER_CYCLE_PINGS = 120
ERASED = "the brick has no firmware and no programs now"
ERASED_AND_FAST = f"{ERASED}, and may stay in fast mode until it is switched off"


def install_firmware(dialogue: Dialogue, image: FirmwareImage, fast: bool) -> Steps[Release | None]:
    """The result is what the brick then says that it runs, or None for a firmware that does not say."""
    if dialogue.line != NORMAL:
        yield Notice("the brick was left in fast mode, so the download goes on at that speed")
    elif fast and dialogue.fast_line is None:
        yield Notice("this tower has no fast mode; using normal speed")
    elif fast and dialogue.fast_line:
        yield from _enter_fast_mode(dialogue, dialogue.fast_line)
    if dialogue.line != NORMAL:
        try:
            return (
                yield from dialogue.persist(partial(_install, dialogue, BlockSizer(), image), FAST_ATTEMPTS)
            )
        except (Setback, BrickLostError) as failure:
            yield Notice(f"{failure.message}; falling back to normal speed")
            yield from _leave_fast_mode(dialogue)
    return (yield from dialogue.persist(partial(_install, dialogue, BlockSizer(), image), ATTEMPTS))


def _install(dialogue: Dialogue, sizer: BlockSizer, image: FirmwareImage) -> Steps[Release | None]:
    yield from _transfer(dialogue, sizer, image)
    line, erased = dialogue.line, dialogue.state
    dialogue.state = f"the brick has taken all of {image.name}, but may not have started it"
    for _ in range(UNLOCK_ROUNDS):
        accepted = yield from _unlock(dialogue, UNLOCK_TRIES)
        if accepted:
            dialogue.state = f"the brick has accepted {image.name}"
        yield from dialogue.switch(NORMAL)
        yield Pause(START_UP)
        release = yield from identify_installed(dialogue, image, accepted)
        if release is not None and release.firmware is not Firmware.NONE:
            dialogue.state = f"the brick has {release if image.release else UNKNOWN} and no programs"
            return release
        if accepted:
            return None
        yield from dialogue.switch(line)
        if release is None and (line == NORMAL or not (yield from dialogue.ping())):
            raise UserError(
                "the brick fell silent at the very end",
                "if it beeped and its display shows more than the little figure, the firmware runs; "
                "'rcxpy doctor' can check LEGO's firmware and leJOS",
            )
    dialogue.state = erased
    raise Setback(
        f"the brick refuses to start {image.name}",
        "check that the file is firmware for the RCX, and try again in dimmer light",
        cost=ATTEMPTS // 2,
    )


def _transfer(dialogue: Dialogue, sizer: BlockSizer, image: FirmwareImage) -> Steps[None]:
    if dialogue.state not in (ERASED, ERASED_AND_FAST):
        dialogue.state = "the brick may have lost its firmware and its programs"
    # LEGO's firmware obeys this in silence. The ROM answers the next, if it does not take that for a repeat.
    delete = bytes([Op.DELETE_FIRMWARE]) + KEY
    if (yield from dialogue.ask(delete, tries=1)) is None:
        yield from dialogue.require_brick()
        yield from dialogue.demand(delete)
    dialogue.state = ERASED if dialogue.line == NORMAL else ERASED_AND_FAST
    if status := (yield from dialogue.demand(begin_firmware_body(image), 2, SLOW_PATIENCE))[1]:
        raise Setback(f"the brick refused the download with status {status}")
    # The ROM stores a block while it arrives, and goes back only if the next has the same index. Without
    # complements a damaged index goes unnoticed, so a repeat may land in the wrong place. The image's
    # checksum shows that, as far as it reaches.
    transfer = Transfer(
        image.data,
        lambda done: Progress(image.name, done, len(image.data)),
        ends_with_zero=False,
        no_retry_after=None if dialogue.line.complements else CHECKED_BYTES,
    )
    yield from send_blocks(dialogue, sizer, transfer)


def _unlock(dialogue: Dialogue, tries: int) -> Steps[bool]:
    body = bytes([Op.UNLOCK_FIRMWARE]) + UNLOCK_KEY
    return (
        yield from dialogue.ask(body, 1 + len(UNLOCK_TEXT), tries=tries, patience=SLOW_PATIENCE)
    ) is not None


def _start_stub(dialogue: Dialogue, line: Line) -> Steps[bool]:
    """Whether the ROM said that it starts. One try only, since the stub's trial is then running."""
    yield from dialogue.persist(partial(_transfer, dialogue, BlockSizer(), fast_stub(line)), ATTEMPTS)
    dialogue.state = ERASED_AND_FAST
    return (yield from _unlock(dialogue, 1))


def _enter_fast_mode(dialogue: Dialogue, line: Line) -> Steps[None]:
    for _ in range(STUB_ATTEMPTS):
        started = yield from _start_stub(dialogue, line)
        yield from dialogue.switch(line)
        if (yield from dialogue.ping(TRIAL_PINGS, TRIAL_PATIENCE)):
            return
        if not (yield from _is_back_to_normal(dialogue)):
            yield from dialogue.switch(line)
            if (yield from dialogue.ping()):
                return
            yield from _await_power_cycle(dialogue)
        if started:
            break
    yield Notice("the brick does not answer in fast mode; falling back to normal speed")


def _leave_fast_mode(dialogue: Dialogue) -> Steps[None]:
    """Start the stub once more, and let its trial run out."""
    line = dialogue.line
    for _ in range(STUB_ATTEMPTS):
        try:
            yield from dialogue.require_brick()
            yield from _start_stub(dialogue, line)
        except (Setback, BrickLostError):
            break
        if (yield from _is_back_to_normal(dialogue)):
            return
        yield from dialogue.switch(line)
    if not (yield from _is_back_to_normal(dialogue)):
        yield from _await_power_cycle(dialogue)


def _is_back_to_normal(dialogue: Dialogue) -> Steps[bool]:
    yield from dialogue.switch(NORMAL)
    yield Pause(TRIAL_SECONDS)
    return (yield from dialogue.ping())


def _await_power_cycle(dialogue: Dialogue) -> Steps[None]:
    yield from dialogue.switch(NORMAL)
    yield Notice(
        "the brick may be stuck in fast mode: switch it off and on again, and the download will go on"
    )
    if not (yield from dialogue.ping(POWER_CYCLE_PINGS)):
        raise BrickLostError
