"""Images from Java test sources, linked method for method, for tests of the linker and the virtual brick."""

from rcxc.backends.lejos.javac import compile_sources
from rcxc.backends.lejos.linker.reachability import reachable
from rcxc.backends.lejos.linker.write import write_image


def link_classes(classes, main="Main", order="big"):
    [main_class] = [name for name in classes if name.endswith(f"/{main}")]
    return write_image(reachable(classes, main_class), main_class, order).image


def link_many(sources, main="Main", order="big"):
    """One image for each source, from one run of javac. A source may hold several classes, none public."""
    return [link_classes(classes, main, order) for classes in compile_sources(sources)]


def link_java(source, main="Main", order="big"):
    return link_many([source], main, order)[0]
