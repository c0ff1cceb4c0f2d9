"""The built-in exceptions, as robot programs have them."""


class BaseException:
    def __init__(self, *args: object) -> None:
        self.args = args

    def __str__(self) -> str:
        return str(self.args[0]) if len(self.args) == 1 else str(self.args) if self.args else ""

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(repr(each) for each in self.args)})"


# fmt: off
class SystemExit(BaseException): pass
class KeyboardInterrupt(BaseException): pass
class Exception(BaseException): pass
class StopIteration(Exception): pass
class AssertionError(Exception): pass
class ValueError(Exception): pass
class TypeError(Exception): pass
class RuntimeError(Exception): pass
class OSError(Exception): pass
class LookupError(Exception): pass
class ArithmeticError(Exception): pass
class NotImplementedError(RuntimeError): pass
class TimeoutError(OSError): pass
class ConnectionError(OSError): pass
class KeyError(LookupError): pass
class IndexError(LookupError): pass
class ZeroDivisionError(ArithmeticError): pass
class OverflowError(ArithmeticError): pass
# fmt: on
