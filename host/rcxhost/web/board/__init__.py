"""The page of board mode."""

from rcxhost.web.board.site import BoardSite

__all__ = ["BoardSite"]
