"""The rules that keep the front end easy to extend."""

import ast
import re
from dataclasses import FrozenInstanceError, dataclass, field, fields
from graphlib import TopologicalSorter

import pytest

from rcxc.capabilities import SMALLEST
from rcxc.diagnostics import Source
from rcxc.frontend import EVALUATOR
from rcxc.frontend.analysis.modules import load_files
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.environment import Binding, Cell
from rcxc.frontend.state.inputs import Inputs, Strategy
from rcxc.frontend.state.lessons import Lessons
from rcxc.frontend.state.undoable import State
from rcxc.frontend.state.values import NONE
from tests.test_architecture import imports, modules, offenders


def test_no_modules_import_each_other_in_a_circle():
    own = {name: tree for name, tree in modules().items() if name.startswith("rcxc.frontend.")}
    # Evaluators may not hide a circle in a function or under TYPE_CHECKING either.
    nodes = {name: ast.walk(tree) if ".evaluate." in name else tree.body for name, tree in own.items()}
    graph = {
        name: {each if each in own else each.rpartition(".")[0] for each in imports(nodes[name])}
        for name in own
    }
    assert "rcxc.frontend.evaluate.calls" in graph["rcxc.frontend.evaluate.expressions"]
    TopologicalSorter(graph).prepare()  # Raises CycleError, which names the circle.


def test_build_and_the_languages_know_only_each_others_interface():
    used = [name for name in imports(ast.walk(modules()["rcxc.build"])) if re.search("kodu|frontend", name)]
    assert sorted(used) == ["rcxc.frontend", "rcxc.kodu"]
    languages = [name for name in modules() if name.startswith(("rcxc.kodu", "rcxc.frontend"))]
    assert offenders(languages, ast.walk, ["rcxc.build"]) == []


@pytest.fixture
def cx(tmp_path):
    files = load_files(Source("robot.py", ""), ast.parse(""), tmp_path)
    return Context.start(EVALUATOR, Inputs.of(files, tmp_path, {}, SMALLEST), Strategy(), Lessons())


@dataclass
class GrownState(State):
    """With fields that `savepoint` has never heard of."""

    pending: list = field(default_factory=list)
    seen: set = field(default_factory=set)
    count: int = 0


@pytest.mark.parametrize("name", [each.name for each in fields(GrownState)])
def test_a_rollback_restores_every_field(cx, name):
    state, untouched = (GrownState(cx.env, cx.routine, cx.frame) for _ in range(2))
    roll_back = state.savepoint()
    match getattr(state, name):
        case list() as items:
            items.append("new")
        case set() | dict() as items:
            items.update({"new": 1})
    setattr(state, name, "replaced")
    roll_back()
    assert state == untouched


def test_a_rollback_restores_the_variables_and_keeps_what_came_before(cx):
    old, new = Cell("old", cx.home(), ()), Cell("new", cx.home(), ())
    binding = Binding(NONE, (), None, cx.main.task.span)
    cx.env.set(old, binding)
    cx.emit("kept")
    roll_back = cx.state.savepoint()
    cx.env.set(old, binding._replace(shape=None))
    cx.env.set(new, binding)
    cx.emit("dropped")
    cx.env.is_reachable = False
    roll_back()
    assert (cx.env.get(old), cx.env.get(new), cx.env.is_reachable) == (binding, None, True)
    assert cx.state.body == ["kept"]


def test_no_state_can_be_kept_outside_the_declared_fields(cx):
    with pytest.raises(FrozenInstanceError):
        cx.flag = True
    for part in (cx.inputs, cx.strategy, cx.state, cx.cache, cx.diagnostics):
        with pytest.raises(AttributeError):
            part.flag = True
