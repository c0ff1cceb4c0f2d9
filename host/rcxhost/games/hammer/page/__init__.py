"""The hammer game's pages: the display, the operator's view and the controller for phones."""
