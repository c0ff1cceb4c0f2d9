"""Makes a whole game of a subclass of `Rules`: its roster, its link, its pages and its simulator."""
