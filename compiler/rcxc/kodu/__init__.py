"""Kodu rules: parsed by lark, checked, and translated to Python for the ordinary front end.

parser.py makes a lark tree, checker.py makes the model of rules.py from it, and codegen.py writes that
as Python over `rcx.kodu`. This file is the package's interface, and loads them only to translate.
"""

from pathlib import Path, PurePath

from rcxc.capabilities import Capabilities
from rcxc.options import Tracing
from rcxc.translation import Defines, Translation

SUFFIX = ".kodu"

# The light readings, in percent, that stand for each thing on the floor. A gap lies between neighbours,
# and the plain white floor reads higher than all of them.
DEFAULT_READINGS = {"apple": (50, 51), "tree": (47, 48), "rock": (44, 45), "border": (0, 43)}


def is_kodu(path: PurePath) -> bool:
    return path.suffix.lower() == SUFFIX


def translate(
    path: Path, name: str, defines: Defines, capabilities: Capabilities, tracing: Tracing
) -> Translation:
    from rcxc.kodu.translation import translate_rules

    return translate_rules(path, name, defines, capabilities, tracing)


def reading_defines(thing: str, low: int, high: int) -> dict[str, int]:
    """The `Final`s that hold one thing's readings in every translated program."""
    return {f"{thing.upper()}_LOW": low, f"{thing.upper()}_HIGH": high}
