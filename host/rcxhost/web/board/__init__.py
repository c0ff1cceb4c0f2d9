"""The page of board mode."""

from rcxhost.web.board.site import BoardSite, Simulator

__all__ = ["BoardSite", "Simulator"]
