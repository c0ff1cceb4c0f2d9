"""What the operators and built-ins do with floats, beyond the four operations that a brick has."""

from typing import Final

from rcx import _brick

# The compiler rounds what the API gets for a `float` parameter, and leaves a `Real` as it is.
Real = float

ALL_WHOLE: Final = 2.0**23  # From here on, a single has no fraction.
LARGEST_EXPONENT: Final = 88.72283
_SMALLEST_EXPONENT: Final = -104.0
_LN2_HIGH: Final = 0.693359375  # With so few bits, its multiples are exact.
_LN2_LOW: Final = -2.12194440e-4
_SQRT2: Final = 1.41421356
_LEAP: Final = 256.0
_LONGEST_PRODUCT: Final = 64


def _round(x: float) -> int:
    return int(nearest(x))


def nearest(x: float) -> float:
    """Adding a number that leaves no room for a fraction rounds as Python does, with halves to even."""
    return (
        x if abs(x) >= ALL_WHOLE else (x + ALL_WHOLE) - ALL_WHOLE if x >= 0 else (x - ALL_WHOLE) + ALL_WHOLE
    )


def _round_float(x: float, digits: int) -> float:
    scale = 10.0**digits
    return x if abs(x) >= ALL_WHOLE / scale else nearest(x * scale) / scale


def _round_whole(number: int, digits: int) -> int:
    if digits >= 0:
        return number
    unit: int = 10**-digits
    quotient, rest = divmod(number, unit)
    return (quotient + (rest + (quotient & 1) > unit // 2)) * unit


@_brick.shared
def remainder(x: float, size: float) -> float:
    """Of two numbers that are not negative. It is long division, in which each step is exact."""
    part = size
    while part <= x - part:
        part += part
    while x >= size:
        if x >= part:
            x -= part
        part *= 0.5
    return x


def _modulo(x: float, y: float) -> float:
    rest = remainder(abs(x), abs(y))
    if rest == 0:
        return 0.0 * y
    if x < 0:
        rest = -rest
    return rest + y if (x < 0) != (y < 0) else rest


def _floor_divide(x: float, y: float) -> float:
    rest = remainder(abs(x), abs(y))
    quotient = nearest((abs(x) - rest) / abs(y))
    return quotient if (x < 0) == (y < 0) else -quotient - (rest != 0)


@_brick.shared
def exponential(x: float) -> float:
    """For x up to `LARGEST_EXPONENT`."""
    if x < _SMALLEST_EXPONENT:
        return 0.0
    twos = int(x * 1.44269504 + (0.5 if x > 0 else -0.5))
    r = x - twos * _LN2_HIGH - twos * _LN2_LOW
    result = 1 + r * (1 + r * (0.5 + r * (0.16666505 + r * (0.04187564 + r * 0.00836915))))
    factor = 2.0 if twos > 0 else 0.5
    for _ in range(abs(twos)):
        result *= factor
    return result


@_brick.shared
def logarithm(x: float) -> float:
    """For x above 0."""
    twos = 0
    while x >= _LEAP:
        x *= 1 / _LEAP
        twos += 8
    while x < 1 / _SQRT2:
        x *= 16.0
        twos -= 4
    while x > _SQRT2:
        x *= 0.5
        twos += 1
    s = (x - 1) / (x + 1)
    z = s * s
    return s * (2 + z * (0.66666657 + z * (0.39997 + z * 0.29871))) + twos * _LN2_LOW + twos * _LN2_HIGH


@_brick.shared
def square_root(x: float) -> float:
    """For x above 0. Three of Newton's steps are enough between 1 and 4."""
    scale = 1.0
    while x >= _LEAP:
        x *= 1 / _LEAP
        scale *= 16.0
    while x < 1:
        x *= 16.0
        scale *= 0.25
    while x >= 4:
        x *= 0.25
        scale += scale
    root = 0.6863 + 0.3431 * x
    for _ in range(3):
        root = 0.5 * (root + x / root)
    return root * scale


def _power(base: float, exponent: float) -> float:
    if base == 0:
        if exponent < 0:
            raise ZeroDivisionError("0 has no negative powers", "test the base first")
        return 0.0 if exponent > 0 else 1.0
    is_whole = exponent == (round(exponent) if _brick.is_constant(exponent) else nearest(exponent))
    if base < 0 and not is_whole:
        raise ValueError("this power of a negative number is complex", "use abs()")
    if _brick.is_constant(exponent) and exponent == 0.5:
        return square_root(base)
    if is_whole and abs(exponent) <= _LONGEST_PRODUCT:
        result = 1.0
        for _ in range(int(abs(exponent))):
            result = result * base if exponent > 0 else result / base
        return result
    scaled = exponent * logarithm(abs(base))
    if scaled > LARGEST_EXPONENT:
        raise OverflowError("this power is too large", "use smaller numbers")
    size = exponential(scaled)
    return -size if base < 0 and remainder(abs(exponent), 2.0) == 1 else size


def _show(x: float) -> None:
    if _brick.is_constant(x):
        _show_rounded(x)
    else:
        _show_shared(x)


@_brick.shared
def _show_shared(x: float) -> None:
    _show_rounded(x)


def _show_rounded(x: float) -> None:
    """With as many decimals as four digits leave."""
    size = -x if _brick.sign_bit(x) else x
    if size < 9.9995:
        _brick.show(3, _digits(x, size * 1000))
    elif size < 99.995:
        _brick.show(2, _digits(x, size * 100))
    elif size < 999.95:
        _brick.show(1, _digits(x, size * 10))
    else:
        _brick.show(0, _digits(x, min(size, 9999.0)))


def _digits(x: float, scaled: float) -> int:
    whole = int(scaled + 0.5) & 0x3FFF
    return -whole if _brick.sign_bit(x) else whole
