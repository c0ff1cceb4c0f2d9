"""Downloading a program to leJOS."""

from functools import partial

from rcxc.formats.lejos_image import MAGIC
from rcxhost.link.downloads.block_size import BlockSizer
from rcxhost.link.downloads.blocks import Transfer, send_blocks
from rcxhost.link.downloads.dialogue import UNCHANGED, BlankBrickError, Dialogue, Progress, Setback, Steps
from rcxhost.link.downloads.queries import is_bare_rom
from rcxhost.link.formats import LEJOS_BEGIN

# leJOS refuses a repeat of the last block, so each lost last reply costs an attempt.
ATTEMPTS = 16
BEGIN_TRIES = 10  # A lost reply costs two, since the repeat only ends the download that has begun.
BEGIN = bytes([LEJOS_BEGIN]) + MAGIC.to_bytes(2, "big")


def download_program(dialogue: Dialogue, image: bytes, name: str) -> Steps[None]:
    yield from dialogue.persist(partial(_attempt, dialogue, BlockSizer(), image, name), ATTEMPTS)


def is_lejos(dialogue: Dialogue) -> Steps[bool]:
    """A yes is sure, and costs the brick its program."""
    if not (yield from _begin(dialogue)):
        return False
    yield from dialogue.ask(BEGIN, len(BEGIN), tries=1)  # A second one ends the download.
    return True


def _begin(dialogue: Dialogue) -> Steps[bool]:
    """LEGO's firmware answers this too, with another value."""
    reply = yield from dialogue.probe(BEGIN, len(BEGIN), BEGIN_TRIES)
    return reply is not None and reply[1:] == BEGIN[1:]


def _attempt(dialogue: Dialogue, sizer: BlockSizer, image: bytes, name: str) -> Steps[None]:
    begun = f"the brick still has leJOS, but its old program is gone and {name} may not be complete"
    doubtful = "the brick's old program may be gone, and it may hold none"
    before = dialogue.state
    if before != begun:
        dialogue.state = doubtful
    if not (yield from _begin(dialogue)):
        if before == begun or not (yield from is_bare_rom(dialogue)):  # No reason to replace its firmware.
            raise Setback("the brick answers only some requests", cost=ATTEMPTS // 4)
        dialogue.state = UNCHANGED if before == doubtful else before
        raise BlankBrickError(
            "the brick does not start a leJOS download", "install leJOS with 'rcxpy firmware'"
        )
    dialogue.state = begun
    # leJOS does not install an image that comes in a single block.
    transfer = Transfer(image, lambda done: Progress(name, done, len(image)), at_least_two=True)
    yield from send_blocks(dialogue, sizer, transfer)
    dialogue.state = f"the brick holds {name}"
