import textwrap

import pytest

from rcxhost.testing import Robot


@pytest.fixture
def start(tmp_path, target):
    def start(text, **options):
        path = tmp_path / "robot.py"
        path.write_text(f"import random\nfrom rcx import *\n{textwrap.dedent(text)}", encoding="utf-8")
        return Robot(path, target, **options)

    return start
