import importlib
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from rcxhost.cli import play, rcxpy
from rcxhost.games import registry

RACE = Path(__file__).parents[3] / "examples/race"


@pytest.fixture
def install(tmp_path):
    """Offers games as pip would: `install(folder, name="module:GAME")`. Gives a function that runs rcxpy."""

    def refresh():
        registry.installed.cache_clear()
        importlib.reload(play)

    def install(folder, **points):
        info = tmp_path / "site" / "plug-1.dist-info"
        info.mkdir(parents=True, exist_ok=True)
        (info / "METADATA").write_text("Name: plug\nVersion: 1\n")
        (info / "entry_points.txt").write_text(
            "[rcxpy.games]\n" + "".join(f"{k} = {v}\n" for k, v in points.items())
        )
        modules.extend(point.partition(":")[0] for point in points.values())
        for each in (info.parent, folder):
            patch.syspath_prepend(each)
        refresh()
        return lambda *arguments: CliRunner().invoke(rcxpy, list(map(str, arguments)), catch_exceptions=False)

    modules = []
    with pytest.MonkeyPatch.context() as patch:
        yield install
    for name in [name for name in sys.modules if name.partition(".")[0] in modules]:
        del sys.modules[name]
    refresh()


@pytest.fixture
def with_race(install):
    return install(RACE, race="rcxpy_race:GAME")
