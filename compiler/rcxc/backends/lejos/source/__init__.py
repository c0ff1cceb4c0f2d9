"""From the IR to Java that a person can read."""
