"""What the browser shows: the game, its high scores, and a lone program in the arena."""
