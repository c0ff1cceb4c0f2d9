"""Reading Python source"""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import rcx
from bench._table import print_table
from rcxc.diagnostics import CompileError, Source
from rcxc.syntax import load_source, parse
from rcxc.syntax.limits import MAX_TOKENS
from rcxc.syntax.tables import make_tables

START_UP = """
import time, rcxc.diagnostics
began = time.process_time()
from rcxc.syntax.tables import load_tables
load_tables()
print(time.process_time() - began)
"""


def main() -> None:
    library = "".join(load_source(path).text for path in sorted(Path(rcx.__file__).parent.glob("*.py")))
    texts = {
        "the rcx library": library,
        "five times that": library * 5,
        "the densest file allowed": "a;" * (MAX_TOKENS // 2),
        "100,000 nested brackets (refused)": "(" * 100_000,
        "a sum of 20,000 terms (refused)": "1" + " + 1" * 20_000,
    }
    began = time.process_time()
    make_tables()
    rows = [("Make the tables, on the first run only", "", _milliseconds(time.process_time() - began))]
    loading = min(float(subprocess.check_output([sys.executable, "-c", START_UP])) for _ in range(3))
    rows.append(("Import the parser and load its tables", "", _milliseconds(loading)))
    parse(Source("warm.py", ""))
    for name, text in texts.items():
        began = time.process_time()
        with suppress(CompileError):
            parse(Source("bench.py", text))
        rows.append(
            (f"Parse {name}", str(len(text.splitlines())), _milliseconds(time.process_time() - began))
        )
    print_table(("Step", "Lines", "CPU ms"), rows)


def _milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.0f}"
