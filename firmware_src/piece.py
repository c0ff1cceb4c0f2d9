"""A Xiangqi piece. It follows the floor's black lines from crossing to crossing, as the PC orders.

Its two light sensors stand ahead of the wheels, one on each side of the line. Both are dark only where
another line crosses.
"""

from typing import Final

from rcx import LightSensor, Motor, Port, TouchSensor, ir, speaker, task, wait, wait_until
from rcx import boardcodes as codes
from rcx.boardcodes import Heading, Status

NUMBER: Final = 1  # The roster sets this.

# Raw readings above that of white. The gap between the two keeps noise at a line's edge from counting twice.
DARK: Final = 30
CLEAR: Final = 18
AXLE_TIME: Final = 320  # From the sensors meeting a line until it is time to brake with the wheels on it.
CLEAR_TIME: Final = 200  # Long enough for a sensor to get off a line.
CENTRE_TIME: Final = 20  # From a sensor leaving a line until it is time to stop spinning.
PATIENCE: Final = 5000  # For reaching any one line.

# The tasks stop each other before they drive, so the wheels need no DriveBase, whose lock would slow them.
left_wheel = Motor(Port.A)
right_wheel = Motor(Port.C)
left_eye = LightSensor(Port.S1)
right_eye = LightSensor(Port.S3)
bumper = TouchSensor(Port.S2)

# The robot's whole state, as it reports it.
sequence = 0
status: int = Status.UNPLACED
crossing = 0
heading: int = Heading.NORTH

deed = 0
wanted_heading = 0
dark_limit = clear_limit = 0


def is_dark(eye: LightSensor) -> bool:
    return eye.raw() > dark_limit


def is_clear(eye: LightSensor) -> bool:
    return eye.raw() < clear_limit


def is_on_crossing_line() -> bool:
    return is_dark(left_eye) and is_dark(right_eye)


def halt(new_status: int) -> None:
    global status
    left_wheel.brake()
    right_wheel.brake()
    status = new_status


@task
def watchdog() -> None:
    """Restarted at every line. If it runs out, the robot stops before it can do harm."""
    wait(PATIENCE)
    carry_out.stop()
    halt(Status.LOST)


def pass_next_line(leading_eye: LightSensor) -> None:
    """While spinning: a quarter turn is complete when the next line has come between the sensors."""
    watchdog.start()
    wait(CLEAR_TIME)
    wait_until(lambda: is_dark(leading_eye))
    wait_until(lambda: is_clear(leading_eye))
    wait(CENTRE_TIME)


def turn() -> None:
    global heading
    if (heading - wanted_heading) % codes.HEADINGS == 1:
        left_wheel.dc(-100)
        right_wheel.dc(100)
        pass_next_line(left_eye)
        heading = wanted_heading
    elif heading != wanted_heading:
        left_wheel.dc(100)
        right_wheel.dc(-100)
        while heading != wanted_heading:
            pass_next_line(right_eye)
            heading = (heading + 1) % codes.HEADINGS


def follow_line() -> int:
    """Drive until the wheels are on the next crossing, and give 0.

    If something is in the way, give the number of lines that the sensors must go back over.
    """
    watchdog.start()
    left_wheel.dc(100)
    right_wheel.dc(100)
    while not is_on_crossing_line():
        if bumper.pressed():
            return 1
        # The line has drifted under a sensor: hold that side's wheel until it is between them again.
        if is_dark(left_eye):
            left_wheel.brake()
            wait_until(lambda: is_dark(right_eye) or is_clear(left_eye) or bumper.pressed())
            left_wheel.dc(100)
        elif is_dark(right_eye):
            right_wheel.brake()
            wait_until(lambda: is_dark(left_eye) or is_clear(right_eye) or bumper.pressed())
            right_wheel.dc(100)
    if wait_until(bumper.pressed, timeout=AXLE_TIME):
        return 2
    # A robot that someone has lifted sees only darkness, and must not count that as crossings.
    wait_until(lambda: not is_on_crossing_line())
    return 0


def back_off(lines: int) -> None:
    """Reverse over the last crossing, so as to come up to it again."""
    speaker.beep(150, 300, wait=False)
    left_wheel.dc(-100)
    right_wheel.dc(-100)
    for _ in range(lines):
        watchdog.start()
        wait_until(is_on_crossing_line)
        wait(2 * CLEAR_TIME)


def drive() -> int:
    """Turn, drive, and say how that went."""
    global dark_limit, clear_limit, crossing
    # At least one sensor is on white now, whatever has happened to the room's light.
    white = min(left_eye.raw(), right_eye.raw())
    dark_limit, clear_limit = white + DARK, white + CLEAR
    turn()
    for _ in range((deed - codes.DRIVE) % codes.ROWS):
        if lines := follow_line():
            back_off(lines)
            return Status.LOST if follow_line() else Status.BLOCKED
        crossing += codes.NEXT_CROSSING[heading]
    if deed >= codes.ARRIVE:
        speaker.beep(880, 150, wait=False)
    return Status.READY


@task
def carry_out() -> None:
    global crossing, heading
    outcome: int = Status.READY
    if deed < codes.DRIVE:
        crossing, heading = deed, wanted_heading
    else:
        outcome = drive()
    watchdog.stop()
    halt(outcome)


def obey(order: int) -> None:
    """A drive needs a new sequence number. Being told a place is safe to repeat, and ends any drive."""
    global sequence, status, deed, wanted_heading
    its_sequence = order % codes.SEQUENCES
    its_deed = order // (codes.SEQUENCES * codes.HEADINGS)
    can_drive = status == Status.READY or status == Status.BLOCKED
    if its_deed < codes.DRIVE or (can_drive and its_sequence != sequence):
        carry_out.stop()
        watchdog.stop()
        sequence, status, deed = its_sequence, Status.DRIVING, its_deed
        wanted_heading = order // codes.SEQUENCES % codes.HEADINGS
        carry_out.start()
        wait_until(lambda: deed >= codes.DRIVE or status == Status.READY)


def report() -> None:
    ir.send_packet(NUMBER, sequence, status, crossing, heading, wait=False)


ir.long_range()
is_addressed = False
high = low = 0  # Kept from one try to the next, so that an order gets through a bad link in pieces.
while True:
    wait_until(ir.available)
    code = ir.receive()
    if code < codes.HIGH:
        is_addressed = code == codes.ADDRESS + NUMBER
        if code == codes.ASK + NUMBER:
            report()
    elif is_addressed:
        if code < codes.LOW:
            high = code - codes.HIGH
        elif code < codes.CHECK:
            low = code - codes.LOW
        else:
            is_addressed = False
            if code - codes.CHECK == codes.check_digit(NUMBER, high, low):
                obey(high * codes.BASE + low)
            report()
