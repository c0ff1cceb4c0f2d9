"""What `import rcx` gives a test program under CPython. It shares no code with the real module."""

import threading
from enum import Enum
from types import SimpleNamespace

Port = Enum("Port", ["S1", "S2", "S3"], start=0)


class _Ended(BaseException):
    """Unwinds a task that was stopped."""


class Scheduler:
    """Each task is a thread, and one runs at a time. They take turns at waits and at the tops of loops."""

    def __init__(self):
        self._main = _Turn()
        self._queue = [self._main]
        self._error = None

    def switch(self):
        me = self._queue[0]
        if len(self._queue) > 1 and not me.is_stopped:
            self._queue.append(self._queue.pop(0))
            self._queue[0].go.release()
            me.go.acquire()
        if me.is_stopped:
            raise _Ended
        if self._error and me is self._main:
            raise self._error

    def spawn(self, function):
        turn = _Turn()

        def run():
            turn.go.acquire()
            try:
                if not turn.is_stopped:
                    function()
            except _Ended:
                pass
            except Exception as error:
                self._error = self._error or error
                self._stop_all()
            turn.is_stopped = True
            self._queue.pop(0)
            self._queue[0].go.release()

        self._queue.append(turn)
        threading.Thread(target=run, daemon=True).start()
        return turn

    def finish(self):
        """Let the tasks run until all have ended."""
        while len(self._queue) > 1:
            self.switch()

    def abandon(self):
        self._error = None
        self._stop_all()
        self.finish()

    def _stop_all(self):
        for turn in self._queue:
            turn.is_stopped = turn is not self._main


class _Turn:
    def __init__(self):
        self.go = threading.Semaphore(0)
        self.is_stopped = False


def make_rcx(sensors, scheduler, tick):
    class Sensor:
        def __init__(self, port):
            self._raw = sensors[port.value]

        def raw(self):
            return self._raw

        def pressed(self):
            return self._raw < 512

        def reflection(self):
            return min((1023 - self._raw) * 25 // 156, 100)

    class Task:
        def __init__(self, function):
            self._function, self._turn = function, None

        def __set_name__(self, owner, name):
            self._name = name

        def __get__(self, instance, owner):
            return vars(instance).setdefault(self._name, Task(self._function.__get__(instance)))

        def start(self):
            self.stop()
            self._turn = scheduler.spawn(self._function)

        def stop(self):
            if self._turn:
                self._turn.is_stopped = True

    def wait_until(condition):
        while not condition():
            tick()
        return True

    return SimpleNamespace(
        Port=Port,
        LightSensor=Sensor,
        TouchSensor=Sensor,
        task=Task,
        wait=lambda time: tick(),
        wait_until=wait_until,
    )
