"""`make bench`: print every figure that docs/figures.md quotes. Name some parts to run only those."""

import sys
from importlib import import_module
from pathlib import Path

PARTS = sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py"))

for part in sys.argv[1:] or PARTS:
    if part not in PARTS:
        sys.exit(f"error: there is no benchmark '{part}'\nhint: choose from {', '.join(PARTS)}")
    module = import_module(f"bench.{part}")
    print(f"\n## {(module.__doc__ or part).splitlines()[0]}\n", flush=True)
    module.main()
