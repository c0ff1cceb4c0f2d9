"""Running javac, the cache, and what the user is told when either goes wrong."""

import random
import subprocess

import pytest

from rcxc.backends import lejos
from rcxc.backends.lejos import cache, javac
from rcxc.backends.lejos.linker.classfile import read_class
from rcxc.errors import MissingToolError, UserError
from tests.rcxc.backends.lejos.programs import build_one, front_end, printed

PROGRAM = """
@task
def count():
    for step in range(3):
        print(step // (TouchSensor(Port.S1).raw() - 1022))
        wait(10)
count.start()
"""


@pytest.fixture
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.fixture
def runs(monkeypatch):
    """The folder of each run of javac."""
    folders = []
    real_run = subprocess.run

    def run(command, **options):
        folders.append(options["cwd"])
        return real_run(command, **options)

    monkeypatch.setattr(javac.subprocess, "run", run)
    return folders


@pytest.fixture(scope="module")
def class_files():
    library = {path.name: path.read_text() for path in javac.library_folder().glob("*.java")}
    return javac._run(javac.require_tool("javac"), library, {}, [])[javac.LIBRARY_PACKAGE]


def test_a_missing_jdk_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    with pytest.raises(MissingToolError, match=r"(?s)'javac'.*install a JDK.*--target direct"):
        build_one(tmp_path, "print(1)")


@pytest.mark.needs("javac")
@pytest.mark.parametrize(
    ("status", "output", "reason"),
    [(1, b"Unable to locate a Java Runtime.\n", "Unable to locate"), (0, b"", "it wrote no class files")],
)
def test_a_javac_that_does_not_work_is_named(tmp_path, monkeypatch, cache_folder, status, output, reason):
    result = subprocess.CompletedProcess([], status, b"", output)
    monkeypatch.setattr(javac.subprocess, "run", lambda *_, **__: result)
    with pytest.raises(MissingToolError, match=f"does not work: {reason}"):
        build_one(tmp_path, "print(1)")


@pytest.mark.needs("javac")
def test_one_run_serves_many_programs_and_only_changes_need_another(tmp_path, cache_folder, runs):
    def build(*values):
        return lejos.generate([front_end(tmp_path, f"print({value})") for value in values])

    first = build(1, 2, 1)
    assert [printed(artifact) for artifact in first] == [[1], [2], [1]]
    assert [artifact.image for artifact in build(2, 1)] == [first[1].image, first[0].image]
    assert len(runs) == 1

    for path in cache_folder.rglob("*.zip"):
        data = path.read_bytes()
        path.write_bytes(data[:100] + bytes([data[100] ^ 1]) + data[101:])
    assert [printed(artifact) for artifact in build(1, 3)] == [[1], [3]]
    assert len(runs) == 2


def test_a_cache_that_cannot_be_written_does_no_harm(cache_folder):
    cache_folder.write_text("a file is in the way")
    cache.Cache().save({"key": {"A.class": b"1"}})
    assert cache.Cache().load("key") is None


def test_the_cache_stays_small(cache_folder, monkeypatch):
    monkeypatch.setattr(cache, "MAX_ENTRIES", 3)
    cache.Cache().save({f"key{number}": {"A.class": b"1"} for number in range(10)})
    assert len(list(cache_folder.rglob("*.zip"))) == 3


@pytest.mark.needs("javac")
def test_a_damaged_class_file_is_named_and_not_kept(tmp_path, monkeypatch, cache_folder):
    real_run = subprocess.run

    def run_and_cut(command, **options):
        result = real_run(command, **options)
        [path] = options["cwd"].glob("*/Walker.class")
        path.write_bytes(path.read_bytes()[:-9])
        return result

    monkeypatch.setattr(javac.subprocess, "run", run_and_cut)
    with pytest.raises(UserError, match=r"the class file Walker\.class is damaged: it is cut short"):
        build_one(tmp_path, "print(1)", "walker")
    assert not list(cache_folder.rglob("*.zip"))


@pytest.mark.needs("javac")
def test_every_cut_of_a_class_file_is_refused(class_files):
    data = class_files["Py.class"]
    assert read_class(data, "Py.class").name == "rcx/Py"
    for length in range(len(data)):
        with pytest.raises(UserError, match="is damaged"):
            read_class(data[:length], "Py.class")


@pytest.mark.needs("javac")
def test_random_damage_to_class_files_never_crashes_the_linker(tmp_path, monkeypatch, cache_folder):
    build_one(tmp_path, PROGRAM)
    entries = {path.stem: cache.Cache().load(path.stem) for path in cache_folder.rglob("*.zip")}
    dice = random.Random(2)

    def load_damaged(_, key):
        files = dict(entries[key])
        if "Robot.class" in files:
            data = bytearray(files["Robot.class"])
            data[dice.randrange(len(data))] = dice.randrange(256)
            files["Robot.class"] = bytes(data)
        return files

    monkeypatch.setattr(cache.Cache, "load", load_damaged)
    program = front_end(tmp_path, PROGRAM)
    lejos.optimise(program, lejos.FOR_SIZE)
    source = lejos.write_program(program)
    refused = 0
    for _ in range(80):
        try:
            lejos._link(program, source, *javac.compile_sources([source.text]), "big")
        except UserError:
            refused += 1
    assert refused > 25


def test_a_user_with_no_home_only_goes_without_the_cache(monkeypatch):
    def homeless(*_, **__):
        raise RuntimeError("could not determine the home directory")

    monkeypatch.setattr(cache, "user_cache_path", homeless)
    cache.Cache().save({"key": {"A.class": b"a"}})
    assert cache.Cache().load("key") is None
