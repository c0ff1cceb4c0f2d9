"""LEGO's RCX 2.0 firmware: its bytecode, its scheduler and its commands."""
