"""From a file to Python's standard syntax tree, without running any of it.

reading.py decodes the file, tokens.py splits it, and parser.py runs the tables that lark makes from
python.lark, calling nodes/ to build the tree. mistakes.py explains what the grammar rejects.
"""

from rcxc.syntax.parser import parse
from rcxc.syntax.reading import load_source

__all__ = ["load_source", "parse"]
