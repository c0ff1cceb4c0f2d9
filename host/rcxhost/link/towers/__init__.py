"""Infrared towers: serial, USB through libusb or the Linux driver, and TCP."""

from rcxhost.link.towers.discovery import Chooser, open_tower
from rcxhost.link.towers.tower import Tower, TowerKind

__all__ = ["Chooser", "Tower", "TowerKind", "open_tower"]
