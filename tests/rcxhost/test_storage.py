import errno
import subprocess
import sys

import pytest

from rcxc.files import write_atomically
from rcxhost.storage import FileInUseError, sole_writer

STOPS_IN_A_WRITE = """
import os, pathlib, sys
from rcxc.files import write_atomically
from rcxhost.storage import sole_writer
os.fsync = lambda _: (print(flush=True), input())
path = pathlib.Path(sys.argv[1])
with sole_writer(path):
    write_atomically(path, b"new")
"""


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "game[1].json"
    path.write_bytes(b"old")
    return path


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and permissions")
def test_a_link_stays_a_link_and_the_file_keeps_its_permissions(path):
    link = path.with_name("link")
    link.symlink_to(path.name)
    path.chmod(0o600)
    with sole_writer(path), pytest.raises(FileInUseError), sole_writer(link):
        pass
    write_atomically(link, b"new")
    assert (link.is_symlink(), path.read_bytes(), path.stat().st_mode & 0o777) == (True, b"new", 0o600)


def test_a_full_disk_leaves_the_old_file_and_no_draft(path, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(OSError, match="No space"):
        write_atomically(path, b"new")
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], b"old")


def test_a_killed_writer_frees_the_file_and_the_next_clears_up(path):
    unrelated = path.with_name(f".{path.name}.notes.part")
    unrelated.touch()
    command = [sys.executable, "-c", STOPS_IN_A_WRITE, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        with pytest.raises(FileInUseError), sole_writer(path):
            pass
        writer.kill()
    assert len(list(path.parent.iterdir())) == 3
    with sole_writer(path):
        assert (set(path.parent.iterdir()), path.read_bytes()) == ({path, unrelated}, b"old")


def test_a_user_with_no_cache_folder_can_write(path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: path)
    with sole_writer(path):
        write_atomically(path, b"new")
    assert path.read_bytes() == b"new"
