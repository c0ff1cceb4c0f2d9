"""Transformations: one file for each pass that `pipeline` names."""
