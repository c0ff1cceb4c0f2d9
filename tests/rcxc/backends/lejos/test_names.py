import pytest

from rcxc.backends.lejos.javac import library_folder
from rcxc.backends.lejos.source.names import Names, class_name, comment, identifier
from tests.rcxc.backends.lejos.programs import build_named, printed

AWKWARD = r"""
from typing import Final
käfer = TouchSensor(Port.S1).raw()  # \u000a class */ /* \\u0041 \\\uXYZ
new = käfer - 1000
main = new + 1
Display = main + 1
now = state = STOPPED = busy = t = 𠮷 = 变量 = Display
def run(long, char):
    global now, state, STOPPED, busy, t, 𠮷, 变量
    now += long; state += char; STOPPED += 1; busy += 2; t += 3; 𠮷 += 4; 变量 += 5
    return now, state
@task
def switch():
    global main
    for this in range(2):
        wait(10)
        main += sum(run(this, new))
    print(main + Display + STOPPED + busy + t + 𠮷 + 变量)
run(1, 2)
switch.start()
"""


@pytest.mark.parametrize(
    ("name", "java"),
    [("speed", "speed"), ("int", "int_"), ("left.speed", "left_speed"), ("käfer", "käfer"), ("2nd", "_2nd"),
     ("_", "round"), ("states[0]", "states_0"), ("ẞ", "U1E9E"), ("Motors", "Motors_"), ("", "round")],
)  # fmt: skip
def test_identifier(name, java):
    assert identifier(name) == java


@pytest.mark.parametrize(
    ("name", "java"),
    [("bug", "Bug"), ("class", "Class"), ("2nd käfer-test", "Robot2ndKaferTest"), ("string", "RobotString"),
     ("虫", "Robot"), ("motors", "RobotMotors"), ("aux", "RobotAux")],
)  # fmt: skip
def test_class_name(name, java):
    assert class_name(name) == java


def test_no_name_hides_a_class_of_the_support_library():
    public = [
        path.stem for path in library_folder().glob("*.java") if "public final class" in path.read_text()
    ]
    assert len(public) > 10
    assert all(identifier(name) != name != class_name(name) for name in public)


def test_a_comment_cannot_end_early():
    assert comment("a\rb\u2028c \\u000a \\\\u000a") == r"// a b c \\u000a \\u000a"


def test_the_generators_names_give_way_to_the_users():
    names = Names(["now", "now_2"])
    assert [names.own("now"), names.user("now"), names.user("now"), names.user("now_2")] == [
        "now_3", "now", "now_4", "now_2",
    ]  # fmt: skip


@pytest.mark.needs("javac")
def test_awkward_names_and_comments_build_and_run(tmp_path):
    built = build_named(tmp_path, dict.fromkeys(["class", "2nd käfer-test", "clock", "u0041"], AWKWARD))
    assert len({artifact.image for artifact in built.values()}) == 1
    artifact = built["2nd käfer-test"]
    assert printed(artifact) == [395]
    java = artifact.texts["2nd käfer-test.java"]
    assert "static int 变量;" in java
    assert "// 2nd käfer-test.py:3: käfer = TouchSensor" in java
