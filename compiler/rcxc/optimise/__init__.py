"""The optimiser, for every target. `pipeline` lists its passes in order."""
