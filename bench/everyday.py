"""Everyday Python, against the same program with only numbers, tuples and lists of a fixed length"""

from pathlib import Path

from bench._table import print_table
from bench.kernels_vs_nqc import measure
from rcxc.build import build

PAIRS = Path(__file__).with_name("pairs")


def compare(name: str) -> tuple[float, float]:
    """The ratios of bytecodes executed and of bytes, on `direct`."""
    everyday, plain = (measure(build(PAIRS / form / f"{name}.py")) for form in ("everyday", "plain"))
    assert everyday.printed == plain.printed != [], f"the two forms of {name} must print the same"
    return everyday.bytecodes / plain.bytecodes, everyday.size / plain.size


def main() -> None:
    names = sorted(path.stem for path in (PAIRS / "plain").glob("*.py"))
    rows = ([name, *(f"{ratio:.2f}" for ratio in compare(name))] for name in names)
    print_table(["Program", "Bytecodes", "Bytes"], rows)
