"""What `import sys` gives a robot program."""

from rcx._builtins import exit

__all__ = ["exit"]
