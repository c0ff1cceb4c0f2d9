"""CPython says what a program must print, and at which lines a value leaves a brick's integers.

Floats are rounded to single precision after each operation.
"""

import ast
import builtins
import math
import operator
import re
import struct
import sys
import traceback
import warnings
from functools import lru_cache
from types import ModuleType
from typing import NamedTuple

from tests.differential.case import MAIN
from tests.differential.stand_in import Scheduler, make_rcx

MAX_TICKS = 1500
MAX_PRINTS = 120
MAX_BITS = 200
FAULTS = (ArithmeticError, IndexError, AssertionError)  # Nothing on a brick catches them.
MISTAKES = (NameError, AttributeError, TypeError, SyntaxError, ImportError, RecursionError)
_FILE = "<robot>"


class NoAnswerError(BaseException):
    """The program runs for too long, or its numbers grow without end."""


class Overflow(NamedTuple):
    line: int
    lines_printed: int
    bits: int  # That the value needs.


class Answer(NamedTuple):
    output: list
    fault_line: int | None = None  # Where an exception ends it.
    overflows: frozenset = frozenset()

    def stops(self, bits):
        """Each line at which a brick may stop, with what it has printed by then."""
        early = {(each.line, each.lines_printed) for each in self.overflows if each.bits > bits}
        return early | {(self.fault_line, len(self.output))}

    def allows(self, actual, bits):
        count = len(actual.output)
        return actual.output == self.output[:count] and (actual.fault_line, count) in self.stops(bits)


def answer(case):
    """None if the program has none."""
    oracle, line = Oracle(case.modules, case.sensors), None
    try:
        oracle.execute(case.modules[MAIN])
    except (NoAnswerError, *MISTAKES):
        return None
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = [frame.lineno for frame in frames if frame.filename == _FILE][-1]
    return Answer(oracle.output, line, frozenset(oracle.overflows))


def may_compile(expression):
    """False for arithmetic on literals that is sure to fail: that is refused even where it never runs."""
    if re.search(r"[^\W\d]", re.sub(r"True|False|min|max|abs", "", expression)):
        return True
    try:
        return bits_of(eval(expression)) <= 16
    except (ValueError, *FAULTS):
        return False


def bits_of(number):
    return (~int(number) if number < 0 else number).bit_length() + 1


class Oracle:
    """Runs the main module, all at once or a piece at a time."""

    def __init__(self, modules, sensors):
        self.output, self.overflows = [], set()
        self._sources = modules
        self._ticks = 0
        self._scheduler = Scheduler()
        self._modules = {"rcx": make_rcx(sensors, self._scheduler, self._tick)}
        own = {"print": self._print, "sum": self._sum, "__import__": self._import}
        hooks = {"__tick": self._tick, "__fit": self._fit, "__operand": self._operand}
        self._builtins = vars(builtins) | own | hooks
        self._main = {"__name__": "__main__", "__builtins__": self._builtins}

    def execute(self, text):
        try:
            exec(_checked_code(text), self._main)
            self._scheduler.finish()
        finally:
            self._scheduler.abandon()

    def _import(self, name, *arguments):
        if name in self._sources and name not in self._modules:
            module = self._modules[name] = ModuleType(name)
            module.__builtins__ = self._builtins
            exec(_checked_code(self._sources[name]), vars(module))
        return self._modules.get(name) or __import__(name, *arguments)

    def _print(self, *values, sep=" "):
        if len(values) == 1 and isinstance(values[0], int):
            values = (int(values[0]),)
        self.output.append(sep.join(str(float(f"{v:.7g}") if isinstance(v, float) else v) for v in values))
        if len(self.output) > MAX_PRINTS:
            raise NoAnswerError

    def _tick(self):
        self._ticks += 1
        if self._ticks > MAX_TICKS:
            raise NoAnswerError
        self._scheduler.switch()

    def _fit(self, value):
        if isinstance(value, float):
            return _single(value)
        for part in value if isinstance(value, tuple) else (value,):
            if isinstance(part, int) and (bits := bits_of(part)) > 16:
                if bits > MAX_BITS:
                    raise NoAnswerError
                frame = sys._getframe()
                while frame.f_code.co_filename != _FILE:
                    frame = frame.f_back
                self.overflows.add(Overflow(frame.f_lineno, len(self.output), bits))
        return value

    def _sum(self, values, total=0):
        for value in values:
            total = self._fit(total + value)
        return total

    def _operand(self, value):
        return _Operand(value, self._fit) if isinstance(value, int | float) else value


def _single(value):
    [rounded] = struct.unpack("f", struct.pack("f", value))
    if not math.isfinite(rounded):
        raise OverflowError
    return rounded


class _Operand:
    """The right side of `x += y` and its like: it checks the result, and keeps the order of evaluation."""

    def __init__(self, value, fit):
        self.value, self.fit = value, fit


def _reflected(compute):
    return lambda self, left: self.fit(compute(left, self.value))


for _name in (
    "add",
    "sub",
    "mul",
    "truediv",
    "floordiv",
    "mod",
    "and",
    "or",
    "xor",
    "lshift",
    "rshift",
    "pow",
):
    setattr(_Operand, f"__r{_name}__", _reflected(getattr(operator, f"__{_name}__")))


class _AddChecks(ast.NodeTransformer):
    def _call(self, name, place, *arguments):
        # By way of `__builtins__`, since a class would mangle the name.
        table = ast.copy_location(ast.Name("__builtins__", ast.Load()), place)
        key = ast.copy_location(ast.Constant(name), place)
        function = ast.copy_location(ast.Subscript(table, key, ast.Load()), place)
        return ast.copy_location(ast.Call(function, list(arguments), []), place)

    def _checked(self, node):
        return self._call("__fit", node, self.generic_visit(node))

    def _ticking(self, node):
        self.generic_visit(node)
        node.body.insert(0, ast.copy_location(ast.Expr(self._call("__tick", node)), node))
        return node

    def visit_AugAssign(self, node):
        self.generic_visit(node)
        node.value = self._call("__operand", node, node.value)
        return node

    def visit_MatchValue(self, node):
        return node

    def visit_Constant(self, node):
        return self._checked(node) if isinstance(node.value, float) else node

    visit_BinOp = visit_UnaryOp = visit_Call = _checked
    visit_While = visit_For = _ticking


@lru_cache(maxsize=256)
def _checked_code(text):
    with warnings.catch_warnings(action="ignore"):
        return compile(_AddChecks().visit(ast.parse(text)), _FILE, "exec")
