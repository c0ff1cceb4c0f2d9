import pytest

from rcxc.diagnostics import CompileError
from rcxc.ir.nodes import Fault
from rcxc.ir.printer import Printer
from rcxc.ir.walk import routines
from rcxc.optimise.costs import FOR_SIZE, FOR_SPEED
from rcxc.optimise.pipeline import optimise
from tests.rcxc.ir.interpreter import interpret
from tests.rcxc.optimise.random_ir import random_program


@pytest.mark.parametrize("costs", [FOR_SIZE, FOR_SPEED], ids=["size", "speed"])
def test_optimising_changes_neither_output_nor_faults(costs):
    compared = 0
    for seed in range(costs is FOR_SPEED, 200, 2):
        sensors = ((seed % 7, 3, 0), (0, 1, 20), (1023, 2, seed))[seed % 3]
        program = random_program(seed)
        expected = interpret(program, sensors)
        if expected.fault is Fault.OVERFLOW:
            continue
        try:
            optimise(program, costs)
        except CompileError:
            assert expected.fault is not None, f"seed {seed}"
            continue
        assert interpret(program, sensors) == expected, f"seed {seed}"
        compared += 1
    assert compared > 80


def test_the_result_is_the_same_every_time():
    for seed in range(15):
        first, second = random_program(seed), random_program(seed)
        optimise(first, FOR_SPEED)
        optimise(second, FOR_SPEED)
        assert Printer().text(routines(first)) == Printer().text(routines(second))
