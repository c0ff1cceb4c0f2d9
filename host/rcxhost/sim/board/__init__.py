"""The floor and the bodies of board mode."""

from rcxhost.sim.board.hall import Hall, build_pieces

__all__ = ["Hall", "build_pieces"]
