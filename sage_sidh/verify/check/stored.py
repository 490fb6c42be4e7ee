"""What a reader finds in a file of any language: arrays and constants, with their lines."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeAlias

from sage_sidh._support.errors import InputError

WORD_SIZES = (8, 16, 32, 64)

#: The most words of one array. A short declaration can ask for any number of zeros.
MAX_WORDS = 2**24

#: The version of this package that wrote a file, such as ``(0, 1, 0)``.
Release: TypeAlias = tuple[int, ...]


class FileLine(NamedTuple):
    """A line of a file that was given, or of one that it includes."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Unreadable(InputError):
    """A whole file has no meaning that we can be sure of."""

    def __init__(self, place: FileLine, reason: str) -> None:
        super().__init__(f"{place}: {reason}")
        self.place, self.reason = place, reason


@dataclass
class StoredArray:
    """The words of an array in a row. ``trouble`` says why they cannot be relied on, if so."""

    name: str
    place: FileLine
    words: list[int] = field(default_factory=list)
    dimensions: list[int] = field(default_factory=list)
    #: Finds where a word is written, by its position.
    locate: Callable[[int], FileLine] | None = field(default=None, compare=False)
    #: The width of the declared type. JSON declares an entry type and a shape instead.
    bits: int | None = None
    declared: tuple[object, tuple[object, ...]] | None = None
    trouble: str = ""


class StoredConstant(NamedTuple):
    """An integer constant. If ``trouble`` says why it has no one value, ``value`` is -1."""

    place: FileLine
    value: int = -1
    trouble: str = ""
    #: The width of the declared type, if it has one.
    bits: int | None = None


@dataclass
class StoredFile:
    """The arrays and constants of a file."""

    path: Path
    #: The release and the words of the command that wrote the file, if its heading gives them.
    release: Release | None = None
    command: list[str] = field(default_factory=list)
    arrays: list[StoredArray] = field(default_factory=list)
    constants: dict[str, StoredConstant] = field(default_factory=dict)
    #: For C: every name that is a macro in some build, and the files that were included.
    macros: dict[str, FileLine] = field(default_factory=dict)
    included: set[Path] = field(default_factory=set)
