r"""
The stand-ins for field elements on which a user's Python function is traced.

A trace is one run, so it shows what the function always does only if the function learns nothing
about its arguments. A placeholder therefore refuses all but arithmetic. The function might catch
that refusal and carry on along a path that it never takes for real elements, so each refusal is
also noted where the function cannot undo it.

EXAMPLES::

    sage: from sage_sidh.readers.python.placeholders import Placeholder, WatchingRecorder
    sage: recorder = WatchingRecorder(Placeholder)
    sage: hasattr(recorder.input("z"), "is_zero")
    False
    sage: recorder.refusal
    InputError('... asks a field element for is_zero, which is not field arithmetic')
"""

from collections.abc import Callable
from numbers import Integral
from typing import Any, NoReturn

from sage_sidh._support.errors import InputError
from sage_sidh.program.recorder import Recorder, Wire, calling_line

#: Sage looks for these before it lets a placeholder's operators act. It looks for others, such as
#: ``_integer_``, to convert an element, and whether that works depends on the element's value.
_ASKED_BY_COERCION = ("_act_on_", "_acted_upon_", "_sage_")


class WatchingRecorder(Recorder):
    """A recorder that remembers what a function tried, beyond arithmetic."""

    def __init__(self, wire_type: type["Placeholder"]) -> None:
        super().__init__(locate=True)
        self.wire_type = wire_type
        #: The first thing that was refused, even if the function caught the exception.
        self.refusal: InputError | None = None
        self.has_copied = False
        self.has_fractions = False

    def wire(self, value: Any) -> Wire:
        wire = super().wire(value)
        if not isinstance(value, Wire | Integral):
            self.has_fractions = True
        return wire

    def refuse(self, reason: str) -> NoReturn:
        self.refusal = self.refusal or InputError(f"{calling_line()}: {reason}")
        raise self.refusal


def _refused(what: str) -> Callable[..., NoReturn]:
    """Return a method that refuses to do ``what``."""

    def method(self: Wire, *_: object) -> NoReturn:
        self.recorder.refuse(f"the function {what}, which is not field arithmetic")

    return method


class Placeholder(Wire):
    """A field element that cannot be changed, as Sage's cannot: ``x += y`` makes a new one."""

    __slots__ = ()
    recorder: WatchingRecorder

    def copy(self) -> "Placeholder":
        """Return an equal element, as the libraries with mutable elements do."""
        self.recorder.has_copied = True
        return self.__copy__()

    def __copy__(self) -> "Placeholder":
        return type(self)(self.recorder, self.index)

    def __deepcopy__(self, memo: object) -> "Placeholder":
        return self.__copy__()

    def __getattr__(self, name: str) -> Any:
        if name not in _ASKED_BY_COERCION and not name.startswith("__"):
            reason = f"the function asks a field element for {name}, which is not field arithmetic"
            self.recorder.refusal = self.recorder.refusal or InputError(
                f"{calling_line()}: {reason}"
            )
        raise AttributeError(name)

    __hash__ = _refused("uses a field element as a key")
    __int__ = __float__ = __abs__ = _refused("turns a field element into a number")
    __str__ = __repr__ = __format__ = _refused("turns a field element into text")
    __iter__ = __len__ = __getitem__ = _refused(
        "takes a field element apart (for a point, bind its entries, as in P[0]=X, P[1]=Z)"
    )
    __mod__ = __rmod__ = __floordiv__ = __rfloordiv__ = _refused("uses % or // on a field element")
    __xor__ = __rxor__ = _refused("uses Python's ^, an exclusive or (a power is **)")
    __lshift__ = __rshift__ = __and__ = __or__ = _refused("uses the bits of a field element")


def _in_place(op: str) -> Callable[[Wire, Any], Wire]:
    """Return a method that makes an element the result of ``op`` on itself and another."""

    def method(self: Wire, other: Any) -> Wire:
        self.index = self.recorder.apply(op, self, other).index
        return self

    return method


class MutablePlaceholder(Placeholder):
    """A field element that ``x += y`` changes, under every name that it has."""

    __slots__ = ()

    __iadd__ = _in_place("add")
    __isub__ = _in_place("sub")
    __imul__ = _in_place("mul")
    __itruediv__ = _in_place("div")

    def __ipow__(self, exponent: Any) -> Wire:
        self.index = (self**exponent).index
        return self
