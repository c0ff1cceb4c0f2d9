"""The LEGO DACTA 70909 control box (Interface B), which lights the targets and feels their hits."""

from rcxhost.dacta.driver import BackgroundBox, ControlBox
from rcxhost.dacta.frames import Reading
from rcxhost.dacta.session import Change, Event

__all__ = ["BackgroundBox", "Change", "ControlBox", "Event", "Reading"]
