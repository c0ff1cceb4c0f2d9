"""Orders out and exact counts back, for up to eight robots. No I/O and no clock: see docs/protocols.md."""
