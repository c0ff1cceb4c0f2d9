"""The same machines, under CPython and on bricks."""

import pytest

from rcx import Port
from rcx.statemachine import STAY, MachineBuilder, State
from rcxhost.testing import Robot

PROGRAM = """\
from rcx.statemachine import STAY, MachineBuilder, State

class Traced(State):
    def __init__(self, number):
        self.number, self.turns = number, 0
    def step(self, which):
        print(self.number + which)
        return self.number + which != failing
    def setup(self):
        self.turns = 0
        return self.step(1)
    def loop(self):
        self.turns += 1
        return self.step(2)
    def cleanup(self):
        return self.step(3)
    def condition(self):
        return self.turns

class Silent(State):
    def loop(self):
        print(0)
    def condition(self):
        return 5

first, second, third = Traced(10), Silent(), Traced(20)
builder = MachineBuilder().add_state(third).add_state(first).add_state(second).set_first(first).set_period(20)
builder.add_transition(first, 1, first).add_transition(first, 2, second)
machine = builder.add_transition(second, 5, third).add_transition(third, 1, None).build()
"""
DRIVERS = {
    "run": "print(machine.run(lambda period: None))\n",
    "step": "on = machine.start()\nwhile on:\n    on = machine.step()\nprint(not machine.failed())\n",
}
# By the step that fails.
TRACES = {
    0: [11, 12, 12, 13, 0, 21, 22, 23, 1],
    11: [11, 13, 0],
    12: [11, 12, 13, 0],
    13: [11, 12, 12, 13, 0],
    21: [11, 12, 12, 13, 0, 21, 23, 0],
    23: [11, 12, 12, 13, 0, 21, 22, 23, 0],
}


@pytest.mark.parametrize("driver", DRIVERS)
@pytest.mark.parametrize("failing", TRACES)
def test_under_cpython(driver, failing):
    printed = []
    exec(PROGRAM + DRIVERS[driver], {"failing": failing, "print": printed.append})
    assert printed == TRACES[failing]


@pytest.mark.parametrize("driver", DRIVERS)
def test_on_a_brick(driver, target, tmp_path):
    path = tmp_path / "machine.py"
    sensor = "from rcx import LightSensor, Port\nfailing = LightSensor(Port.S1).raw()\n"
    path.write_text(sensor + PROGRAM + DRIVERS[driver], encoding="utf-8")
    for failing, trace in TRACES.items():
        robot = Robot(path, target)
        robot.set_sensor(Port.S1, failing)
        assert robot.run_to_end() == trace


def test_the_period_comes_between_turns():
    class Thrice(State):
        turns = 0

        def condition(self):
            self.turns += 1
            return 0 if self.turns == 3 else STAY

    state, pauses = Thrice(), []
    machine = MachineBuilder().add_state(state).set_first(state).set_period(30).add_transition(state, 0, None)
    assert machine.build().run(pauses.append)
    assert pauses == [30, 30]


def test_a_running_machine_says_where_it_is_and_how_it_ended():
    class Failing(State):
        def loop(self):
            return not machine.is_in(self)

    state = Failing()
    machine = MachineBuilder().add_state(state).set_first(state).build()
    assert not machine.run(pytest.fail)
    assert (machine.failed(), machine.is_in(state)) == (True, False)


def test_the_builder_refuses_the_same_under_cpython():
    known, unknown = State(), State()
    builder = MachineBuilder().add_state(known).add_transition(known, 1, None)
    with pytest.raises(ValueError, match="unknown state"):
        builder.set_first(unknown)
    with pytest.raises(ValueError, match="two transitions"):
        builder.add_transition(known, 1, known)
    with pytest.raises(ValueError, match="STAY"):
        builder.add_transition(known, STAY, None)
    with pytest.raises(ValueError, match="no first state"):
        builder.build()
