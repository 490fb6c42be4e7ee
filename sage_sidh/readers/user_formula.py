r"""
What every reader hands to the prover: a user's formula, and the registers that its names stand for.

A user names inputs and outputs as the formula's *caller* sees them. So a function's outputs are its
returned values, by position, and the arguments that it writes to; never its local variables.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from sage_sidh._support.assignments import Assignment
from sage_sidh._support.errors import InputError
from sage_sidh.program.listing import Listing, Register

#: In a list of returned values, this stands for one that is not to be checked.
SKIPPED = "_"

#: What a verdict on Sage code assumes, if the code divides two integers.
ACCEPTS_FRACTIONS = "the field accepts fractions such as 1/4; Sage's finite fields do not"


class PointerArgument(NamedTuple):
    """A caller's memory, which could be the same as another argument of the same ``kind``."""

    name: str
    kind: Hashable
    #: The functions that it is passed to. Only arguments of one function are tried together.
    functions: set[str]


class Guard(NamedTuple):
    """A test that a path has made, and whether it found the value in ``register`` to be zero."""

    register: Register
    is_zero: bool
    #: The predicate and its line, in words.
    test: str

    def __str__(self) -> str:
        return f"{self.test} is {'true' if self.is_zero else 'false'}"


class Root(NamedTuple):
    """A square root that the code takes. The listing reads its ``register`` as an input."""

    register: Register
    square: Register
    origin: str
    #: Whether it is taken in GF(p).
    is_real: bool = False


class Route(NamedTuple):
    """What a listing says beside its values: the tests on its way, and the roots that it takes."""

    guards: tuple[Guard, ...] = ()
    roots: tuple[Root, ...] = ()


class Fork(NamedTuple):
    """The start of a function, up to a test that it needs the answer to."""

    listing: Listing
    route: Route
    #: The test, as it is if the answer is no.
    guard: Guard

    def route_if(self, is_zero: bool) -> Route:
        """Return the route, with an answer to the test."""
        guard = self.guard._replace(is_zero=is_zero)
        return self.route._replace(guards=(*self.route.guards, guard))


class DeadEnd(NamedTuple):
    """A path that gives no result: the program ``stops`` itself, or we cannot follow it."""

    listing: Listing
    route: Route
    reason: str
    stops: bool


#: The answers to the tests on the way to a place in a function, in order. True means zero.
Answers = tuple[bool, ...]


@dataclass
class UserFormula:
    """A listing, with the register of each ``NAME=EXPR`` that the user gave."""

    name: str
    listing: Listing
    inputs: dict[Register, Assignment]
    outputs: dict[Register, Assignment]
    #: The inputs that the caller cannot see afterwards, because the formula has its own copy.
    private_inputs: set[Register] = field(default_factory=set)
    #: What else the caller relies on and the prover has no value for, such as an integer input: by
    #: name, whether the formula overwrites it. That needs a declaration.
    watched: dict[str, bool] = field(default_factory=dict)
    #: The flags, counts and macros that were fixed for the reading, such as ``n = 2``.
    settings: list[str] = field(default_factory=list)
    #: What else the reading takes for granted, in words.
    assumptions: list[str] = field(default_factory=list)
    #: Whether the source needed so much interpretation that the verdict shows what was read.
    shows_reading: bool = False
    #: For each assertion in the code, a register that must be zero.
    assertions: list[Register] = field(default_factory=list)
    #: The arguments that could overlap, by the name of their memory.
    pointers: Mapping[str, PointerArgument] = field(default_factory=dict)
    #: Reads the formula again, with each of some ``pointers`` in the memory of another.
    placed: "Callable[[Mapping[str, str]], UserFormula] | None" = None
    #: Pairs of objects with a member alike, written in the first and an input in the second.
    alike: list[tuple[Register, Register]] = field(default_factory=list)
    #: The primitives whose meaning came from a library file. Only C and Rust have one.
    trusted: list[str] | None = None
    #: The outputs that are integers, and are read as 1 if they are not 0.
    truths: list[Register] = field(default_factory=list)
    #: Whether some output is left just as the caller had it, and is no input.
    skips_output: bool = False
    route: Route = field(default_factory=Route)
    #: If the function tests field elements, this is one of its paths, and here are all of them.
    follow: "Callable[[Answers], UserFormula | Fork | DeadEnd] | None" = None

    def joined(self, paths: Sequence[Self]) -> Self:
        """
        Return the function with all that some of its ``paths`` write, use and take for granted.
        That is for listing those things: the listing is no longer one that can be run.
        """
        paths = list({id(path): path for path in paths}.values()) or [self]
        return replace(
            self,
            listing=Listing(step for path in paths for step in path.listing),
            assumptions=list(dict.fromkeys(line for path in paths for line in path.assumptions)),
            trusted=list(dict.fromkeys(name for path in paths for name in path.trusted or ())),
            route=Route(roots=tuple(root for path in paths for root in path.route.roots)),
        )

    def watch_members(self, also_written: Iterable[Register] = ()) -> None:
        """
        Watch what the formula writes beside an input, in the same struct or array. The user has not
        named that member, but the caller may well need it. One that lies nearer to an output than
        to any input is taken to be a part of the result.
        """
        shared = [register for register in self.inputs if register not in self.private_inputs]
        around_inputs = {name for register in shared for name in _enclosing(register)}
        around_outputs = {name for register in self.outputs for name in _enclosing(register)}
        named = [*self.inputs, *self.outputs]
        for target in dict.fromkeys([*(step.target for step in self.listing), *also_written]):
            around = [k for k in _enclosing(target) if k in around_inputs or k in around_outputs]
            if (
                around
                and around[-1] in around_inputs
                and not any(overlap(target, k) for k in named)
            ):
                self.watched[str(target)] = True


def _enclosing(register: Register) -> list[str]:
    """Return the names of all that a register lies in, outermost first, and its own."""
    return [register.name[: match.start()] for match in re.finditer(r"[.\[]|->|$", register.name)]


def variable_of(register: Register) -> str:
    """Return the variable that a register such as ``P[0]`` or ``E.a`` lies in, or its own name."""
    return _enclosing(register)[0]


def holder_of(register: Register) -> Register:
    """Return the object that a member lies in directly: ``R[0]`` for ``R[0].x``."""
    return Register(_enclosing(register)[-2])


def overlap(first: Register, second: Register) -> bool:
    """Return whether two registers are the same, or one is a part of the other."""
    is_whole = first.part is None or second.part is None
    return first.name == second.name and (is_whole or first.part == second.part)


def by_register(named: Iterable[tuple[Register, Assignment]]) -> dict[Register, Assignment]:
    """Return the items as a dictionary, refusing two for one register."""
    found: dict[Register, Assignment] = {}
    for register, item in named:
        if any(overlap(register, other) for other in found):
            raise InputError(f"{register} is named twice")
        found[register] = item
    return found


def by_position(outputs: Sequence[Assignment], returned: Sequence[str]) -> list[Assignment]:
    r"""
    Read a plain list of expressions as the meanings of the ``returned`` values, in their order.
    Outputs that are named already are left as they are.

    EXAMPLES::

        sage: from sage_sidh._support.assignments import assignments
        sage: from sage_sidh.readers.user_formula import by_position
        sage: named = by_position(assignments("X, _, Z"), ["return.0", "return.1", "return.2"])
        sage: named == assignments("return.0=X, return.2=Z")
        True
    """
    is_plain_list = all(item.value is None and item.name not in returned for item in outputs)
    if not returned or not outputs or not is_plain_list:
        return list(outputs)
    if len(outputs) != len(returned):
        raise InputError(f"{len(outputs)} outputs are listed for {', '.join(returned)}")
    return [
        Assignment(name, item.name) for name, item in zip(returned, outputs) if item.name != SKIPPED
    ]


def unseen_by_caller(name: str, visible: Sequence[str]) -> InputError:
    """Return the error for an output that names something inside a function."""
    advice = "the function returns nothing"
    if visible:
        advice = (
            f"returned values are named by position, and the outputs can be {', '.join(visible)}"
        )
    return InputError(f"the caller does not see {name}, so it cannot be an output; {advice}")


def walk(
    follow: Callable[[Answers], UserFormula | Fork | DeadEnd], answers: Answers = ()
) -> Iterator[UserFormula | DeadEnd]:
    """Yield the end of every path, whether or not any input takes it."""
    node = follow(answers)
    if isinstance(node, Fork):
        yield from walk(follow, (*answers, False))
        yield from walk(follow, (*answers, True))
    else:
        yield node
