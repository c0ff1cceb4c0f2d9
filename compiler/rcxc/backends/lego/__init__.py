"""LEGO's own firmware: its facts, and the planning that the `direct` and `nqc` back ends share.

The simulator and the link import `opcodes`, `limits` and `image`, so this file imports nothing.
"""
