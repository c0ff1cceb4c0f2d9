import pytest

from rcxc.ir.printer import Printer
from rcxc.ir.walk import routines
from rcxc.optimise.costs import FOR_SIZE, FOR_SPEED
from rcxc.optimise.pipeline import PASS_NAMES, optimise
from rcxc.options import Options
from tests.rcxc.ir.interpreter import interpret
from tests.rcxc.optimise.random_ir import random_program


def assert_unchanged(seeds, costs, disabled=()):
    for seed in seeds:
        sensors = ((seed % 7, 3, 0), (0, 1, 20), (1023, 2, seed % 1000))[seed % 3]
        program = random_program(seed)
        expected = interpret(program, sensors)
        program.options = Options(disabled_passes=frozenset(disabled), verify_ir=True)
        optimise(program, costs)
        assert interpret(program, sensors) == expected, f"seed {seed}"


@pytest.mark.parametrize("costs", [FOR_SIZE, FOR_SPEED], ids=["size", "speed"])
def test_optimising_changes_neither_output_nor_faults(costs):
    assert_unchanged(range(costs is FOR_SPEED, 200, 2), costs)


@pytest.mark.parametrize("name", PASS_NAMES)
def test_no_pass_needs_another(name):
    first = 200 + 3 * PASS_NAMES.index(name)
    assert_unchanged(range(first, first + 3), FOR_SPEED, {name})


def test_the_result_is_the_same_every_time():
    for seed in range(15):
        first, second = random_program(seed), random_program(seed)
        optimise(first, FOR_SPEED)
        optimise(second, FOR_SPEED)
        assert Printer().text(routines(first)) == Printer().text(routines(second))
