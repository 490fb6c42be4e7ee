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
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from sage_sidh.verify.check.c_declarations import array_names, declared_names, include_guard
from sage_sidh.verify.check.c_portability import (
    STANDARD_MACRO,
    has_loose_operator,
    is_portable,
    loose_text,
    varying_code,
)
from sage_sidh.verify.check.c_text import Piece, names_in, pieces_of, unfollowed
from sage_sidh.verify.check.stored import FileLine, Unreadable

_DEFINITION = re.compile(r"([\w$]*)(\([^)]*\))?(.*)", re.DOTALL)
#: Macros that only decorate a declaration, as our own ``_UNUSED`` does.
DECORATION = re.compile(
    r"(?:\s|static\b|const\b|\[\[maybe_unused\]\]|__declspec\(align\(\d+\)\)"
    r"|__attribute__\s*\(\(\s*_*(?:unused|used|aligned)_*(?:\(\d+\))?\s*\)\))*"
)
#: The two halves of the wrapper for C++, and the end of a function.
_NO_CODE = re.compile(r'extern\s*""\s*\{|[\s}]*')
_BASIC = re.compile(r"static|const|typedef|enum|unsigned|int|u?int(8|16|32|64)_t")
_LINKER_WORDS = frozenset({"asm", "__asm", "__asm__", "weak", "__weak__", "redefine_extname"})
#: PQCrypto-SIDH leaves this product without parentheses, and never divides by it.
_PUBLISHED_PRODUCT = "2*((NBITS_FIELD+7)/8)"


class Inclusion(NamedTuple):
    """A file as the compiler went through it. Its text is empty if it is the compiler's own."""

    file: str
    path: Path
    text: str
    #: The lines of the ``#define`` and ``#undef`` that were obeyed, and of each ``#include``.
    definitions: set[int]
    includes: dict[int, "Inclusion"]


class System(NamedTuple):
    """What comes from the compiler and its headers, and not from the files."""

    #: Its macros, on which a symbol may not depend, and those of them that paste tokens.
    macros: Collection[str]
    pasting: Collection[str]
    has_header: Callable[[str], bool]


class Definition(NamedTuple):
    """A ``#define`` that the compiler obeyed. An ``#undef`` has no body."""

    place: FileLine
    body: str | None
    #: With their parentheses, or empty if it has none.
    parameters: str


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
    is_decoration: bool = False
    pieces: list[tuple[str, Piece]] = field(default_factory=list)
    #: The text of a macro, which has no pieces.
    body: str = ""

    @property
    def text(self) -> str:
        return self.body or " ".join(piece.text for _, piece in self.pieces)


class Conditions:
    """
    Follows the compiler through a unit. ``settled`` are the macros that the build decides.
    """

    def __init__(self, root: Inclusion, settled: Collection[str], system: System) -> None:
        self._root, self._system = root, system
        unsure = system.macros
        self._unsure = {name for name in unsure if not STANDARD_MACRO.fullmatch(name)}
        #: What the compiler obeyed, by the macro's name.
        self.definitions: dict[str, list[Definition]] = defaultdict(list)
        #: Every name that is a macro in this build, or under an open condition.
        self.macros: dict[str, FileLine] = {}
        self.paths: set[Path] = set()
        self._names: set[str] = set()
        #: Whether there may be other names: those of a file that was not included.
        self._is_incomplete = False
        self._build_macros = frozenset(settled)
        self._settled = set(settled)
        self._branches: list[_Branch] = []
        self._statements: list[_Part] = []
        self._pragmas: list[_Part] = []
        #: The branches in which the last statement began, until it has ended.
        self._began: list[_Branch] | None = None
        #: Likewise for each of its parentheses that is still open.
        self._parentheses: list[list[_Branch]] = []
        #: The macros, types and constants that may give a name its meaning.
        self._parts: dict[str, list[_Part]] = defaultdict(list)
        self._follow(root)
        self._index_statements()
        # A decoration is harmless only if its name is never anything else, such as a keyword.
        for name, parts in self._parts.items():
            is_decoration = all(part.is_decoration for part in parts)
            is_decoration &= name.isupper() and name in self.definitions and name not in unsure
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
        if trigraph := re.search(r"\?\?[=/']", inclusion.text):
            line = inclusion.text.count("\n", 0, trigraph.start()) + 1
            raise Unreadable(FileLine(inclusion.file, line), "compilers differ on trigraphs")
        pieces = pieces_of(inclusion.text)
        depth = len(self._branches)
        unseen = inclusion.definitions | inclusion.includes.keys()
        for k, piece in enumerate(pieces):
            place, directive = FileLine(inclusion.file, piece.line), piece.directive
            self._names |= piece.names
            if reason := unfollowed(piece, self._system.pasting):
                raise Unreadable(place, reason)
            if directive is None:
                self._code(inclusion.file, piece)
                continue
            obeyed = unseen.intersection(range(piece.line, piece.last_line + 1))
            unseen -= obeyed
            if directive.startswith("if"):
                guard = include_guard(pieces, k, inclusion.path, is_root=inclusion is self._root)
                if self._began is None and guard and self._is_ours(guard):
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
            elif directive == "pragma":
                self._pragmas.append(_Part(set(piece.names)))
        if unseen or len(self._branches) != depth:
            place = FileLine(inclusion.file, min(unseen, default=1))
            raise Unreadable(place, "the compiler sees a directive where we do not")

    def _is_ours(self, guard: str) -> bool:
        """Return whether only the files decide if an include guard is defined."""
        return guard in self._settled if guard in self.macros else guard not in self._unsure

    def _include(self, piece: Piece, place: FileLine, inclusion: Inclusion | None) -> None:
        if piece.directive == "embed":
            raise Unreadable(place, "#embed is not followed")
        # Projects include their own headers with angle brackets too.
        name = re.fullmatch(r"<([\w/.-]+)>", piece.text)
        is_system_header = name and self._began is None and self._system.has_header(name[1])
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
        return self._reach(names)[0] - {"defined"} <= self._settled

    def _define(self, piece: Piece, place: FileLine, is_obeyed: bool) -> None:
        doubt = self._doubt
        if not is_obeyed and not doubt:
            return
        match = _DEFINITION.fullmatch(piece.text)
        assert match  # Each of its groups may be empty.
        name, parameters, body = match[1], match[2] or "", match[3].strip()
        part = _Part(set(names_in(body) - names_in(parameters)), doubt, body=body)
        if body.count("(") > body.count(")"):
            raise Unreadable(place, f"{name} leaves a parenthesis open, so it may hide code")
        if "##" in body or "%:%:" in body:
            raise Unreadable(place, f"{name} pastes tokens with ##, so it may hide any name")
        is_plain = piece.directive == "define" and not parameters
        part.is_decoration = is_plain and bool(DECORATION.fullmatch(body))
        self._parts[name].append(part)
        self.macros.setdefault(name, place)
        if doubt or name in self._unsure:
            self._settled.discard(name)
        else:
            self._settled.add(name)
        if is_obeyed:
            kept = body if piece.directive == "define" else None
            self.definitions[name].append(Definition(place, kept, parameters))

    def _code(self, file: str, piece: Piece) -> None:
        if self._began is None and _NO_CODE.fullmatch(piece.text):
            return
        if self._began is None:
            self._began = list(self._branches)
            self._statements.append(_Part())
        statement = self._statements[-1]
        statement.names |= piece.names
        statement.doubt = statement.doubt or self._doubt
        statement.pieces.append((file, piece))
        opened = piece.text.count("(") - piece.text.count(")")
        self._parentheses += [list(self._branches)] * opened
        for _ in range(-opened):
            if self._parentheses and self._is_compiled_with(self._parentheses[-1]):
                self._parentheses.pop()
        # A semicolon in parentheses may be an argument that a macro drops.
        is_end = piece.text.endswith(";") and not self._parentheses
        if is_end and self._is_compiled_with(self._began):
            self._began = None

    def _is_compiled_with(self, earlier: list[_Branch]) -> bool:
        """Return whether we are in no branch that began later. Code in one ends nothing."""
        return self._branches == earlier[: len(self._branches)]

    def _index_statements(self) -> None:
        """File each type and constant under the names that it may declare."""
        for statement in self._statements:
            for name in self._declared(statement):
                self._parts[name].append(statement)

    def _declared(self, statement: _Part) -> set[str]:
        macros = statement.names & self.macros.keys()
        decorations = {name for name in macros if self._parts[name][0].is_decoration}
        reached = self._reach(macros, only_macros=True)[0]
        if reached & {"typedef", "enum"} or any(
            "=" in part.body and "const" in part.names
            for name in reached
            for part in self._parts.get(name, ())
        ):
            names = reached | statement.names
            return {name for name in names if not _BASIC.fullmatch(name)} - decorations
        is_type = bool(statement.names & {"typedef", "enum"})
        return declared_names(statement.text, is_type, macros) - decorations

    def _reach(
        self, names: Iterable[str], only_macros: bool = False
    ) -> tuple[set[str], list[_Part]]:
        """Return all the names and the parts that some names are made of."""
        reached, parts = set(names), []
        waiting = sorted(reached)
        while waiting:
            for part in self._parts.get(waiting.pop(), ()):
                if only_macros and part.pieces:
                    continue
                parts.append(part)
                waiting += sorted(part.names - reached)
                reached |= part.names
        return reached, parts

    def _trouble(self, names: Iterable[str], own: list[_Part]) -> str:
        reached, parts = self._reach(names)
        for part in [*own, *(part for part in parts if not part.is_decoration)]:
            if part.doubt:
                return f"it is compiled {_depending(part.doubt)}"
        for name in sorted(reached):
            is_foreign = name not in self.macros and not is_portable(name, name in self._parts)
            if is_foreign or name in self._unsure:
                return f"it depends on {name}, which differs between builds"
        return varying_code([part.text for part in [*own, *parts] if not part.is_decoration])

    def _lacks_parentheses(self, name: str) -> bool:
        seen, waiting = {name}, [name]
        while waiting:
            for part in self._parts.get(waiting.pop(), ()):
                if (
                    has_loose_operator(part.body)
                    and "".join(part.body.split()) != _PUBLISHED_PRODUCT
                ):
                    return True
                names = names_in(loose_text(part.body))
                waiting += names - seen
                seen |= names
        return False

    def doubtful_arrays(self) -> Iterator[tuple[str, FileLine, str]]:
        """Yield the name and place of each array under an open condition, and that trouble."""
        for statement in self._statements:
            if statement.doubt:
                file, piece = statement.pieces[0]
                for name in array_names(statement.text):
                    trouble = f"it is compiled {_depending(statement.doubt)}"
                    yield name, FileLine(file, piece.line), trouble

    def definition_trouble(self, name: str) -> str:
        """Return why a macro that the compiler defined may not keep its text, or nothing."""
        first, *later = self.definitions[name]
        for definition in later:
            if (definition.body, definition.parameters) != (first.body, first.parameters):
                return f"it is redefined at {definition.place}"
        doubts = (part.doubt for part in self._parts[name] if part.doubt)
        return next((f"it is compiled {_depending(doubt)}" for doubt in doubts), "")

    def macro_trouble(self, name: str) -> str:
        """Return why a macro that the compiler defined may not keep its value, or nothing."""
        if trouble := self.definition_trouble(name) or self._trouble([name], self._parts[name]):
            return trouble
        if self._lacks_parentheses(name):
            return "it lacks parentheses, so its value depends on the code around it"
        return ""

    def preprocessor_trouble(self, name: str) -> str:
        """Return why ``#if`` would see another number in a macro than code does, or nothing."""
        for used in sorted(self._reach([name], only_macros=True)[0] - self._build_macros):
            for part in self._parts.get(used, ()):
                if part.pieces and ("enum" in part.names or "typedef" not in part.names):
                    return f"it uses the enumerator or variable {used}, which #if reads as 0"
        return ""

    def array_trouble(self, name: str, place: FileLine, is_const: bool) -> str:
        """Return why the array that is defined at a place may differ between builds, or nothing."""
        own = [
            statement
            for statement in self._statements
            for file, piece in statement.pieces
            if piece.line <= place.line <= piece.last_line and file == place.file
        ]
        if not own:
            return "its definition is not where the compiler says"
        # The compiler has told us only of the code that this build has.
        for part in [*self._pragmas, *(part for part in self._statements if part.doubt)]:
            names = part.names
            if not names.isdisjoint(self.macros):
                names = self._reach(names, only_macros=True)[0]
            if name in names and not any(part is statement for statement in own):
                if names & _LINKER_WORDS:
                    return "it may be weak or renamed, so the linker may put another in its place"
                if not is_const:
                    return "it is not const, and code of another build may change it"
        return self._trouble({name}.union(*(statement.names for statement in own)), own)


def _depending(condition: FileLine) -> str:
    return f"under the condition at {condition}, which a build may set either way"
