"""Being told to end, in whatever way, is like Ctrl-C."""

import ctypes
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

_ENDINGS = [n for n in signal.Signals if n.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]
_CONSOLE_ENDINGS = (2, 5, 6)  # The events of Windows for closing, logging off and shutting down.
_CONSOLE_PATIENCE = 5.0  # Windows then ends the process anyway.


@contextmanager
def interrupt_on_signals() -> Iterator[None]:
    """The first signal raises `KeyboardInterrupt` on the main thread.

    Later ones are ignored until the outermost block ends, so that they cannot cut the robots' stop short.
    """
    _watch_console()
    before = {
        number: signal.signal(number, _interrupt)
        for number in _ENDINGS
        if signal.getsignal(number) is not _interrupt and not _is_under_nohup(number)
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def exit_on_signals() -> Iterator[None]:
    """For the user's code: Ctrl-C is as usual, and other signals end it through its `finally` blocks."""
    is_main = threading.current_thread() is threading.main_thread()
    before = {
        number: signal.signal(number, signal.default_int_handler if number == signal.SIGINT else _exit)
        for number in _ENDINGS
        if is_main and not _is_under_nohup(number)
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def call_on_signals(stop: Callable[[], None]) -> None:
    """From now on, each signal calls `stop` and raises nothing."""
    _watch_console()
    for number in _ENDINGS:
        if not _is_under_nohup(number):
            signal.signal(number, lambda *_: stop())


@cache
def _watch_console() -> object:
    """The cache keeps the handler alive for as long as Windows may call it."""
    handler = None
    if sys.platform == "win32":
        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_ulong)(_on_console_event)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
    return handler


def _on_console_event(event: int) -> bool:
    """Windows calls this on a thread of its own, and ends the process as soon as it returns."""
    if event not in _CONSOLE_ENDINGS:
        return False  # Ctrl-C and Ctrl-Break go on to Python's handler.
    signal.raise_signal(signal.SIGINT)
    threading.main_thread().join(_CONSOLE_PATIENCE)
    return True


def _is_under_nohup(number: signal.Signals) -> bool:
    return number.name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN


def _interrupt(*_: object) -> None:
    for number in _ENDINGS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def _exit(number: int, _frame: object) -> None:
    sys.exit(128 + number)
