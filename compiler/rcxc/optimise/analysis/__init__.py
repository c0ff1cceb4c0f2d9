"""Analyses: what the passes need to know about a program."""
