"""Evaluation at build time, which leaves behind as IR whatever must wait for the brick."""
