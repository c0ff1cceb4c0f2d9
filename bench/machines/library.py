from rcx import LightSensor, Motor, Port
from rcx.statemachine import STAY, MachineBuilder, State

motor, eye = Motor(Port.A), LightSensor(Port.S1)
DONE, FINISHED = 1, 2
level = laps = 0


class Rising(State):
    def setup(self) -> None:
        motor.dc(100)

    def loop(self) -> None:
        global level
        level += eye.raw()

    def condition(self) -> int:
        return DONE if level > 100 else STAY


class Falling(State):
    def setup(self) -> None:
        motor.dc(-100)

    def loop(self) -> None:
        global level
        level -= eye.raw()

    def condition(self) -> int:
        return DONE if level <= 0 else STAY

    def cleanup(self) -> None:
        motor.brake()


class Counting(State):
    def loop(self) -> None:
        global laps
        laps += 1
        print(laps + level)

    def condition(self) -> int:
        return FINISHED if laps == 20 else DONE


rising, falling, counting = Rising(), Falling(), Counting()
builder = MachineBuilder().add_state(rising).add_state(falling).add_state(counting)
builder.add_transition(rising, DONE, falling).add_transition(falling, DONE, counting)
builder.add_transition(counting, DONE, rising).add_transition(counting, FINISHED, None)
builder.set_first(rising).set_period(10).build().run()
