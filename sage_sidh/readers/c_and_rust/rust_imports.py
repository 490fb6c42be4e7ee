"""Whether a name in one Rust file can mean an item of another, going by ``use`` and file paths."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from sage_sidh.readers.source_syntax import field_of, parts_of, text_of

Module = tuple[str, ...]


def _imported(node: Any, module: Module = ()) -> Iterator[tuple[str, Module | None]]:
    """Yield each name of a ``use``, or ``*``, with its module. A renamed one has none."""
    if node.type == "use_as_clause":
        yield text_of(field_of(node, "alias")), None
    elif node.type == "use_list":
        for part in parts_of(node):
            yield from _imported(part, module)
    else:
        path = module + tuple(re.findall(r"\w+|\*", text_of(node).partition("{")[0]))
        if node.type == "scoped_use_list":
            yield from _imported(field_of(node, "list"), path)
        else:
            yield path[-1], path[:-1]


def _may_be(module: Module, file: str) -> bool:
    parts = {part.replace("-", "_") for part in Path(file).resolve().with_suffix("").parts}
    is_crate = len(module) == 1 and Path(file).stem == "lib"
    return is_crate or parts | {"crate", "self", "super"} >= set(module)


class Imports:
    """What each of some files imports."""

    def __init__(self, files: Iterable[str]) -> None:
        #: By file and name, the modules that it may come from.
        self.modules: dict[str, dict[str, list[Module]]] = {file: {} for file in files}
        #: Each file and name that stands for something that is not read.
        self.hidden: set[tuple[str, str]] = set()

    def note(self, file: str, declaration: Any) -> None:
        """Take in a ``use``."""
        for name, module in _imported(field_of(declaration, "argument")):
            if module is None:
                self.hidden.add((file, name))
            else:
                self.modules[file].setdefault(name, []).append(module)

    def origins(self, here: str, name: str) -> list[Module]:
        """Return the modules that a file may have a name from."""
        return self.modules[here].get(name) or self.modules[here].get("*", [])

    def leads_to(self, here: str, name: str, file: str) -> bool:
        """Return whether imports, and other files' re-exports, may take a name to ``file``."""
        reached = [here]
        for step in reached:
            modules = [] if (step, name) in self.hidden else self.origins(step, name)
            reached += [
                other
                for other in self.modules
                if other not in reached and any(_may_be(module, other) for module in modules)
            ]
        return file in reached
