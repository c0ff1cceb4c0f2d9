import pytest

from rcxc.errors import UserError
from rcxhost.web.sources import SourceWatcher

FILES = {
    "main.py": "import a, b as c\r\nfrom parts import (\n    legs,\n)\nimport later\n",
    "a.py": "if True: from deep import x\n",
    "b.py": "import a\n",
    "deep.py": "",
    "parts/__init__.py": "",
    "parts/legs.py": "from .toes import y\n",
    "parts/toes.py": "",
    "other.py": "",
}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "parts").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_bytes(text.encode())
    return tmp_path


def save(watcher, path, text):
    path.write_text(text, encoding="utf-8")
    for _ in range(4):
        watcher.poll()


@pytest.mark.parametrize("name", [*FILES, "later.py"])
def test_saving_the_program_or_what_it_imports_builds_once(folder, name):
    told = []
    watcher = SourceWatcher([folder / "main.py"], lambda: "built", told.append)
    save(watcher, folder / name, "# changed\n")
    assert told == ([] if name == "other.py" else ["built"])


def test_a_new_import_is_followed(folder):
    watcher = SourceWatcher([folder / "main.py"], lambda: "built", print)
    save(watcher, folder / "main.py", "import other\n")
    save(watcher, folder / "other.py", "x = 1\n")
    assert watcher.view["count"] == 2


def test_an_error_is_shown_until_a_build_succeeds(folder):
    outcomes = [None, ZeroDivisionError(), UserError("no good")]

    def rebuild():
        if error := outcomes.pop():
            raise error
        return "built"

    watcher = SourceWatcher([folder / "main.py"], rebuild, print)
    save(watcher, folder / "main.py", "1")
    assert watcher.view["error"] == "error: no good"
    save(watcher, folder / "main.py", "22")
    assert "ZeroDivisionError" in watcher.view["error"]
    save(watcher, folder / "main.py", "333")
    assert (watcher.view["error"], watcher.view["news"]) == (None, "built")
