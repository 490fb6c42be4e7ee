"""What a check has to say about a file, and where."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

#: Only a ``note`` lets a check pass.
RemarkKind = Literal["wrong", "unreadable", "unjudged", "missing", "note"]


class Location(NamedTuple):
    """A word or an entry of an array, or a whole symbol if the index is empty."""

    file: str
    line: int
    symbol: str
    index: tuple[int, ...] = ()  # type: ignore[assignment]

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.symbol}{''.join(f'[{k}]' for k in self.index)}"


class Remark(NamedTuple):
    """Something to report. Several locations are entries that disagree with each other."""

    kind: RemarkKind
    locations: tuple[Location, ...]
    message: str

    def __str__(self) -> str:
        return f"{' and '.join(map(str, self.locations))}: {self.kind}: {self.message}"


@dataclass
class Tally:
    """The constants of a file that are right, and the remarks on the rest of the file."""

    right: set[Location] = field(default_factory=set)
    remarks: list[Remark] = field(default_factory=list)

    def add(self, kind: RemarkKind, message: str, *locations: Location) -> None:
        """Record a remark."""
        self.remarks.append(Remark(kind, locations, message))


class Unjudged(Exception):
    """Something cannot be judged, because what defines it is missing or is itself wrong."""


class Misshapen(Exception):
    """An array does not have the length or the type that its meaning requires."""
