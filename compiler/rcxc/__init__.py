"""The compiler: a subset of Python in, images for the RCX out. `rcxc.build` is the way in."""
