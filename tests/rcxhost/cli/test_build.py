"""`rcxpy build` replaces only its own files, and every command names a file in another language."""

import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from rcxc.errors import UserError
from rcxhost.cli import build, check, flash, run
from rcxhost.stock import stock_folder

RELEASE_1 = Path(__file__).parents[2] / "release1" / "generated"
TEXTS = {"direct": "a.lst", "nqc": "a.nqc", "lejos": "a.java", "native": "a.s"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.py").write_text("print(1234)\n", encoding="utf-8")


def invoke(module, *arguments):
    return CliRunner().invoke(module.command, arguments, catch_exceptions=False)


def build_here(target, file="a.py"):
    assert invoke(build, file, "--target", target, "-o", ".").exit_code == 0


def contents():
    return {path: path.read_bytes() for path in Path().iterdir()}


def test_handwritten_and_edited_files_are_kept(target):
    build_here(target)
    text, image = Path(TEXTS[target]), Path(f"a{target.image_suffix}")
    generated = text.read_bytes()
    without_seal = generated[: generated.rindex(b"\n", 0, -1)]
    edits = (b"task main() {}\n", generated.replace(b"1234", b"1235"), generated + b"\nx", without_seal)
    for path, own in [*((text, edit) for edit in edits), (image, b"notes\n")]:
        text.write_bytes(generated)
        path.write_bytes(own)
        before = contents()
        with pytest.raises(UserError, match=f"{path} holds someone's own work"):
            build_here(target)
        assert contents() == before


def test_its_own_files_are_replaced_whatever_their_line_ends(target):
    build_here(target)
    text = Path(TEXTS[target])
    generated = text.read_bytes()
    text.write_bytes(b"\xef\xbb\xbf" + generated.replace(b"\n", b"\r\n"))
    build_here(target)
    assert text.read_bytes() == generated


def test_the_files_of_release_1_are_replaced(target):
    for path in RELEASE_1.iterdir():
        shutil.copy(path, path.stem)
    Path("b.kodu").write_text("PAGE 1\nWHEN DO say 4321\n", encoding="utf-8")
    build_here(target)
    build_here("direct", "b.kodu")
    assert b"1234" in Path(TEXTS[target]).read_bytes()
    assert b"4321" in Path("b.py").read_bytes()


def test_a_roster_is_written_whole_or_not_at_all():
    Path("bug3.lst").write_text("my notes\n", encoding="utf-8")
    before = contents()
    with pytest.raises(UserError, match=r"bug3\.lst"):
        build_here("direct", str(stock_folder() / "game.toml"))
    assert contents() == before


@pytest.mark.parametrize(
    ("name", "words"), [("b.nqc", "NQC source.*nqc -TRCX2 b.nqc"), ("B.JAVA", "Java source.*lejoslink")]
)
def test_another_language_is_named(name, words):
    Path(name).write_text("task main() {}\n", encoding="utf-8")
    for module, *options in ((build,), (run,), (flash, "--port", "sim")):
        with pytest.raises(UserError, match=f"(?s){words}"):
            invoke(module, name, *options)
    assert "rcxpy compiles only Python and Kodu" in invoke(check, name).output
