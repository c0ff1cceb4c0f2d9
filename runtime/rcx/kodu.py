"""The body that Kodu rules drive: the bug, with its mouth as a gripper.

A program calls `next_frame`, and then asks and acts. Within a frame the answers do not change, and the
first action to want the wheels, the gripper, the voice or the sound gets it. Each says whether it did.
"""

from enum import IntEnum
from random import randint
from typing import Final

from rcx import DriveBase, LightSensor, Motor, Port, TouchSensor, _brick, speaker, task, wait

_TICK: Final = 10  # Milliseconds.
_CLOCK_MASK: Final = 32767
_FRAME_TICKS: Final = 10
_LONGEST_LAP: Final = 300_000  # The tick count wraps soon after.
_GLANCE: Final = 70
_GRIP_TIME: Final = 500
_SOUND_TIME: Final = 400
_CHIRP_TIME: Final = 60


class Thing(IntEnum):
    """What can lie on the floor. Each is a bit, so that one number holds several."""

    APPLE = 1
    TREE = 2
    ROCK = 4
    BORDER = 8
    ANYTHING = 7


_UNKNOWN_THING: Final = 16


class Speed(IntEnum):
    """The wheels' power, in percent."""

    SLOWLY = 25
    NORMALLY = 70
    QUICKLY = 100


class _Course(IntEnum):
    AHEAD = 0
    ESCAPE = 1  # Ahead, whatever the floor says.
    BACK = 2
    LEFT = 3
    RIGHT = 4


def _ticks_after(moment: int, ticks: int) -> int:
    """The clock wraps. Subtracting first keeps the sum within 16 bits."""
    return (moment - _CLOCK_MASK - 1 + ticks) & _CLOCK_MASK


class Patch:
    """A thing on the floor, known by light readings from `low` to `high` percent."""

    def __init__(self, thing: Thing, low: int, high: int) -> None:
        if not 0 <= low <= high <= 100:
            raise ValueError(
                "the light readings for this thing are not a range from 0 to 100 percent",
                "give the lower reading first, in the roster's [objects] or with -D",
            )
        self.thing = thing
        self.low = low
        self.high = high


class Timer:
    """Rings again and again, after `time` milliseconds and a `random` part of up to so many more."""

    def __init__(self, time: int, random: int = 0) -> None:
        self._laps = time // 1000 if time > _LONGEST_LAP else 1
        self._fixed = time // self._laps // _TICK
        self._drawn = random // _TICK
        self._period = self._fixed
        self._started = 0
        self._lap = 0

    def start_at(self, now: int) -> None:
        self._started = now
        self._lap = 0
        self._draw()

    def has_rung_by(self, now: int) -> bool:
        period = self._period if self._drawn else self._fixed
        passed = (now - self._started) & _CLOCK_MASK
        if passed < period:
            return False
        # Asking late does not delay the next ring.
        self._started = _ticks_after(self._started, passed - passed % period)
        self._draw()
        if self._laps == 1:
            return True
        self._lap += passed // period
        if self._lap < self._laps:
            return False
        self._lap -= self._laps
        return True

    def _draw(self) -> None:
        if self._drawn:
            self._period = self._fixed + randint(1, self._drawn)


class _Eye:
    """A light sensor that tells which thing it is on."""

    def __init__(self, port: Port, patches: tuple[Patch, ...]) -> None:
        self._sensor = LightSensor(port)
        self._patches = patches
        self.thing = _UNKNOWN_THING

    @task
    def watch(self) -> None:
        # The edge of a dark patch reads like a paler one, so only what two glances agree on counts.
        before = -1
        while True:
            wait(_GLANCE)
            now = self._glance()
            self.thing = now & (before | Thing.BORDER)
            before = now

    def _glance(self) -> int:
        light = self._sensor.reflection()
        for patch in self._patches:
            if patch.low <= light <= patch.high:
                return patch.thing
        return 0


class Kodu:
    """Light sensors S1 (left) and S3, touch sensor S2, wheels A (left) and C, and the gripper on B."""

    def __init__(self, *patches: Patch) -> None:
        for one in patches:
            for other in patches:
                if one is not other and one.low <= other.low <= one.high:
                    raise ValueError(
                        "two things on the floor share a light reading, so the robot cannot tell them apart",
                        "give them ranges that do not overlap, in the roster's [objects] or with -D",
                    )
        self._wheels = DriveBase(Motor(Port.A), Motor(Port.C))
        self._gripper = Motor(Port.B)
        self._bumper = TouchSensor(Port.S2)
        self._has_eyes = len(patches) > 0
        if self._has_eyes:
            self._left_eye = _Eye(Port.S1, patches)
            self._right_eye = _Eye(Port.S3, patches)
            self._left_eye.watch.start()
            self._right_eye.watch.start()
            while self._left_eye.thing == _UNKNOWN_THING or self._right_eye.thing == _UNKNOWN_THING:
                wait(_TICK)
        # What this frame knows.
        self._left = 0
        self._right = 0
        self._touched = False
        self._got = 0
        self._wheels_taken = False
        self._gripper_taken = False
        self._voice_taken = False
        self._sound_taken = False
        self._frame_start = _brick.ticks()
        # What outlasts a frame.
        self._held = 0
        self._gripping = False
        self._course = _Course.AHEAD
        self._frames_left = 20
        self._chirps = 0
        self._speaking = False
        self._sounding = False

    def next_frame(self) -> None:
        """Stop the wheels if nothing wanted them, wait for the next tenth of a second, and look."""
        if not self._wheels_taken:
            self._wheels.brake()
        spare = _FRAME_TICKS - ((_brick.ticks() - self._frame_start) & _CLOCK_MASK)
        if spare > -_FRAME_TICKS:
            wait(spare * _TICK)
            # Reading the clock again would lengthen every frame, and a late one would never be made up.
            self._frame_start = _ticks_after(self._frame_start, _FRAME_TICKS)
        else:
            self._frame_start = _brick.ticks()
        self._wheels_taken = self._gripper_taken = self._gripping
        if not self._gripper_taken:
            self._got = self._held
        self._voice_taken = self._speaking
        self._sound_taken = self._sounding
        if self._has_eyes:
            self._left = self._left_eye.thing
            self._right = self._right_eye.thing
        # A press may be shorter than a frame.
        self._touched = self._bumper.pressed() or self._bumper.presses() > 0
        if self._touched:
            self._bumper.reset_presses()

    def restart(self, *timers: Timer) -> None:
        """Start the timers afresh, from the start of this frame, so that changing pages takes no time."""
        for timer in timers:
            timer.start_at(self._frame_start)

    def rang(self, timer: Timer) -> bool:
        """Whether the timer has rung, between the last time it was asked and the start of this frame."""
        return timer.has_rung_by(self._frame_start)

    def sees(self, thing: Thing) -> bool:
        """Whether a light sensor is on the thing."""
        return (self._left | self._right) & thing != 0

    def bumps(self, thing: Thing) -> bool:
        """Whether both light sensors are on the thing."""
        return self._left & self._right & thing != 0

    def is_touched(self) -> bool:
        return self._touched

    def has_got(self, thing: Thing | None = None) -> bool:
        """Whether the gripper holds the thing, or anything at all."""
        return (self._got if thing is None else self._got & thing) != 0

    def move_forward(self, speed: Speed = Speed.NORMALLY) -> bool:
        return self._drive(speed, speed)

    def move_backward(self, speed: Speed = Speed.NORMALLY) -> bool:
        return self._drive(-speed, -speed)

    def turn_left(self, speed: Speed = Speed.NORMALLY) -> bool:
        return self._drive(-speed, speed)

    def turn_right(self, speed: Speed = Speed.NORMALLY) -> bool:
        return self._drive(speed, -speed)

    def move_toward(self, thing: Thing, speed: Speed = Speed.NORMALLY) -> bool:
        """Swing round until both sensors are on the thing, and stand there. With neither on it, search."""
        if self._left & thing:
            return self._drive(0, 0) if self._right & thing else self._drive(0, speed)
        return self._drive(speed, 0) if self._right & thing else self.wander(speed)

    def move_away(self, thing: Thing, speed: Speed = Speed.NORMALLY) -> bool:
        """Turn from the side that is on the thing, back off if both are, and drive on if neither is."""
        if self._left & thing:
            return self.move_backward(speed) if self._right & thing else self.turn_right(speed)
        return self.turn_left(speed) if self._right & thing else self.move_forward(speed)

    def wander(self, speed: Speed = Speed.NORMALLY) -> bool:
        """Drive about at random, turning from the black border and from whatever the bumper meets."""
        if self._wheels_taken:
            return False
        self._plan_course()
        if self._course <= _Course.ESCAPE:
            return self.move_forward(speed)
        if self._course == _Course.BACK:
            return self.move_backward(speed)
        return self.turn_left(speed) if self._course == _Course.LEFT else self.turn_right(speed)

    def grab(self, thing: Thing | None = None) -> bool:
        """Close the gripper on the thing, or on whatever is there. A full gripper stays as it is."""
        if self._gripper_taken:
            return False
        if not self._got:
            under = (self._left | self._right) & Thing.ANYTHING
            self._start_gripper(
                _UNKNOWN_THING | (under if thing is None or thing is Thing.ANYTHING else thing)
            )
        self._gripper_taken = True
        return True

    def drop(self, thing: Thing | None = None) -> bool:
        """Open the gripper, if it holds the thing, or anything at all."""
        if self._gripper_taken:
            return False
        if self.has_got(thing):
            self._start_gripper(0)
        self._gripper_taken = True
        return True

    def wait_for_gripper(self) -> None:
        while self._gripping:
            wait(_TICK)
            self._frame_start = _brick.ticks()

    def chirp(self, count: int) -> bool:
        """Speak as well as a brick can, unless it is still speaking."""
        if self._voice_taken:
            return False
        self._voice_taken = self._speaking = True
        self._chirps = count
        self._speak.start()
        return True

    def play(self, sound: int) -> bool:
        """Start a built-in sound, numbered as for `speaker.play`, unless the last one is still playing."""
        if not self._take_sound():
            return False
        speaker.play(sound)
        return True

    def play_tone(self, frequency: int) -> bool:
        """Start a tone of `frequency` hertz, unless the last sound is still playing."""
        if not self._take_sound():
            return False
        speaker.beep(frequency, _SOUND_TIME // 2, wait=False)
        return True

    def _drive(self, left: int, right: int) -> bool:
        if self._wheels_taken:
            return False
        self._wheels_taken = True
        if left or right:
            self._wheels.dc(left, right)
        else:
            self._wheels.brake()
        return True

    def _plan_course(self) -> None:
        self._frames_left -= 1
        on_border = self.sees(Thing.BORDER)
        if self._course <= _Course.ESCAPE and self._touched:
            self._set_course(_Course.BACK, 4)
        elif self._course == _Course.AHEAD and on_border:
            self._set_course(_Course.RIGHT if self._left & Thing.BORDER else _Course.LEFT, randint(4, 9))
        elif self._frames_left > 0:
            return
        elif self._course < _Course.LEFT:
            self._set_course(_Course.LEFT if randint(0, 1) else _Course.RIGHT, randint(2, 7))
        elif not on_border:
            self._set_course(_Course.AHEAD, randint(30, 80))
        elif self._frames_left < -20:  # A whole turn has found no floor.
            self._set_course(_Course.ESCAPE, 8)

    def _set_course(self, course: _Course, frames: int) -> None:
        self._course = course
        self._frames_left = frames

    def _start_gripper(self, to_hold: int) -> None:
        self._wheels.brake()
        self._wheels_taken = True
        self._held = to_hold
        self._gripping = True
        self._grip.start()

    @task
    def _grip(self) -> None:
        if self._held:
            self._gripper.dc(100)
        else:
            self._gripper.dc(-100)
        wait(_GRIP_TIME)
        self._gripper.brake()
        self._gripping = False

    @task
    def _speak(self) -> None:
        for _ in range(self._chirps):
            speaker.beep(randint(1200, 2600), _CHIRP_TIME)
        wait(_SOUND_TIME // 2)
        self._speaking = False

    def _take_sound(self) -> bool:
        if self._sound_taken:
            return False
        self._sound_taken = self._sounding = True
        self._let_sound_end.start()
        return True

    @task
    def _let_sound_end(self) -> None:
        wait(_SOUND_TIME)
        self._sounding = False
