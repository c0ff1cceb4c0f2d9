"""From class files to a leJOS image, with only what `main` can reach."""
