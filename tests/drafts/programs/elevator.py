"""A four-floor lift. Tap the button n times, or send n by infrared, to call it to floor n."""
from rcx import Motor, Port, RotationSensor, TouchSensor, display, ir, speaker, task, wait, wait_until

FLOORS = {1: 0, 2: 48, 3: 96, 4: 150}  # floor -> winch steps


class Elevator:
    def __init__(self, winch: Motor, height: RotationSensor, button: TouchSensor):
        self.winch = winch
        self.height = height
        self.button = button
        self.floor = 1
        self.direction = 1
        self.requests: set[int] = set()

    @task
    def listen(self):
        while True:
            floor = ir.receive()
            if self.button.presses():
                wait(1500)
                floor = self.button.presses()
                self.button.reset_presses()
            if floor in FLOORS:
                self.requests.add(floor)
            wait(50)

    def next_stop(self) -> int:
        """Keep going the same way for as long as someone is waiting there."""
        ahead = {f for f in self.requests if (f - self.floor) * self.direction >= 0}
        return min(ahead or self.requests, key=lambda f: abs(f - self.floor))

    def go_to(self, floor: int) -> None:
        if floor == self.floor:
            return
        self.direction = 1 if floor > self.floor else -1
        self.winch.dc(80 if self.direction > 0 else -50)
        arrived = wait_until(
            lambda: (FLOORS[floor] - self.height.steps()) * self.direction <= 0,
            timeout=15_000,
        )
        self.winch.brake()
        if not arrived:
            raise RuntimeError(f"stuck between floors {self.floor} and {floor}")
        self.floor = floor

    def run(self) -> None:
        self.listen.start()
        while True:
            display.number(self.floor)
            if self.requests:
                self.go_to(self.next_stop())
                self.requests.discard(self.floor)
                speaker.beep(frequency=988, duration=300)
                wait(2000)
            wait(50)


lift = Elevator(Motor(Port.A), RotationSensor(Port.S1), TouchSensor(Port.S2))
try:
    lift.run()
except RuntimeError as error:
    print(error)
    speaker.play(4)
finally:
    lift.listen.stop()
