from rcxc.ir import nodes as ir
from rcxc.ir.rewrite import Cloner, expand_calls, map_all_expressions, map_statements
from rcxc.ir.walk import routines, statements
from tests.rcxc.ir.interpreter import interpret
from tests.rcxc.optimise.random_ir import random_program

SENSORS = (3, 0, 20)


def own_things(body):
    labels = {stmt.label for stmt in statements(body) if isinstance(stmt, ir.Loop | ir.Block)}
    return labels | {
        stmt.var for stmt in statements(body) if isinstance(stmt, ir.Assign) and not stmt.var.is_global
    }


def test_a_change_of_nothing_gives_the_same_object():
    body = random_program(1).tasks[0].body
    assert map_statements(body, lambda stmt: stmt) is body
    assert map_all_expressions(body, lambda expr: expr) is body


def test_a_clone_does_the_same_with_locals_and_labels_of_its_own():
    for seed in range(20):
        program = random_program(seed)
        expected, main = interpret(program, SENSORS), program.tasks[0]
        original, main.body = main.body, Cloner().body(main.body)
        assert own_things(original).isdisjoint(own_things(main.body))
        assert interpret(program, SENSORS) == expected


def test_expanding_every_call_changes_no_result():
    for seed in range(40):
        program = random_program(seed)
        expected = interpret(program, SENSORS)
        for routine in routines(program):
            routine.body = expand_calls(routine.body, lambda call: True)
            assert not any(isinstance(stmt, ir.Call) for stmt in statements(routine.body))
        assert interpret(program, SENSORS) == expected
