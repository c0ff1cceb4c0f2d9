"""The PC side: the infrared link, the control box, the simulator, the games and the command line."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def connect(port: str | None = None) -> Iterator[None]:
    """Within this `with`, calls of `rcx` act at once on a brick that has LEGO's firmware.

    `port` is any that the commands take. However the block is left, the motors stop.
    """
    # Late, since every command imports this package.
    from rcxhost.link.towers import open_tower
    from rcxhost.link.towers.ports import is_sim
    from rcxhost.platforms import DEFAULT
    from rcxhost.sim.desk import tower_facing
    from rcxhost.tether.connection import tethered

    tower = tower_facing(DEFAULT.firmware) if is_sim(port) else open_tower(port)
    with tower, tethered(tower):
        yield
