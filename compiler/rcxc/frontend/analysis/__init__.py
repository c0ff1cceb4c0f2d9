"""What can be read from the text alone: modules, scopes, and what lies outside the subset."""
