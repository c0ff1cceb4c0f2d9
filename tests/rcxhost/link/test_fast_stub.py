import pytest

from rcxhost.link.downloads.fast_stub import fast_stub, stub_line
from rcxhost.link.firmware_image import PASSWORD, RELEASES
from rcxhost.link.packets import FAST, FAST_WITH_PARITY


@pytest.mark.parametrize("line", [FAST, FAST_WITH_PARITY])
def test_each_stub_is_one_block_with_a_checksum_of_its_own(line):
    stub = fast_stub(line)
    assert PASSWORD in stub.data
    assert len(stub.data) <= 200
    assert stub_line(stub.checksum) == line
    assert not any(stub_line(checksum) for checksum in RELEASES)


def test_the_stubs_are_those_of_release_1():
    assert [fast_stub(line).checksum for line in (FAST, FAST_WITH_PARITY)] == [0x33C2, 0x33F2]
