"""
Judging the arrays of one file, each by the meaning that is registered for its role.

Tables depend on each other: lines follow from a basis, for example. So a meaning asks for the table
that it needs with :meth:`FileChecker.find`, which judges that one first. A table that rests on a
wrong or absent one is reported as unjudged, and never as right.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from math import prod

# Importing these modules registers the meanings that they define.
from sage_sidh.verify.check import meanings, pqcrypto_tables  # noqa: F401
from sage_sidh.verify.check.base_field import BaseField
from sage_sidh.verify.check.decoded import DecodedArray, LimbLayout
from sage_sidh.verify.check.registry import Scope, TableMeaning, look_up
from sage_sidh.verify.check.remarks import Location, Misshapen, Remark, Tally, Unjudged
from sage_sidh.verify.check.stored import StoredArray, StoredFile
from sage_sidh.verify.check.torsion import StoredTorsion


class FileChecker(ABC):
    """One file under examination. A subclass knows the names and the habits of its author."""

    def __init__(self, field: BaseField, source: StoredFile, layout: LimbLayout) -> None:
        self.field = field
        self.source = source
        self.layout = layout
        #: The arrays that could be read, by role.
        self.arrays: dict[str, DecodedArray] = {}
        #: The files in which to seek a table or a constant, starting with this one.
        self.family: Sequence[FileChecker] = (self,)
        self._judged: set[str] = set()
        self._torsions: dict[int, StoredTorsion] = {}

    @abstractmethod
    def obstacle(self) -> str | None:
        """Return why no array of the file can be decoded, if that is so."""

    @abstractmethod
    def role(self, name: str) -> str:
        """Return the role of the array with this name."""

    @abstractmethod
    def window(self, ell: int) -> int:
        """Return the window of a torsion's logarithm tables, or raise ``Unjudged``."""

    @abstractmethod
    def judge_rest(self) -> Tally:
        """Judge the constants and find what is missing, once all arrays have been judged."""

    def symbol(self, name: str) -> str:
        """Return what the file's author calls a role or a constant."""
        return name

    def decode(self, array: StoredArray) -> DecodedArray:
        """Return an array with the layout in which it is stored."""
        return DecodedArray(array, self.layout, self.field)

    def meaning(self, role: str) -> tuple[TableMeaning, Scope] | None:
        """Return the meaning of a role, if it has one in this file."""
        return look_up(role, self)

    def at(self, line: int, symbol: str) -> Location:
        """Return a place in the file."""
        return Location(str(self.source.path), line, symbol)

    def take_arrays(self) -> list[Remark]:
        """Give each array that can be read its role, and return the remarks on the others."""
        remarks = []
        for array in self.source.arrays:
            role, place = self.role(array.name), Location(*array.place, array.name)
            if array.trouble:
                remarks.append(Remark("unreadable", (place,), array.trouble))
            elif role in self.arrays:
                remarks.append(Remark("unreadable", (place,), "it is defined twice"))
            else:
                self.arrays[role] = self.decode(array)
        return remarks

    def torsion(self, ell: int) -> StoredTorsion:
        """Return a torsion as this file stores it."""
        if ell not in self._torsions:
            self._torsions[ell] = StoredTorsion(self.field, ell, self.find)
        return self._torsions[ell]

    def constant(self, name: str) -> tuple[int, Location]:
        """Return the value of a constant and its place, or raise ``Unjudged``."""
        symbol = self.symbol(name)
        for file in self.family:
            if constant := file.source.constants.get(symbol):
                if constant.trouble:
                    raise Unjudged(f"it needs {symbol}, which is not sound")
                return constant.value, Location(*constant.place, symbol)
        raise Unjudged(f"it needs {symbol}, which is in none of the files given")

    def find(self, role: str) -> DecodedArray:
        """Return a table that has been judged sound, or raise ``Unjudged``."""
        holder = next((file for file in self.family if role in file.arrays), None)
        if holder is None:
            raise Unjudged(f"it needs {self.symbol(role)}, which is in none of the files given")
        array = holder.judge(role)
        if not array.is_sound:
            raise Unjudged(f"it needs {array.array.name}, which is not sound")
        return array

    def judge(self, role: str) -> DecodedArray:
        """Return an array with its remarks. It is judged only once."""
        array = self.arrays[role]
        if role not in self._judged:
            self._judged.add(role)
            try:
                self._apply_meaning(role, array)
            except Unjudged as reason:
                array.remark("unjudged", str(reason))
            except Misshapen as reason:
                array.is_misshapen = True
                array.remark("wrong", str(reason))
            array.finish()
        return array

    def _apply_meaning(self, role: str, array: DecodedArray) -> None:
        found = self.meaning(role)
        if found is None:
            array.remark("unreadable", "no table of this prime and window has that name")
            return
        meaning, scope = found
        shape = meaning.shape_in(scope)
        array.declare(meaning.entry, None if shape is None else prod(shape))
        meaning.judge(array, scope)
