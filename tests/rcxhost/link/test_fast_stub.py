import pytest

from rcxhost.link.downloads.fast_stub import fast_stub, stub_line
from rcxhost.link.downloads.h8 import assemble
from rcxhost.link.firmware_image import PASSWORD, RELEASES
from rcxhost.link.packets import FAST, FAST_WITH_PARITY


@pytest.mark.parametrize(
    ("source", "code"),  # As GNU as 2.16 encodes them.
    [
        ("mov.b #103, r6l", "fe67"),
        ("mov.b r6l, @0xffd9:8", "3ed9"),
        ("mov.b r6l, @0xef51:16", "6a8eef51"),
        ("mov.b @0x806c:16, r6l", "6a0e806c"),
        ("mov.w #0xee64, r6", "7906ee64"),
        ("mov.w r6, @0xee80:16", "6b86ee80"),
        ("mov.w @0x806a:16, r6", "6b06806a"),
        ("push r6\npop r6", "6df66d76"),
        ("jsr @0x3b9a:16\nrts", "5e003b9a5470"),
        ("spin:\nsubs #1, r6 ; a comment\nmov.w r6, r6\nbne spin", "1b060d6646fa"),
        ("bsr end\n.word end\nend:", "55028004"),
    ],
)
def test_encodings(source, code):
    assert assemble(source, 0x8000, {}).hex() == code


@pytest.mark.parametrize(
    "source",
    ["nop", "mov.b #256, r6l", "mov.b r6l, @0xef51:8", "bne nowhere", "far:\n" + "rts\n" * 64 + "bne far"],
)
def test_what_cannot_be_encoded_is_refused(source):
    with pytest.raises(ValueError, match=r"unknown|fit|form|far"):
        assemble(source, 0x8000, {})


@pytest.mark.parametrize("line", [FAST, FAST_WITH_PARITY])
def test_each_stub_is_one_block_with_a_checksum_of_its_own(line):
    stub = fast_stub(line)
    assert PASSWORD in stub.data
    assert len(stub.data) <= 200
    assert stub_line(stub.checksum) == line
    assert not any(stub_line(checksum) for checksum in RELEASES)
