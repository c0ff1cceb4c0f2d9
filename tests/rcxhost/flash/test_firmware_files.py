import random
import zipfile

import pytest

from rcxc.errors import UserError
from rcxhost.flash import load_firmware
from rcxhost.flash.srecords import read_srecords
from tests.rcxhost.link.samples import data_records, firmware_bytes, record, srecords

DATA = firmware_bytes(100)
TEXT = srecords(DATA)
END = record(9, 0x8000)


def read(*lines):
    return read_srecords("\n".join(lines).encode(), "f.lgo")


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode(),
        TEXT.replace("\n", "\r\n").encode() + b"\x1a",
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace("\n", "\r\r\n").encode(),
        TEXT.lower().strip().encode(),
        ("\n" + TEXT.replace("\n", " \t\n\n")).encode("utf-8-sig"),
        "\n".join([*reversed(data_records(DATA)), record(5, 7), record(9, 0)]).encode(),
        "\n".join(
            [record(2, 0x8000, DATA[:50], 3), record(3, 0x8032, DATA[50:], 4), record(7, 0x8000, width=4)]
        ).encode(),
    ],
)
def test_every_form_gives_the_same_image(saved):
    image = read_srecords(saved, "f")
    assert (image.data, image.entry) == (DATA, 0x8000)


def test_small_gaps_are_filled_and_a_second_segment_is_packed():
    image = read(record(1, 0x8000, b"ab"), record(1, 0x8401, b"c"), record(1, 0xF004, b"de"), END)
    assert (image.data, image.label) == (b"ab" + bytes(1023) + b"cde", "an unknown firmware")


def test_only_the_marked_firmware_loses_its_trailing_zeros():
    assert read(srecords(b"ab\0\0")).data == b"ab\0\0"
    assert read(srecords(b"ab\0\0", b"?LIB_VERSION_L00")).data == b"ab"


def test_the_checksum_stops_at_cc00():
    assert read(srecords(b"\1" * 20_000)).checksum == 19_456


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ([" \n"], "is empty"),
        (["\n<!DOCTYPE html>", "<html>"], "web page"),
        (["version https://git-lfs.github.com/spec/v1"], "not an S-record"),
        (data_records(DATA), "cut short"),
        ([TEXT[:100]], "cut short in line 3"),
        ([TEXT.replace("S1138010", "S1138011")], "line 3: the record's checksum"),
        ([TEXT.replace("S1138010", "S113801")], "line 3"),
        ([TEXT, TEXT], "not the last"),
        ([*data_records(DATA), record(5, 8), END], "counts 8 records"),
        ([END], "no data"),
        ([record(1, 0x100, b"a"), END], "starts at 0x0100"),
        ([record(1, 0x8000, b"a"), record(9, 0x9000)], "entry point"),
        ([record(1, 0x8000, b"ab"), record(1, 0x8001, b"x"), END], "other bytes"),
        ([*(record(1, start, b"a") for start in (0x8000, 0x9000, 0xA000)), END], "3 separate parts"),
        ([record(1, 0x8000, b"a"), record(3, 0xFFFF0000, b"a", 4), END], "too large"),
        ([srecords(bytes(0x7001))], "too large"),
    ],
)
def test_bad_files_are_refused_with_the_cause(lines, words):
    with pytest.raises(UserError, match=words):
        read(*lines)


def test_a_file_cut_anywhere_is_refused():
    for length in range(len(TEXT.strip())):
        with pytest.raises(UserError):
            read(TEXT[:length])


def test_fuzz_a_changed_character_is_refused_or_changes_nothing():
    chance = random.Random(3)
    for _ in range(1500):
        text = bytearray(TEXT.encode())
        place = chance.randrange(len(text))
        if text[place - 1] == ord("S"):  # No checksum covers a record's type.
            continue
        text[place : place + chance.randint(0, 1)] = bytes(
            chance.choices(b"S019AFg \n\r\0\xff", k=chance.randint(0, 1))
        )
        try:
            assert read_srecords(bytes(text), "f").data == DATA
        except UserError as error:
            assert error.hint


def test_fuzz_sound_records_in_any_order_give_an_image_or_a_message():
    chance, images = random.Random(4), 0
    for _ in range(1500):
        lines = [
            record(
                chance.choice("0111111235789"),
                chance.choice([0, 0x8000, 0x8000, 0x8002, 0xF004, 0xFFFF]),
                data,
            )
            for data in (chance.randbytes(chance.randrange(4)) for _ in range(chance.randrange(5)))
        ]
        try:
            images += bool(read(*lines, END).data)
        except UserError as error:
            assert error.hint
    assert images


def archive(tmp_path, members):
    with zipfile.ZipFile(path := tmp_path / "pack.dat", "w", zipfile.ZIP_DEFLATED) as pack:
        for name, text in members.items():
            pack.writestr(name, text)
    return path


def test_the_one_firmware_in_a_zip_is_taken_whatever_its_name(tmp_path):
    path = archive(
        tmp_path, {"README": "Some text", "bin/": "", "bin/FIRM.TXT": TEXT, "__MACOSX/._FIRM.lgo": "\0\5"}
    )
    assert load_firmware(path).image.data == DATA


def test_several_firmwares_in_a_zip_are_listed_and_one_can_be_named(tmp_path):
    path = archive(tmp_path, {"a.lgo": srecords(b"a"), "bin/b.srec": TEXT})
    with pytest.raises(UserError, match=r"several firmware files: a\.lgo, bin/b\.srec"):
        load_firmware(path)
    assert load_firmware(path / "bin/b.srec").image.data == DATA
    with pytest.raises(UserError, match=r"has no c\.lgo"):
        load_firmware(path / "c.lgo")


@pytest.mark.parametrize(
    ("members", "words"),
    [({"setup.exe": "MZ"}, r"contents: setup\.exe"), ({"bomb.lgo": TEXT + "\n" * 3_000_000}, "too large")],
)
def test_zips_without_usable_firmware(tmp_path, members, words):
    with pytest.raises(UserError, match=words):
        load_firmware(archive(tmp_path, members))


def test_fuzz_a_damaged_zip_is_refused_or_changes_nothing(tmp_path):
    path, chance = archive(tmp_path, {"a.lgo": TEXT}), random.Random(5)
    whole = path.read_bytes()
    for _ in range(300):
        data = bytearray(whole)
        data[chance.randrange(len(data))] = chance.randrange(256)
        path.write_bytes(data[: chance.choice([None, None, chance.randrange(len(data))])])
        try:
            assert load_firmware(path).image.data == DATA
        except UserError as error:
            assert error.hint


def test_missing_and_huge_files(tmp_path):
    (tmp_path / "huge").write_bytes(bytes(2 << 20))
    for name, words in (("gone.lgo", "cannot read"), ("", "cannot read"), ("huge", "too large")):
        with pytest.raises(UserError, match=words):
            load_firmware(tmp_path / name)
