"""What `import math` gives a robot program.

On constants, each function is CPython's own and works on every target. At run time it is within 1e-5.
"""

from typing import Final

from rcx import _brick, _floats

pi: Final = 3.141592653589793
tau: Final = 2 * pi
e: Final = 2.718281828459045

_QUARTER: Final = 1.57079637050628662109375  # The single that is nearest to pi / 2.
_QUARTER_ERROR: Final = _QUARTER - pi / 2
_LARGEST_ANGLE: Final = 1e7
_SQRT3: Final = 1.7320508075688772


def sqrt(x: float, /) -> float:
    if _brick.is_constant(x):
        return float(_brick.on_pc("sqrt", x))
    if x < 0:
        raise ValueError("sqrt() of a negative number", "use abs(), or test it first")
    return _floats.square_root(float(x)) if x > 0 else 0.0


def isqrt(n: int, /) -> int:
    if _brick.is_constant(n):
        return int(_brick.on_pc("isqrt", n))
    if n < 0:
        raise ValueError("isqrt() of a negative number", "use abs(), or test it first")
    root = 0
    bit = _brick.largest_int() // 2 + 1
    while bit:
        if n - bit >= root:
            n = (n - bit - root) & _brick.largest_int()
            root = (root >> 1) | bit
        else:
            root >>= 1
        bit >>= 2
    return root


def hypot(x: float, y: float, /) -> float:
    if _brick.is_constant((x, y)):
        return float(_brick.on_pc("hypot", x, y))
    longer, shorter = max(abs(x), abs(y)), min(abs(x), abs(y))
    if longer == 0:
        return 0.0
    ratio = shorter / longer
    return longer * _floats.square_root(1 + ratio * ratio)


def sin(x: float, /) -> float:
    if _brick.is_constant(x):
        return float(_brick.on_pc("sin", x))
    sine = _sine(_angle(x), 0)
    return -sine if x < 0 else sine


def cos(x: float, /) -> float:
    if _brick.is_constant(x):
        return float(_brick.on_pc("cos", x))
    return _sine(_angle(x), 1)


def tan(x: float, /) -> float:
    if _brick.is_constant(x):
        return float(_brick.on_pc("tan", x))
    return sin(x) / cos(x)


def asin(x: float, /) -> float:
    if _brick.is_constant(x):
        return float(_brick.on_pc("asin", x))
    return atan2(x, _other_side(x))


def acos(x: float, /) -> float:
    if _brick.is_constant(x):
        return float(_brick.on_pc("acos", x))
    return atan2(_other_side(x), x)


def atan(x: float, /) -> float:
    if _brick.is_constant(x):
        return float(_brick.on_pc("atan", x))
    return _direction(float(x), 1.0)


def atan2(y: float, x: float, /) -> float:
    if _brick.is_constant((y, x)):
        return float(_brick.on_pc("atan2", y, x))
    return _direction(float(y), float(x))


def exp(x: float, /) -> float:
    if _brick.is_constant(x):
        return float(_brick.on_pc("exp", x))
    if x > _floats.LARGEST_EXPONENT:
        raise OverflowError("exp() is too large here", "keep its argument below 88")
    return _floats.exponential(float(x))


def log(x: float, base: float | None = None, /) -> float:
    if _brick.is_constant((x, base)):
        return float(_brick.on_pc("log", x) if base is None else _brick.on_pc("log", x, base))
    if base is not None:
        return log(x) / log(base)
    if x <= 0:
        raise ValueError("log() needs a number above 0", "test it first")
    return _floats.logarithm(float(x))


def log2(x: float, /) -> float:
    if _brick.is_constant(x):
        return float(_brick.on_pc("log2", x))
    return log(x, 2)


def log10(x: float, /) -> float:
    if _brick.is_constant(x):
        return float(_brick.on_pc("log10", x))
    return log(x, 10)


def pow(x: float, y: float, /) -> float:
    return float(float(x) ** y)


def floor(x: float, /) -> int:
    whole = int(x)
    return whole - 1 if _brick.is_float(x) and whole > x else whole


def ceil(x: float, /) -> int:
    whole = int(x)
    return whole + 1 if _brick.is_float(x) and whole < x else whole


def trunc(x: float, /) -> int:
    return int(x)


def fabs(x: float, /) -> float:
    return float(abs(x))


def copysign(x: float, y: float, /) -> float:
    if _brick.is_constant((x, y)):
        return float(_brick.on_pc("copysign", x, y))
    return -fabs(x) if _brick.sign_bit(y) else fabs(x)


def radians(x: float, /) -> float:
    if _brick.is_constant(x):
        return float(_brick.on_pc("radians", x))
    return x * (pi / 180)


def degrees(x: float, /) -> float:
    if _brick.is_constant(x):
        return float(_brick.on_pc("degrees", x))
    return x * (180 / pi)


def _other_side(x: float) -> float:
    if abs(x) > 1:
        raise ValueError("asin() and acos() take numbers from -1 to 1", "limit it with min() and max()")
    return sqrt((1.0 - x) * (1.0 + x))


def _angle(x: float) -> float:
    size = fabs(x)
    if size > _LARGEST_ANGLE:
        raise ValueError("this angle is too large for a float to tell", "take it modulo tau as it grows")
    return size


@_brick.shared
def _sine(x: float, quarters: int) -> float:
    """Of x, which is not negative, plus so many quarter turns."""
    rest = _floats.remainder(x, _QUARTER)
    turns = int((x - rest) / _QUARTER + 0.5)
    if rest > _QUARTER / 2:
        rest -= _QUARTER
        turns += 1
    rest += turns * _QUARTER_ERROR
    quarters = (quarters + turns) & 3
    z = rest * rest
    if quarters & 1:
        result = 1 + z * (-0.5 + z * (0.04166665 + z * (-0.00138873 + z * 0.00002443)))
    else:
        result = rest + rest * z * (-0.16666655 + z * (0.00833216 + z * -0.00019515))
    return -result if quarters & 2 else result


@_brick.shared
def _direction(y: float, x: float) -> float:
    is_steep = abs(y) > abs(x)
    ratio = 0.0 if y == 0 else abs(x / y if is_steep else y / x)
    angle = 0.0
    if ratio > 2 - _SQRT3:
        angle = pi / 6
        ratio = (ratio * _SQRT3 - 1) / (ratio + _SQRT3)
    z = ratio * ratio
    angle += ratio + ratio * z * (-0.33333157 + z * (0.19978 + z * -0.13078))
    if is_steep:
        angle = pi / 2 - angle
    if _brick.sign_bit(x):
        angle = pi - angle
    return -angle if _brick.sign_bit(y) else angle
