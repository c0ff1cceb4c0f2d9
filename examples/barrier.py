"""A state machine: a barrier on A opens when the button on S1 is pressed, and closes by itself."""

from rcx import Motor, Port, StopWatch, TouchSensor
from rcx.statemachine import STAY, MachineBuilder, State

DONE = 1
motor, button, watch = Motor(Port.A), TouchSensor(Port.S1), StopWatch()


class Closed(State):
    def condition(self) -> int:
        return DONE if button.pressed() else STAY


class Timed(State):
    def __init__(self, power: int, time: int) -> None:
        self.power, self.time = power, time

    def setup(self) -> None:
        watch.reset()
        motor.dc(self.power)

    def condition(self) -> int:
        return DONE if watch.time() >= self.time else STAY

    def cleanup(self) -> None:
        motor.brake()


states: tuple[State, ...] = Closed(), Timed(50, 1000), Timed(0, 3000), Timed(-50, 1000)
builder = MachineBuilder()
for state in states:
    builder.add_state(state)
for place, state in enumerate(states):
    builder.add_transition(state, DONE, states[(place + 1) % len(states)])
builder.set_first(states[0]).set_period(20).build().run()
