"""The two rules that keep the front end easy to extend."""

import ast
from graphlib import TopologicalSorter

from tests.test_architecture import imports, modules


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
