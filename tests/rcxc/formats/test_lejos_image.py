import random

import pytest

from rcxc.errors import UserError
from rcxc.formats.lejos_image import MAX_IMAGE_BYTES, check_image
from tests.rcxc.backends.lejos.java_images import link_java

pytestmark = pytest.mark.needs("javac")

SOURCE = """
import rcx.*;
class Main {
    static int total = 100000;
    public static void main(String[] args) {
        try { Display.print("table".toCharArray()[total]); } catch (Throwable e) { total++; }
    }
}
"""


@pytest.fixture(scope="module")
def image():
    return link_java(SOURCE)


def refusal(data):
    with pytest.raises(UserError) as caught:
        check_image(data, "robot.bin")
    assert caught.value.hint
    return caught.value.message


def test_a_sound_image_passes_and_every_shorter_part_of_it_is_refused(image):
    check_image(image)
    for length in range(1, len(image)):
        assert refusal(image[:length]).startswith("robot.bin is damaged or cut short")


def test_other_files_are_told_apart(image):
    assert refusal(b"") == "robot.bin is empty"
    assert "little-endian" in refusal(link_java(SOURCE, order="little"))
    assert "is not a leJOS image" in refusal(b"RCXI" + image)
    assert f"it has {MAX_IMAGE_BYTES + 1} bytes" in refusal(image.ljust(MAX_IMAGE_BYTES + 1, b"\0"))
    assert "damaged" in refusal(image[:2] + bytes(len(image)))
    assert "no main method" in refusal(image[:-1] + b"\x00")


def test_random_damage_is_refused_or_passes_but_never_crashes(image):
    dice = random.Random(1)
    refused = 0
    for _ in range(1000):
        damaged = bytearray(image)
        for _ in range(3):
            damaged[dice.randrange(len(image))] = dice.randrange(256)
        try:
            check_image(bytes(damaged))
        except UserError:
            refused += 1
    assert refused > 300
