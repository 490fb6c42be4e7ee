"""
Which symbols of a C file could have another value in another build.

A compiler shows one build, and no number of trials would find ``#if LEVEL == 7``. So we call a
condition *open* if it tests a name that neither the files nor the build under examination have
settled. An include guard is not open. A symbol is in doubt if anything that it is made of stands
under an open condition, in any branch: a part of its own declaration, or of the macros, types and
constants that this names, and so on.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from sage_sidh.verify.check.c_text import Piece, names_in, pieces_of
from sage_sidh.verify.check.stored import FileLine, Unreadable

_DEFINITION = re.compile(r"([\w$]*)(\([^)]*\))?(.*)", re.DOTALL)
#: Macros that only decorate a declaration, as our own ``_UNUSED`` does.
DECORATION = re.compile(
    r"(?:\s|static\b|const\b|\[\[maybe_unused\]\]|__declspec\(align\(\d+\)\)"
    r"|__attribute__\s*\(\(\s*_*(?:unused|used|aligned)_*(?:\(\d+\))?\s*\)\))*"
)
_HEADER_NAME = re.compile(r"_(H|INCLUDED|GUARD)_*$", re.IGNORECASE)
#: The two halves of the wrapper for C++, and the end of a function.
_NO_CODE = re.compile(r'extern\s*""\s*\{|[\s}]*')
_DECLARED = re.compile(r"([\w$]+)\s*(?:[;,=\[)}]|__attribute__)")
#: Other names that start with two underscores belong to one compiler or target.
_PORTABLE = re.compile(
    r"__(attribute__|extension__|typeof__|unused__|aligned__|declspec|int128|u?int128_t|VA_ARGS__)"
)


class Inclusion(NamedTuple):
    """A file as the compiler went through it. Its text is empty if it is the compiler's own."""

    file: str
    path: Path
    text: str
    #: The lines of the ``#define`` and ``#undef`` that were obeyed, and of each ``#include``.
    definitions: set[int]
    includes: dict[int, "Inclusion"]


class Definition(NamedTuple):
    """A ``#define`` that the compiler obeyed. An ``#undef`` has no body."""

    place: FileLine
    body: str | None
    has_parameters: bool


class _Branch(NamedTuple):
    place: FileLine
    #: The open condition that decides whether it is compiled, if there is one.
    doubt: FileLine | None
    is_guard: bool = False


@dataclass
class _Part:
    """A statement or a macro's definition: what it names, and an open condition on any of it."""

    names: set[str] = field(default_factory=set)
    doubt: FileLine | None = None
    pastes: bool = False
    is_decoration: bool = False
    pieces: list[tuple[str, Piece]] = field(default_factory=list)


def _is_guard(pieces: list[Piece], k: int) -> bool:
    """
    Return whether piece `k` opens an include guard. It defines the name that it tests and uses it
    no further. Either that name is a header's, or the guard surrounds the whole file.
    """
    test = re.sub(r"[\s()]", "", f"{pieces[k].directive}{pieces[k].text}")
    name = re.sub("^ifndef|^if!defined", "", test)
    following = [(piece.directive, piece.text.split()) for piece in pieces[k + 1 : k + 2]]
    if following not in ([("define", [name])], [("define", [name, "1"])]):
        return False
    depth = 1
    for end, piece in enumerate(pieces[k + 2 :], k + 2):
        directive = piece.directive or ""
        depth += directive.startswith("if") - (directive == "endif")
        if name in piece.names or (depth == 1 and directive.startswith("el")):
            return False
        if depth == 0:
            return bool(_HEADER_NAME.search(name)) or (k, end) == (0, len(pieces) - 1)
    return False


class Conditions:
    """
    Follows the compiler through a unit. ``settled`` are the macros that the build decides, and
    ``unsure`` any other names that a symbol may not depend on.
    """

    def __init__(self, root: Inclusion, settled: Collection[str], unsure: Collection[str]) -> None:
        self._unsure = unsure
        #: What the compiler obeyed, by the macro's name.
        self.definitions: dict[str, list[Definition]] = defaultdict(list)
        #: Every name that is a macro in this build, or under an open condition.
        self.macros: dict[str, FileLine] = {}
        self.paths: set[Path] = set()
        self._names: set[str] = set()
        #: Whether there may be other names: pasted ones, or those of a file that was not included.
        self._is_incomplete = False
        self._settled = set(settled)
        self._branches: list[_Branch] = []
        self._statements: list[_Part] = []
        #: The branches in which the last statement began, until it has ended.
        self._began: list[_Branch] | None = None
        #: The macros, types and constants that may give a name its meaning.
        self._parts: dict[str, list[_Part]] = defaultdict(list)
        self._follow(root)
        self._index_statements()
        # A decoration is harmless only if its name is never anything else.
        for parts in self._parts.values():
            is_decoration = all(part.is_decoration for part in parts)
            for part in parts:
                part.is_decoration = is_decoration

    def may_use(self, macro: str) -> bool:
        """Return whether the files could depend on a macro of the build."""
        return macro in self._names or self._is_incomplete

    @property
    def _doubt(self) -> FileLine | None:
        return next((branch.doubt for branch in self._branches if branch.doubt), None)

    def _follow(self, inclusion: Inclusion) -> None:
        self.paths.add(inclusion.path)
        if trigraph := re.search(r"\?\?[=/]", inclusion.text):
            line = inclusion.text.count("\n", 0, trigraph.start()) + 1
            raise Unreadable(FileLine(inclusion.file, line), "compilers differ on trigraphs")
        pieces = pieces_of(inclusion.text)
        depth = len(self._branches)
        unseen = inclusion.definitions | inclusion.includes.keys()
        for k, piece in enumerate(pieces):
            place, directive = FileLine(inclusion.file, piece.line), piece.directive
            self._names |= piece.names
            if piece.names & {"pop_macro", "_Pragma"} or re.fullmatch(r"line|\d+", directive or ""):
                raise Unreadable(place, "#line, _Pragma and pop_macro are not followed")
            if directive is None:
                self._code(inclusion.file, piece)
                continue
            obeyed = unseen.intersection(range(piece.line, piece.last_line + 1))
            unseen -= obeyed
            if directive.startswith("if"):
                if self._began is None and _is_guard(pieces, k):
                    self._branches.append(_Branch(place, doubt=None, is_guard=True))
                else:
                    self._open(piece, place, doubt=None)
            elif directive.startswith("el") or directive == "endif":
                if len(self._branches) == depth:
                    raise Unreadable(place, f"#{directive} has no #if")
                earlier = self._branches.pop()
                if directive != "endif":
                    self._open(piece, place, earlier.doubt)
            elif directive in ("define", "undef"):
                self._define(piece, place, is_obeyed=bool(obeyed))
            elif directive in ("include", "include_next", "import", "embed"):
                self._include(piece, place, inclusion.includes.get(min(obeyed, default=0)))
        if unseen or len(self._branches) != depth:
            place = FileLine(inclusion.file, min(unseen, default=1))
            raise Unreadable(place, "the compiler sees a directive where we do not")

    def _include(self, piece: Piece, place: FileLine, inclusion: Inclusion | None) -> None:
        if piece.directive == "embed":
            raise Unreadable(place, "#embed is not followed")
        is_system_header = piece.text.startswith("<") and self._began is None
        if self._doubt and not is_system_header:
            raise Unreadable(place, f"a file is included {_depending(self._doubt)}")
        if inclusion:
            self._follow(inclusion)
        elif not is_system_header and not all(branch.is_guard for branch in self._branches):
            self._is_incomplete = True

    def _open(self, piece: Piece, place: FileLine, doubt: FileLine | None) -> None:
        """Begin a branch. ``doubt`` is an open condition of an earlier branch."""
        if not self._are_settled(piece.names - {"defined"}):
            doubt = doubt or place
        self._branches.append(_Branch(place, doubt))

    def _are_settled(self, names: Iterable[str]) -> bool:
        reached, parts = self._reach(names)
        return reached - {"defined"} <= self._settled and not any(part.pastes for part in parts)

    def _define(self, piece: Piece, place: FileLine, is_obeyed: bool) -> None:
        doubt = self._doubt
        if not is_obeyed and not doubt:
            return
        match = _DEFINITION.fullmatch(piece.text)
        assert match  # Each of its groups may be empty.
        name, parameters, body = match[1], match[2] or "", match[3].strip()
        part = _Part(set(names_in(body) - names_in(parameters)), doubt)
        part.pastes = "##" in body or "%:%:" in body
        self._is_incomplete |= part.pastes
        part.is_decoration = piece.directive == "define" and bool(DECORATION.fullmatch(body))
        self._parts[name].append(part)
        self.macros.setdefault(name, place)
        if doubt:
            self._settled.discard(name)
        else:
            self._settled.add(name)
        if is_obeyed:
            kept = body if piece.directive == "define" else None
            self.definitions[name].append(Definition(place, kept, bool(parameters)))

    def _code(self, file: str, piece: Piece) -> None:
        if _NO_CODE.fullmatch(piece.text):
            return
        if self._began is None:
            self._began = list(self._branches)
            self._statements.append(_Part())
        statement = self._statements[-1]
        statement.names |= piece.names
        statement.doubt = statement.doubt or self._doubt
        statement.pieces.append((file, piece))
        # A semicolon in a branch that began later may not be compiled, so it ends nothing.
        if piece.text.endswith(";") and self._branches == self._began[: len(self._branches)]:
            self._began = None

    def _index_statements(self) -> None:
        """File each type and constant under the names that it may declare."""
        declaring = {"typedef", "enum", "const"}
        for statement in self._statements:
            if not statement.doubt and not statement.names & declaring:
                continue
            reached, _ = self._reach(statement.names & self.macros.keys())
            if reached & {"typedef", "enum"}:
                declared = reached | statement.names
            elif statement.names & {"typedef", "enum"}:
                declared = set(_DECLARED.findall(" ".join(p.text for _, p in statement.pieces)))
            elif "const" in reached | statement.names:
                heads = (p.text.partition("{")[0] for _, p in statement.pieces)
                declared = set(re.findall(r"([\w$]+)\s*(?:\[[^=]*)?=", " ".join(heads)))
            else:
                continue
            for name in declared:
                self._parts[name].append(statement)

    def _reach(self, names: Iterable[str]) -> tuple[set[str], list[_Part]]:
        """Return all the names and the parts that some names are made of."""
        reached, parts = set(names), []
        waiting = sorted(reached)
        while waiting:
            for part in self._parts.get(waiting.pop(), ()):
                parts.append(part)
                waiting += sorted(part.names - reached)
                reached |= part.names
        return reached, parts

    def _trouble(self, names: Iterable[str], own: list[_Part]) -> str:
        reached, parts = self._reach(names)
        if any(part.pastes for part in parts):
            # Pasting can make any macro's name.
            _, parts = self._reach(reached | self.macros.keys())
        for part in [*own, *(part for part in parts if not part.is_decoration)]:
            if part.doubt:
                return f"it is compiled {_depending(part.doubt)}"
        for name in sorted(reached - self.macros.keys()):
            if name in self._unsure or (name.startswith("__") and not _PORTABLE.fullmatch(name)):
                return f"it depends on {name}, which differs between builds"
        return ""

    def macro_trouble(self, name: str) -> str:
        """Return why a macro that the compiler defined may not keep its value, or nothing."""
        first, *later = self.definitions[name]
        for definition in later:
            if definition.body != first.body:
                return f"it is redefined at {definition.place}"
        return self._trouble([name], self._parts[name])

    def array_trouble(self, name: str, place: FileLine) -> str:
        """Return why the array that is defined at a place may differ between builds, or nothing."""
        own = [
            statement
            for statement in self._statements
            for file, piece in statement.pieces
            if piece.line <= place.line <= piece.last_line and file == place.file
        ]
        if not own:
            return "its definition is not where the compiler says"
        return self._trouble({name}.union(*(statement.names for statement in own)), own)


def _depending(condition: FileLine) -> str:
    return f"under the condition at {condition}, which a build may set either way"
