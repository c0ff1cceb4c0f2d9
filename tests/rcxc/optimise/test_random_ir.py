import pytest

from rcxc.ir.nodes import Fault
from rcxc.ir.printer import Printer
from rcxc.ir.walk import routines
from rcxc.optimise.costs import FOR_SIZE, FOR_SPEED
from rcxc.optimise.pipeline import PASS_NAMES, optimise
from rcxc.options import Options
from tests.rcxc.ir.interpreter import interpret
from tests.rcxc.optimise.random_ir import random_program


def count_unchanged(seeds, costs, disabled=()):
    """How many programs were compared. An overflow may be optimised away, so those are left out."""
    compared = 0
    for seed in seeds:
        sensors = ((seed % 7, 3, 0), (0, 1, 20), (1023, 2, seed))[seed % 3]
        program = random_program(seed)
        expected = interpret(program, sensors)
        if expected.fault is not Fault.OVERFLOW:
            program.options = Options(disabled_passes=frozenset(disabled), verify_ir=True)
            optimise(program, costs)
            assert interpret(program, sensors) == expected, f"seed {seed}"
            compared += 1
    return compared


@pytest.mark.parametrize("costs", [FOR_SIZE, FOR_SPEED], ids=["size", "speed"])
def test_optimising_changes_neither_output_nor_faults(costs):
    assert count_unchanged(range(costs is FOR_SPEED, 200, 2), costs) > 80


@pytest.mark.parametrize("name", PASS_NAMES)
def test_no_pass_needs_another(name):
    first = 200 + 3 * PASS_NAMES.index(name)
    assert count_unchanged(range(first, first + 3), FOR_SPEED, {name})


def test_the_result_is_the_same_every_time():
    for seed in range(15):
        first, second = random_program(seed), random_program(seed)
        optimise(first, FOR_SPEED)
        optimise(second, FOR_SPEED)
        assert Printer().text(routines(first)) == Printer().text(routines(second))
