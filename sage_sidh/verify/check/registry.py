r"""
The one list of the tables that ``check`` knows.

A table's :class:`TableMeaning` says what its entries are, what shape it has, which primes have it,
which release first wrote it, and how to judge it. The decorator :func:`table` registers one::

    @table("ellL_order", entry="integer", since=FIRST_RELEASE)
    def _order(array, scope):
        array.expect([scope.field.order(scope.ell)], "the order of this torsion")

A name that starts with ``ellL_`` stands for one table of each torsion: ``ell2_order``,
``ell3_order`` and so on. Such a name, with the prime filled in, is a *role*.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol, TypeAlias

from sage_sidh.verify.check.base_field import BaseField
from sage_sidh.verify.check.decoded import DecodedArray, Entry, LimbLayout
from sage_sidh.verify.check.logarithms import Logarithms
from sage_sidh.verify.check.remarks import Location
from sage_sidh.verify.check.stored import Release
from sage_sidh.verify.check.torsion import StoredTorsion

FIRST_RELEASE: Release = (0, 1, 0)


class Surroundings(Protocol):
    """What a meaning may ask about the file of its table. ``FileChecker`` documents each part."""

    field: BaseField
    layout: LimbLayout
    arrays: dict[str, DecodedArray]

    def find(self, role: str) -> DecodedArray: ...
    def constant(self, name: str) -> tuple[int, Location]: ...
    def torsion(self, ell: int) -> StoredTorsion: ...
    def window(self, ell: int) -> int: ...


@dataclass(frozen=True)
class Scope:
    """Where a table or a constant belongs: a file, and the prime ``ell`` of its torsion or 0."""

    file: Surroundings
    ell: int = 0

    @property
    def field(self) -> BaseField:
        """The prime and its field."""
        return self.file.field

    @property
    def exponent(self) -> int:
        """The power of ``ell`` in `p + 1`."""
        return self.field.exponents[self.ell]

    @property
    def torsion(self) -> StoredTorsion:
        """The torsion, as the file stores it."""
        return self.file.torsion(self.ell)

    @property
    def logarithms(self) -> Logarithms:
        """The logarithm tables of the torsion, for the file's window."""
        return Logarithms(self.torsion, self.file.window(self.ell))


Judge: TypeAlias = Callable[[DecodedArray, Scope], None]
Condition: TypeAlias = Callable[[Scope], bool]
#: The lengths of the nested lists of entries, or ``None`` for one list of any length.
Shape: TypeAlias = tuple[int, ...] | None


def always(scope: Scope) -> bool:
    """The condition of what every prime has."""
    return True


@dataclass(frozen=True)
class TableMeaning:
    """What a table is. See :func:`table` for the fields."""

    name: str
    judge: Judge
    entry: Entry
    shape: Shape | Callable[[Scope], Shape]
    when: Condition
    since: Release | None
    form: str | None

    def shape_in(self, scope: Scope) -> Shape:
        """Return the shape that the table has in a file."""
        return self.shape(scope) if callable(self.shape) else self.shape


MEANINGS: dict[str, TableMeaning] = {}


def table(
    name: str,
    *,
    entry: Entry,
    since: Release | None,
    shape: Shape | Callable[[Scope], Shape] = (),
    when: Condition = always,
    form: str | None = None,
) -> Callable[[Judge], Judge]:
    """
    Register a function as the judge of a table. It gets an array of the right length.

    INPUT:

    - ``entry``, ``shape`` -- what one entry is, and how entries are nested (default: one entry)
    - ``since`` -- the first release whose generic target writes the table, or ``None`` if that
      target does not. A file of an earlier release may lack it.
    - ``when`` -- whether a prime, or a torsion, has this table
    - ``form`` -- the value of ``--logs`` that asks for the table, if it is optional
    """

    def register(judge: Judge) -> Judge:
        if name in MEANINGS:
            raise ValueError(f"the table {name} has a meaning already")
        MEANINGS[name] = TableMeaning(
            name=name, judge=judge, entry=entry, shape=shape, when=when, since=since, form=form
        )
        return judge

    return register


def look_up(role: str, file: Surroundings) -> tuple[TableMeaning, Scope] | None:
    """Return the meaning of a role in a file, if its prime has such a table."""
    name, ell = role, 0
    if match := re.fullmatch(r"ell([1-9][0-9]{0,8})_(\w+)", role):
        name, ell = f"ellL_{match[2]}", int(match[1])
    if name not in MEANINGS or (name.startswith("ellL_") and ell not in file.field.exponents):
        return None
    meaning, scope = MEANINGS[name], Scope(file, ell)
    return (meaning, scope) if meaning.when(scope) else None


def instances(name: str, file: Surroundings) -> Iterator[tuple[str, Scope]]:
    """Yield what the name of a table or constant stands for: itself, or one name per torsion."""
    if name.startswith(("ellL_", "ELLL_")):
        for ell in file.field.exponents:
            yield f"{name[:3]}{ell}{name[4:]}", Scope(file, ell)
    else:
        yield name, Scope(file)
