"""Being told to end, in whatever way, is like Ctrl-C."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

_ENDINGS = [n for n in signal.Signals if n.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]


@contextmanager
def interrupt_on_signals() -> Iterator[None]:
    """The first signal raises `KeyboardInterrupt` on the main thread.

    Later ones are ignored until the outermost block ends, so that they cannot cut the robots' stop short.
    """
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


def _is_under_nohup(number: signal.Signals) -> bool:
    return number.name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN


def _interrupt(*_: object) -> None:
    for number in _ENDINGS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt
