"""What fits the brick, and what is said about what does not."""

import pytest

from rcxc.backends.lego import plan
from rcxc.build import build
from rcxc.diagnostics import CompileError
from rcxc.formats import limits
from rcxc.formats.datalog import datalog_sizes
from rcxc.formats.lego_image import read_image
from rcxc.formats.opcodes import Op
from rcxhost.stock import stock_folder
from tests.rcxc.backends.lego.running import both_targets, compiled, opcodes, printed, started, usage

EYE = "eye = LightSensor(Port.S1)"


def lines(*parts):
    return "\n".join(line for part in parts for line in ([part] if isinstance(part, str) else part))


def all_live(count):
    names = [f"v{i}" for i in range(count)]
    return lines(
        EYE,
        (f"{name} = eye.raw() + {i}" for i, name in enumerate(names)),
        "wait(10)",
        (f"print({n})" for n in names),
    )


def with_tasks(count):
    tasks = (f"@task\ndef t{i}():\n    wait({100 * i})\n    print({i})" for i in range(1, count))
    return lines(tasks, (f"t{i}.start()" for i in range(1, count)))


def shared(count):
    names = [f"g{i}" for i in range(count)]
    return lines(
        (f"{name} = 0" for name in names),
        f"@task\ndef other():\n    global {', '.join(names)}",
        (f"    {name} = ir.receive()" for name in names),
        "other.start()",
        (f"wait({name})" for name in names),
    )


@both_targets
def test_top_level_values_spill_into_free_globals(target):
    assert printed(all_live(47), target, 100) == list(range(100, 147))


@both_targets
def test_values_that_are_never_live_together_share_a_slot(target):
    source = lines(EYE, (f"v{i} = eye.raw() + {i}\nwait(10)\nprint(v{i})" for i in range(100)))
    assert printed(source, target, 1) == list(range(1, 101))


@both_targets
def test_a_list_may_span_globals_and_locals(target):
    source = lines(
        EYE, "items = [0] * 44", "for i in range(44):\n    items[i] = eye.raw() + i", "print(sum(items))"
    )
    assert printed(source, target, 2) == [sum(range(2, 46))]


@both_targets
def test_every_task_has_sixteen_slots_of_its_own(target):
    task = "@task\ndef t{0}():\n    own = [{0}] * 12; own[eye.raw()] = 50; wait({0} * 300); ir.send(sum(own))"
    robot = started(compiled(lines(EYE, (task.format(i) + f"\nt{i}.start()" for i in range(9))), target), 3)
    robot.run_to_end()
    assert robot.messages == [50 + 11 * i for i in range(9)]


@both_targets
def test_ten_tasks_and_32_shared_variables_fit(target):
    assert printed(with_tasks(10), target) == list(range(1, 10))
    assert usage(compiled(shared(32), target))["globals"] == 32


@both_targets
def test_a_long_table_takes_no_slots(target):
    table = tuple((i * i * 7) % 1000 - 500 for i in range(300))
    source = lines(EYE, f"T = {table}", "for i in range(eye.raw() - 300, 300, 7):\n    print(T[i])")
    artifact = compiled(source, target)
    assert usage(artifact)["globals"] <= 4
    assert started(artifact, 0).run_to_end() == [table[i] for i in range(-300, 300, 7)]


@both_targets
def test_a_list_whose_only_variable_index_turns_out_to_be_dead(target):
    source = (
        "a = LightSensor(Port.S1).raw()\nitems = [a] * 3\nitems[1] = min(items[a % 3], a)\nprint(items[0])"
    )
    assert printed(source, target, 4) == [4]


@both_targets
def test_a_global_list_that_one_task_uses_lives_in_its_slots(target):
    task = (
        "g{0} = [{0}] * 12\n@task\ndef t{0}():\n    g{0}[eye.raw()] = 50; wait({0} * 300); print(sum(g{0}))"
    )
    source = lines(EYE, (task.format(i) + f"\nt{i}.start()" for i in range(6)))
    assert printed(source, target, 3) == [50 + 11 * i for i in range(6)]


@both_targets
def test_a_program_that_is_too_large_when_made_for_speed_is_made_for_size(target):
    source = lines(EYE, "def f():\n    print(eye.raw() + 1)", ["f()"] * 700)
    assert printed(source, target, 3) == [4] * 700


@both_targets
def test_each_inlined_copy_of_a_list_has_its_own_place(target, monkeypatch):
    monkeypatch.setattr(plan, "optimise", lambda program, costs: {})
    monkeypatch.setattr(limits, "SUBS", 0)
    body = "def f(n):\n    a = [n] * 7\n    a[eye.raw()] = 50\n    return a[3] + a[4]"
    assert printed(lines(EYE, body, "print(f(eye.raw()))", "print(f(eye.raw() + 1))"), target, 3) == [53, 54]


def function(number, inner=""):
    steps = "".join(f"    x = (x * {number + 3} + {step}) % 101\n" for step in range(4))
    return f"def f{number}(x):\n{steps}{inner}    return x"


def expected_output(source):
    output = []
    exec(source.replace(EYE, "").replace("eye.raw()", "9"), {"print": output.append})
    return output


@both_targets
def test_more_than_eight_functions_that_call_each_other(target):
    functions = (function(i, f"    x = f{i - 1}(x)\n" * (i % 3 > 0)) for i in range(12))
    source = lines(EYE, functions, (f"print(f{i % 12}(eye.raw() + {i}))" for i in range(36)))
    artifact = compiled(source, target)
    assert usage(artifact)["subs"] == 8
    assert started(artifact, 9).run_to_end() == expected_output(source)


@both_targets
def test_two_tasks_run_one_sub_at_once(target):
    calls = "    a = f0(eye.raw() + {0})\n    b = f0(a)\n    print(a * 101 + f0(b))"
    source = lines(
        EYE, function(0), (f"@task\ndef t{i}():\n{calls.format(i)}\nt{i}.start()" for i in range(2))
    )
    artifact = compiled(source, target)
    assert usage(artifact)["subs"] == 1
    expected = expected_output(source.replace("@task\n", "").replace(".start()", "()"))
    assert sorted(started(artifact, 9).run_to_end()) == sorted(expected)


@both_targets
@pytest.mark.parametrize(
    ("source", "message"),
    [
        (all_live(60), r"py:\d+:.*no slot left for 'v\d+': the top-level code needs 6[01] slots, .* has 48"),
        (shared(35), r"robot\.py:34:.*no slot left for 'g32': the program needs 35 globals, .* has 32"),
        (with_tasks(12), r"robot\.py:3[89]:.*needs 12 tasks, .* has 10"),
        (lines(EYE, "a = [0] * 50; a[eye.raw()] = 1; print(a[3])"), r"py:3:.*needs 50 slots, .* 48"),
        (lines(EYE, (f"print(eye.raw() + {i})" for i in range(480))), r"py:\d+:.*needs \d+ bytes.* 6100"),
        (
            lines("def f0(): wait(10)", (f"def f{i + 1}(): f{i}(); f{i}()" for i in range(40)), "f40()"),
            r"robot\.py:\d+:\d+: error: .*(6100|limit|too )",
        ),
    ],
    ids=["slots", "globals", "tasks", "list", "bytes", "doubling"],
)  # fmt: skip
def test_a_refusal_gives_the_line_the_need_and_the_limit(target, source, message):
    with pytest.raises(CompileError, match=message):
        compiled(source, target)


@both_targets
def test_the_classic_protocol_is_refused_with_the_reason(target):
    with pytest.raises(CompileError, match="runs each packet as a command"):
        compiled("from rcx import _brick\nprint(_brick.heard(0))", target)


@both_targets
def test_an_empty_program_still_has_something_to_download(target):
    assert read_image(compiled("pass", target).image).tasks[0]


@both_targets
def test_the_datalog_is_as_large_as_needed_or_as_there_is_room(target):
    def sizes(artifact):
        return datalog_sizes(read_image(artifact.image))

    assert Op.CREATE_DATALOG not in opcodes(compiled("display.number(3)", target))
    assert sizes(compiled("for i in range(70):\n    print(i)\nprint(0)", target)) == [0, 72]
    endless = compiled("while True:\n    print(1)", target)
    assert sizes(endless) == sorted(sizes(endless))
    assert 6094 < 3 * sizes(endless)[-1] + usage(endless)["bytes"] <= 6100


@both_targets
def test_the_bug_leaves_room_for_a_behaviour_of_the_users(target):
    used = usage(build(stock_folder() / "bug.py", target))
    assert used["tasks"] <= 9
    assert used["globals"] <= 28
