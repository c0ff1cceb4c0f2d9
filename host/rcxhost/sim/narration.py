"""What a brick does, in words."""

from rcx._ports import MotorMode
from rcxc.formats.opcodes import Op
from rcxhost.sim.brick.devices.hardware import SystemSound
from rcxhost.sim.brick.happenings import Ended, Happening, MotorChanged, Sent, Shown, Sound, Started, Tone

_RESTING = {MotorMode.BRAKE: "brakes", MotorMode.COAST: "coasts"}


def narrate(happening: Happening) -> str | None:
    """None for what is told in other ways, such as prints and faults."""
    match happening:
        case MotorChanged(motor=motor, state=state):
            return f"motor {'ABC'[motor]} {_RESTING.get(state.mode) or f'runs at {state.percent}%'}"
        case Tone(hertz=hertz, seconds=seconds):
            return f"speaker plays {hertz} Hz for {seconds * 1000:.0f} ms"
        case Sound(number=number):
            return f"speaker plays sound {number}, {SystemSound(number).name.lower().replace('_', ' ')}"
        case Shown(value=value):
            return "display is blank" if value is None else f"display shows {value}"
        case Sent(body=body) if len(body) == 2 and body[0] == Op.MESSAGE:
            return f"infrared sends message {body[1]}"
        case Sent(body=body):
            return f"infrared sends packet {body.hex(' ')}"
        case Started():
            return "program starts"
        case Ended():
            return "program ends"
    return None
