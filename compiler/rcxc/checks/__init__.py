"""Checks on the IR as the front end made it, so that no verdict depends on the optimiser."""
