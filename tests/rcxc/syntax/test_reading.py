import codecs
import os
import subprocess
import sys
from random import Random

import pytest

from rcxc.diagnostics import CompileError
from rcxc.errors import UserError
from rcxc.syntax import load_source, parse
from rcxc.syntax.limits import MAX_FILE_BYTES

TEXT = "# Käfer\ngröße = 1\nif größe:\n\tprint(größe)\n"


@pytest.fixture
def load(tmp_path):
    def load(data):
        path = tmp_path / "robot.py"
        path.write_bytes(data)
        return load_source(path)

    return load


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "mark"),
    [("utf-8", ""), ("utf-8", "\ufeff"), ("utf-16-le", "\ufeff"), ("utf-16-be", "\ufeff")],
)
def test_as_editors_save_it(load, encoding, mark, newline):
    assert load((mark + TEXT.replace("\n", newline)).encode(encoding)).text == TEXT


@pytest.mark.parametrize(
    ("head", "encoding"),
    [
        ("# -*- coding: latin-1 -*-\n", "latin-1"),
        ("#!/usr/bin/env python\r# vim: set fileencoding=cp850 :\r", "cp850"),
        ("# Käfer\n# coding=mac-roman\n", "mac-roman"),
        ("# coding: latin-1\n", "utf-16"),
        ("# coding: latin-1\n", "utf-8-sig"),
        ("x = 1\n# coding: latin-1\n", "utf-8"),
        ("\n\n# coding: latin-1\n", "utf-8"),
        ("", "utf-32"),
    ],
)
def test_coding_lines_and_marks(load, head, encoding):
    assert load((head + TEXT).encode(encoding)).text.endswith(TEXT)


def test_the_end_mark_of_dos_is_dropped(load):
    assert load(b"x = 1\r\n\x1a").text == "x = 1\n"


@pytest.mark.parametrize("encoding", ["klingon", "hex", "rot13", "utf-16", "punycode", "undefined"])
def test_an_unusable_coding_line(load, encoding):
    with pytest.raises(CompileError, match=f"robot.py:1:11: error: .* '{encoding}'"):
        load(f"# coding: {encoding}\nx = 1\n".encode())


def test_an_undeclared_encoding_is_not_guessed(load):
    data = "x = 1\r\né = 'ä'".encode().replace("ä".encode(), b"\xe4")
    with pytest.raises(
        CompileError, match=r"(?s)robot.py:2:6: error: the byte 0xe4 .*save the file as UTF-8"
    ):
        load(data)
    with pytest.raises(CompileError, match=r"(?s)not a text file.*UTF-8"):
        load(TEXT.encode("utf-16-le"))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"x = 1\0\n", "not a text file"),
        (b"\x7fELF\x02\x01\0\xff\xfe", "not a text file"),
        (b"\0" * 64, "not a text file"),
        (b"RCXI\x02\x01", "already built"),
        (b"{\\rtf1 x = 1}", "rich text"),
        (codecs.BOM_UTF16_LE + b"x\0=", "not valid UTF-16"),
    ],
)
def test_other_kinds_of_file(load, data, cause):
    with pytest.raises(CompileError, match=cause):
        load(data)


def test_the_size_limit(load):
    assert len(load(b"#" * MAX_FILE_BYTES).text) == MAX_FILE_BYTES
    with pytest.raises(CompileError, match="the limit is 500,000 bytes"):
        load(b"#" * (MAX_FILE_BYTES + 1))


def test_paths_that_are_not_programs(tmp_path):
    (tmp_path / "robot.py").touch()
    for name, message in {
        "robto.py": r"(?s)there is no file .*did you mean 'robot.py'",
        "gone/robot.py": "there is no file",
        "robot.py/more.py": "cannot read|there is no file",
        "": "is a folder",
        "a\0b": "cannot be a file's name",
    }.items():
        with pytest.raises(UserError, match=message):
            load_source(tmp_path / name)


def test_the_locale_does_not_matter(tmp_path):
    path = tmp_path / "mein käfer.py"
    path.write_text(TEXT, encoding="utf-8")
    script = (
        "import sys, pathlib, rcxc.syntax as s;"
        "print(ascii(s.parse(s.load_source(pathlib.Path(sys.argv[1]))).body[0].targets[0].id))"
    )
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    result = subprocess.run(
        [sys.executable, "-c", script, path], env=os.environ | locale, capture_output=True
    )
    assert result.stdout.decode().strip() == ascii("größe"), result.stderr


@pytest.mark.filterwarnings("ignore:.*invalid escape")
def test_damaged_bytes_give_a_tree_or_a_message(load):
    random = Random(4)
    outcomes = set()
    for _ in range(500):
        head = random.choice(["", "# coding: shift_jis\n", "# coding: unicode_escape\n'\\ud800'\n"])
        data = bytearray((head + TEXT).encode(random.choice(["utf-8", "utf-16", "utf-16-be", "utf-32"])))
        place = random.randrange(len(data))
        data[place : place + random.randrange(3)] = random.randbytes(random.choice([0, 1, 2, 40]))
        try:
            outcomes.add(type(parse(load(data))).__name__)
        except CompileError as error:
            outcomes.add("refusal")
            assert str(error).encode("utf-8")
    assert outcomes == {"Module", "refusal"}
