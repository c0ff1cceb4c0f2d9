"""What a translation is given, and never changes."""

import ast
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Self

from rcxc.capabilities import Capabilities
from rcxc.diagnostics import Source, Span
from rcxc.frontend.analysis.modules import File, Origin
from rcxc.options import Tracing


class Inputs(NamedTuple):
    """The program's files, and facts about all of them together."""

    files: Mapping[str, File]
    folder: Path
    defines: Mapping[ast.AST, int | float | str]  # By the assignment that each replaces.
    capabilities: Capabilities
    tracing: Tracing
    library_sources: list[Source]
    mentioned_attributes: set[str]  # Outside the API itself.
    assigned_attributes: set[str]
    changed_attributes: set[str]  # Assigned through a name other than `self`.
    changed_class_attributes: set[str]  # Those of them that are assigned through a class.

    @classmethod
    def of(
        cls,
        files: Mapping[str, File],
        folder: Path,
        defines: Mapping[ast.AST, int | float | str],
        capabilities: Capabilities,
        tracing: Tracing = Tracing.NONE,
    ) -> Self:
        every = files.values()
        changed = {pair for file in every for pair in file.facts.changed_attributes}
        classes = {"cls", *(node.name for file in every for node in file.facts.changed_fields)}
        return cls(
            files,
            folder,
            defines,
            capabilities,
            tracing,
            [file.source for file in every if file.origin is not Origin.USER],
            {name for file in every if file.origin is not Origin.CORE for name in file.facts.attributes},
            {name for file in every for name in file.facts.assigned_attributes},
            {name for _, name in changed},
            {name for owner, name in changed if owner in classes},
        )


class Strategy(NamedTuple):
    """Choices that cannot be made locally. The defaults give the best code; the others accept more."""

    tag_objects: bool = False  # Variables that hold objects get a tag, so they can switch at run time.
    inline_setup: bool = False  # Calls that run once are inlined, so constants survive them.
    keep_large: bool = False  # A variable in a branch or a loop may hold a large constant, such as a time.
    widened: frozenset[Span] = frozenset()  # Variables that are plain ints from their first line on.
