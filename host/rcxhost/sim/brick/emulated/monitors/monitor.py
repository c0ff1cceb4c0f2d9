"""What all monitors share."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from typing import TypeVar

from rcxc.artifact import Mark, SourceMap
from rcxc.formats.lego_image import Image
from rcxhost.link.firmware_image import FirmwareImage
from rcxhost.link.packets import HEADER, frame
from rcxhost.sim.brick.emulated.board import Board
from rcxhost.sim.brick.happenings import Ended, Faulted, Sent, Started
from rcxhost.sim.brick.vm.faults import ProgramError

_Listener = TypeVar("_Listener")


def body_of(packet: bytes) -> bytes:
    """Of a packet on air. One that is not framed in the usual way only loses its header."""
    body = packet[len(HEADER) : -2 : 2]
    return body if body and frame(body) == packet else packet.removeprefix(HEADER)


class Monitor:
    """It lives from the entry of its firmware to the return. This one is for firmware that nobody knows."""

    # Whether Run stops a program that lingers, so that it takes a second press to start it.
    run_stops = False

    boot_seconds = 0.0  # From its entry until the firmware answers.

    def __init__(self, board: Board) -> None:
        self.board, self.cpu, self.memory, self.hardware = board, board.cpu, board.memory, board.hardware
        self.is_running = False
        self.is_lingering = False  # The program has ended, but the firmware still runs its image.
        self.bytecodes = 0
        self._undo = ExitStack()

    @property
    def free_memory(self) -> int:
        return 0

    def stored_program(self, slot: int) -> Image | bytes | None:
        return None

    def attach(self, source_map: SourceMap) -> None:
        """Name Python lines in the faults of the program that the brick holds."""

    def close(self) -> None:
        self._undo.close()
        self.set_running(False)

    def observe(self, address: int, observer: Callable[[], object]) -> None:
        self.cpu.observe(address, observer)
        self._undo.callback(self.cpu.unobserve, address, observer)

    def watch(self, addresses: Iterable[int], watcher: Callable[[int], object]) -> None:
        addresses = list(addresses)
        self.memory.watch(addresses, watcher)
        self._undo.callback(self.memory.unwatch, addresses, watcher)

    def watch_packets(self, watcher: Callable[[bytes], object]) -> None:
        """Call `watcher` with the body of each packet that the ROM begins to send."""
        self.listen(self.board.transceiver.packet_listeners, lambda packet: watcher(body_of(packet)))

    def listen(self, listeners: list[_Listener], listener: _Listener) -> None:
        listeners.append(listener)
        self._undo.callback(listeners.remove, listener)

    def set_running(self, is_running: bool) -> None:
        if is_running != self.is_running:
            self.is_running = is_running
            if is_running:
                self.hardware.fault, self.board.lcd.is_programs = None, True
            self.hardware.tell((Started if is_running else Ended)(self.hardware.now))

    def fail(self, error: ProgramError, mark: Mark | None, place: str) -> None:
        self.hardware.tell(Faulted(self.hardware.now, error.located(mark, place)))


class ImageMonitor(Monitor):
    """For an image that is itself the program. It runs whenever the brick is on."""

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self.listen(board.before_standby, lambda _: self.set_running(False))
        self.listen(board.after_standby, lambda: self.set_running(True))
        self.watch_packets(lambda body: self.hardware.tell(Sent(self.hardware.now, body)))
        self.set_running(True)

    @classmethod
    def of(cls, board: Board, _: FirmwareImage) -> Monitor:
        return cls(board)
