"""CPython says what a program must print. A program in which any value leaves 16 bits has no answer."""

import ast
import builtins
import operator
import re
import traceback
import warnings
from functools import lru_cache
from types import ModuleType
from typing import NamedTuple

from tests.differential.case import MAIN
from tests.differential.stand_in import Scheduler, make_rcx

MAX_TICKS = 1500
MAX_PRINTS = 120
FAULTS = (ZeroDivisionError, IndexError, AssertionError)
_FILE = "<robot>"


class NoAnswerError(Exception):
    """The program is outside the promise, or too long."""


class Answer(NamedTuple):
    printed: list
    fault_line: int | None = None  # Where it meets a zero divisor, a bad index or a failed assertion.


def answer(case):
    """None if the program has none."""
    oracle = Oracle(case.modules, case.sensors)
    try:
        oracle.execute(case.modules[MAIN])
    except FAULTS as error:
        frames = traceback.extract_tb(error.__traceback__)
        return Answer(oracle.printed, [frame.lineno for frame in frames if frame.filename == _FILE][-1])
    except (NoAnswerError, NameError, AttributeError, TypeError, ValueError, SyntaxError, ImportError):
        return None
    return Answer(oracle.printed)


def may_compile(expression):
    """False for arithmetic on literals that is sure to fail: that is refused even where it never runs."""
    if re.search(r"[^\W\d]", re.sub(r"True|False|min|max|abs", "", expression)):
        return True
    try:
        _fit(eval(expression))
    except (NoAnswerError, ValueError, *FAULTS):
        return False
    return True


class Oracle:
    """Runs the main module, all at once or a piece at a time."""

    def __init__(self, modules, sensors):
        self.printed = []
        self._sources = modules
        self._ticks = 0
        self._scheduler = Scheduler()
        self._modules = {"rcx": make_rcx(sensors, self._scheduler, self._tick)}
        own = {"print": self._print, "sum": _sum, "__import__": self._import}
        self._builtins = vars(builtins) | own | {"__tick": self._tick, "__fit": _fit, "__operand": _operand}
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

    def _print(self, value):
        self.printed.append(_fit(operator.index(value) + 0))
        if len(self.printed) > MAX_PRINTS:
            raise NoAnswerError

    def _tick(self):
        self._ticks += 1
        if self._ticks > MAX_TICKS:
            raise NoAnswerError
        self._scheduler.switch()


def _fit(value):
    for part in value if isinstance(value, tuple) else (value,):
        if isinstance(part, int) and not -32768 <= part <= 32767:
            raise NoAnswerError
    return value


def _sum(values, total=0):
    for value in values:
        total = _fit(total + value)
    return total


class _Operand:
    """The right side of `x += y` and its like: it checks the result, and keeps the order of evaluation."""

    def __init__(self, value):
        self.value = value


def _reflected(compute):
    return lambda self, left: _fit(compute(left, self.value))


for _name in ("add", "sub", "mul", "floordiv", "mod", "and", "or", "xor", "lshift", "rshift", "pow"):
    setattr(_Operand, f"__r{_name}__", _reflected(getattr(operator, f"__{_name}__")))


def _operand(value):
    return _Operand(value) if isinstance(value, int) else value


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

    visit_BinOp = visit_UnaryOp = visit_Call = _checked
    visit_While = visit_For = _ticking


@lru_cache(maxsize=256)
def _checked_code(text):
    with warnings.catch_warnings(action="ignore"):
        return compile(_AddChecks().visit(ast.parse(text)), _FILE, "exec")
