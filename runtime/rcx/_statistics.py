"""What `import statistics` gives a robot program. The results are floats."""

import math
from collections.abc import Iterable, Sequence

__all__ = ["fmean", "mean", "median", "pstdev", "pvariance", "stdev", "variance"]


def mean(data: Iterable[float], /) -> float:
    total, count = 0.0, 0
    for value in data:
        total += value
        count += 1
    return total / count


def median(data: Iterable[float], /) -> float:
    ordered = sorted(data)
    return (ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2


def variance(data: Sequence[float], /) -> float:
    return _squares(data) / (len(data) - 1)


def pvariance(data: Sequence[float], /) -> float:
    return _squares(data) / len(data)


def stdev(data: Sequence[float], /) -> float:
    return math.sqrt(variance(data))


def pstdev(data: Sequence[float], /) -> float:
    return math.sqrt(pvariance(data))


def _squares(data: Sequence[float]) -> float:
    centre = mean(data)
    return sum((value - centre) ** 2 for value in data)


fmean = mean
