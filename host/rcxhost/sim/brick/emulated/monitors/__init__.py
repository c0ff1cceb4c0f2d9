"""Monitors: they know one firmware from inside, and tell what its programs do. They change nothing."""
