"""TOML files as people save them, read into checked tables, with errors that point at a line."""
