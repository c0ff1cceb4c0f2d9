"""How firmware calls the ROM: the first argument in R6, the others on the stack, and the result in R6."""

from collections.abc import Callable
from inspect import signature
from typing import TypeVar

from rcxhost.sim.brick.emulated.board import Board
from rcxhost.sim.brick.emulated.devices.ports import Port
from rcxhost.sim.brick.emulated.rom.dispatchers import RAM_VECTORS
from rcxhost.sim.brick.h8.cpu import Cpu
from rcxhost.sim.brick.h8.instructions import STACK_POINTER

Method = TypeVar("Method", bound=Callable[..., int | None])

DIRECTION_COPIES = 0xFD80  # A direction register cannot be read, so the ROM keeps a byte for each port.
LINGER = 0x3F00
LONGEST_UNBROKEN = 2000  # States. A routine that takes longer lets interrupts in.
USUAL_STATES = 80


def routine(*addresses: int, states: int = USUAL_STATES) -> Callable[[Method], Method]:
    """Marks a driver's method as the code at an address. It returns R6, or None for a good status."""

    def mark(method: Method) -> Method:
        vars(method)["entries"] = [(address, states) for address in addresses]
        return method

    return mark


def arguments(cpu: Cpu, count: int) -> list[int]:
    """Those of the routine that has just been called."""
    stack = cpu.registers[STACK_POINTER]
    return [cpu.registers[6], *map(cpu.memory.word, range(stack + 2, stack + 2 * count, 2))]


def linger(cpu: Cpu) -> int:
    """Spend the states in R6, which interrupts preserve, and then return a good status."""
    states = min(cpu.registers[6], cpu.states_to_deadline)
    cpu.spend(states)
    cpu.registers[6] -= states
    return LINGER if cpu.registers[6] else cpu.pop()


class Driver:
    """A part of the ROM. Making one installs its routines."""

    def __init__(self, board: Board) -> None:
        self.board, self.cpu, self.memory, self.hardware = board, board.cpu, board.memory, board.hardware
        for name, method in vars(type(self)).items():
            for address, states in getattr(method, "entries", ()):
                self._install(address, states, getattr(self, name))

    def set_handler(self, vector: int, address: int) -> None:
        self.memory.set_word(RAM_VECTORS[vector], address)

    def set_bits(self, address: int, bits: int, is_set: bool = True) -> None:
        self.memory.set_byte(address, self.memory.byte(address) & ~bits | bits * is_set)

    def make_inputs(self, port: Port, pins: int) -> None:
        self._set_direction(port, pins, False)

    def drive(self, port: Port, pins: int, is_high: bool) -> None:
        port.set_data(port.data & ~pins | pins * is_high)
        self._set_direction(port, pins, True)

    def _set_direction(self, port: Port, pins: int, is_output: bool) -> None:
        ports = self.board.ports
        copy = DIRECTION_COPIES + 3 + (ports.four, ports.five, ports.six).index(port)
        self.set_bits(copy, pins, is_output)
        port.set_outputs(self.memory.byte(copy))

    def _install(self, address: int, states: int, method: Callable[..., int | None]) -> None:
        cpu, registers, count = self.cpu, self.cpu.registers, len(signature(method).parameters)

        def call() -> int:
            result = method(*arguments(cpu, count)) if count else method()
            if states > LONGEST_UNBROKEN:
                registers[6] = states
                return LINGER
            registers[6] = result or 0
            cpu.spend(states)
            return cpu.pop()

        cpu.replace(address, call)
