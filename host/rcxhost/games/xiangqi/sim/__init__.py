"""The floor and the bodies of board mode."""

from rcxhost.games.xiangqi.sim.hall import Hall, build_pieces

__all__ = ["Hall", "build_pieces"]
