import signal
import subprocess
import sys

import pytest

from rcxhost.signals import interrupt_on_signals


@pytest.mark.parametrize("first", [signal.SIGINT, signal.SIGTERM])
def test_only_the_first_signal_interrupts_until_the_outermost_block_ends(first):
    before = signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM)
    with interrupt_on_signals():
        with pytest.raises(KeyboardInterrupt), interrupt_on_signals():
            signal.raise_signal(first)
        assert signal.getsignal(signal.SIGINT) == signal.getsignal(signal.SIGTERM) == signal.SIG_IGN
    assert (signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM)) == before


# A process in which the console's handlers work as on Windows: it dies when the handler returns.
CLOSED_CONSOLE = """
import ctypes, os, sys, threading, time, types
from rcxhost import signals

handlers = []
kernel32 = types.SimpleNamespace(SetConsoleCtrlHandler=lambda handler, add: handlers.append(handler))
ctypes.WINFUNCTYPE, ctypes.windll = ctypes.CFUNCTYPE, types.SimpleNamespace(kernel32=kernel32)
signals.sys = types.SimpleNamespace(platform="win32")
signals._CONSOLE_PATIENCE = 60

def close_console():
    [handler] = handlers
    print("Ctrl-C handled:", handler(0), flush=True)
    handler(int(sys.argv[1]))
    os._exit(0)

try:
    with signals.interrupt_on_signals(), signals.interrupt_on_signals():
        threading.Thread(target=close_console, daemon=True).start()
        while True:
            time.sleep(0.01)
except KeyboardInterrupt:
    time.sleep(0.1)
    print("the robots have stopped", flush=True)
"""


@pytest.mark.parametrize("event", ["2", "5", "6"])
def test_closing_a_windows_console_waits_for_the_robots_stop(event):
    result = subprocess.run(
        [sys.executable, "-c", CLOSED_CONSOLE, event], capture_output=True, text=True, timeout=50
    )
    assert (result.stdout.splitlines(), result.stderr) == (
        ["Ctrl-C handled: 0", "the robots have stopped"],
        "",
    )
