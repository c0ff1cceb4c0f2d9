from rcx import LightSensor, Motor, Port, wait

POWERS = (20, 35, 50, 75, 100)

eye = LightSensor(Port.S1)
wheel = Motor(Port.A)
history = [0] * 4


def smooth(step: int, reading: int) -> int:
    history[step % 4] = reading
    return sum(history) // 4


target = smooth(0, eye.raw() - 1000)
for step in range(1, 4):
    error = target - smooth(step, eye.raw() - 1000)
    wheel.dc(POWERS[error % 5])
    print(error // 3)
    wait(50)
