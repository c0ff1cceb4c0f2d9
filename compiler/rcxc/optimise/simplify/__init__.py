"""Constant folding and algebraic simplification of single nodes, which passes apply to what they build."""
