"""The partial evaluator: it computes what is known at build time, and emits IR for the rest."""
