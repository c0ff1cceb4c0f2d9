"""The games. `interface` says what one is, and `registry` lists them; each has a package of its own."""
