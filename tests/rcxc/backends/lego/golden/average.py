from rcx import LightSensor, Port, wait

eye = LightSensor(Port.S1)
recent = [0] * 4

for count in range(6):
    recent[count % 4] = eye.raw()
    print(sum(recent) // 4)
    wait(100)
