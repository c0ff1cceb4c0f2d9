"""A game on virtual bricks: the table, its faults, and a referee for matches that nobody watches."""
