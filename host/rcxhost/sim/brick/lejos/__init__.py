"""leJOS 2.1 and 3.0. It knows only an image's bytes and shares no code with the linker, so it can test it."""
