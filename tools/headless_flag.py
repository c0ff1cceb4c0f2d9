"""For `make demo`: print `--headless` unless someone can see the page and can stop the server."""

import os
import sys

has_display = sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
if not (has_display and sys.stdin.isatty() and sys.stderr.isatty()):
    print("--headless")
