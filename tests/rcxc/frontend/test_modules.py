"""Imports, and `-D`."""

import pytest

from rcxc.build import Request, build, translate
from rcxc.errors import UserError
from tests.rcxc.ir.interpreter import interpret


@pytest.fixture
def printed(tmp_path):
    def run(files, **defines):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        return interpret(translate(Request(tmp_path / "main.py", defines=defines))).printed

    return run


def test_a_module_runs_once_and_keeps_its_own_variables(printed):
    counter = "print(7)\ncount = 0\ndef bump():\n    global count\n    count += 1\n"
    counter += "if __name__ == '__main__':\n    print(0)\n"
    main = (
        "import counter\nimport counter as again\nfrom counter import bump, count\n"
        "bump()\nagain.count += 10\nbump()\nprint(count)\nprint(counter.count)\n"
    )
    assert printed({"main.py": main, "counter.py": counter}) == [7, 0, 12]


def test_a_function_may_import(printed):
    main = (
        "def limit():\n    import tuning\n    return tuning.LIMIT\n"
        "def roll():\n    from random import randint\n    return randint(4, 4)\n"
        "print(limit())\nwhile True:\n    print(roll() + limit())\n    break\n"
    )
    assert printed({"main.py": main, "tuning.py": "LIMIT = 5"}) == [5, 9]


def test_packages_and_relative_imports(printed):
    files = {
        "main.py": "import parts.arm\nfrom parts import LENGTH\nfrom loose.leg import *\n"
        "print(parts.arm.reach() + LENGTH + KNEE)",
        "parts/__init__.py": "LENGTH = 20",
        "parts/arm.py": "from . import LENGTH\ndef reach():\n    return LENGTH * 10",
        "loose/leg.py": "KNEE = 3",
    }
    assert printed(files) == [223]


def test_circular_imports_work_where_python_lets_them(printed):
    files = {
        "main.py": "import a\nprint(a.f())",
        "a.py": "import b\nX = 4\ndef f():\n    return b.g() + 1",
        "b.py": "import a\ndef g():\n    return a.X",
    }
    assert printed(files) == [5]
    with pytest.raises(
        UserError, match=r"b\.py:1:15: error: 'X' is not yet defined in a, because the modules"
    ):
        printed(files | {"b.py": "from a import X\ndef g():\n    return X"})


def test_what_is_unused_costs_nothing(tmp_path):
    (tmp_path / "big.py").write_text(
        "import random\ndef roll():\n    return random.randint(1, 6)\n", encoding="utf-8"
    )
    (tmp_path / "main.py").write_text("import big, rcx\nprint(1)\n", encoding="utf-8")
    (tmp_path / "lone.py").write_text("print(1)\n", encoding="utf-8")
    assert build(tmp_path / "main.py").image == build(tmp_path / "lone.py").image


def test_the_file_is_never_executed(printed, tmp_path):
    witness = tmp_path / "witness"
    with pytest.raises(UserError, match="'open' is not supported"):
        printed({"main.py": f"open({str(witness)!r}, 'w')"})
    assert not witness.exists()


SETTINGS = {
    "main.py": (
        "from enum import IntEnum\nfrom typing import Final\nimport other\n"
        "class Mode(IntEnum):\n    SLOW = 1\n    FAST = 2\n"
        "SPEED: Final[int] = 5\nTWICE: Final = 2 * SPEED\nLOUD: Final = False\n"
        "MODE: Final = Mode.SLOW\nplain = 0\n"
        "print(TWICE)\nprint(LOUD)\nprint(MODE.value)\nprint(other.SPEED + other.GAP)\n"
    ),
    "other.py": "import typing\nSPEED: typing.Final = 100\nGAP: typing.Final = 1\n",
}


@pytest.mark.parametrize(
    ("defines", "expected"),
    [
        ({}, [10, 0, 1, 101]),
        ({"SPEED": "-0x10"}, [-32, 0, 1, 101]),
        ({"SPEED": 7, "LOUD": True, "GAP": "2 + 3"}, [14, 1, 1, 105]),
        ({"LOUD": "true", "MODE": "fast"}, [10, 1, 2, 101]),
        ({"MODE": "Mode.FAST"}, [10, 0, 2, 101]),
        ({"MODE": 2}, [10, 0, 2, 101]),
    ],
)
def test_defines_replace_finals(printed, defines, expected):
    assert printed(SETTINGS, **defines) == expected


@pytest.mark.parametrize(
    ("defines", "words"),
    [
        ({"SPEDE": "1"}, "did you mean 'SPEED'"),
        ({"plain": "1"}, "declare it as 'plain: Final"),
        ({"SPEED": "fast"}, "'fast' is not a valid value for SPEED"),
        ({"SPEED": "1 +"}, "is not a valid value for SPEED"),
        ({"SPEED": "1; print(2)"}, "is not a valid value for SPEED"),
        ({"SPEED": "print(2)"}, "is not a valid value for SPEED"),
        ({"SPEED": "99999"}, "does not fit"),
    ],
)
def test_wrong_defines_are_named(printed, defines, words):
    with pytest.raises(UserError) as caught:
        printed(SETTINGS, **defines)
    assert words in str(caught.value)


def test_too_many_modules_are_refused(printed, monkeypatch):
    monkeypatch.setattr("rcxc.frontend.limits.MODULES", 2)
    with pytest.raises(UserError, match=r"(?s)main.py:2:.*a program may have 2 modules"):
        printed({"main.py": "import a\nimport b\n", "a.py": "", "b.py": ""})


def test_a_name_that_a_circular_import_has_not_reached_is_explained(printed):
    with pytest.raises(UserError, match=r"(?s)b.py:1:.*the modules import each other"):
        printed({"main.py": "import a\n", "a.py": "import b\nSIZE = 1\n", "b.py": "from a import SIZE\n"})
