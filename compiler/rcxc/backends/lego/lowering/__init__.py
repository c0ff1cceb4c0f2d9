"""Instruction selection: from the IR to instructions over any number of registers."""
