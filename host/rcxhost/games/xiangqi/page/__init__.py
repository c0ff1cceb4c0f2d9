"""The page of board mode."""

from rcxhost.games.xiangqi.page.site import BoardSite

__all__ = ["BoardSite"]
