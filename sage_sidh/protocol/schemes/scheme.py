"""
What the key exchanges share: two torsions, secret kernels and their intermediate values.

Alice and Bob each own one of two coprime torsions of the starting curve. A party's secret selects
a kernel in its own torsion, and its public key describes the codomain and the image of the other
party's torsion. Each then divides the other's curve by the image of its own kernel. The two curves
that they reach are isomorphic, and their `j`-invariant is the shared secret.
"""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, SupportsIndex, TypeAlias

from sage_sidh._support.arguments import as_bytes, as_integer, require_function, wrong_type
from sage_sidh._support.errors import InputError
from sage_sidh.arithmetic.field import ONE, Element
from sage_sidh.arithmetic.kummer import KummerLine, XPoint
from sage_sidh.formulas.montgomery import j_invariant
from sage_sidh.params.key_sizes import KeySizes
from sage_sidh.params.parameters import Parameters
from sage_sidh.params.torsion.prime_power import MAX_TABLE_ELL, Torsion
from sage_sidh.protocol.encoding import encode_elements
from sage_sidh.protocol.isogenies.chains import IsogenyChain
from sage_sidh.protocol.validation import require

Side: TypeAlias = Literal["A", "B"]
#: A source of randomness, such as ``os.urandom``: it returns as many bytes as it is asked for.
Random: TypeAlias = Callable[[int], bytes]
PrimeLike: TypeAlias = Parameters | str | SupportsIndex
#: An integer, a message, a field element, or a list of such.
Value: TypeAlias = "int | bytes | Element | Sequence[Value]"


class Note(NamedTuple):
    """A value that a scheme computed on its way."""

    name: str
    value: Value


def draw(random: Random, length: int) -> bytes:
    """Return ``length`` bytes from a user's source of randomness."""
    require_function(random, "random")
    drawn = as_bytes(random(length), "the result of random")
    if len(drawn) != length:
        raise InputError(f"random was asked for {length} bytes, and returned {len(drawn)}")
    return drawn


def draw_integer(random: Random, length: int) -> int:
    """Return the little-endian integer of ``length`` random bytes."""
    return int.from_bytes(draw(random, length), "little")


class OnParameters:
    """
    An object that its constructor's arguments determine. It compares, hashes and pickles as those
    do, and leaves behind the tables that it has built.
    """

    parameters: Parameters

    def _arguments(self) -> tuple[object, ...]:
        return (self.parameters,)

    def __repr__(self) -> str:
        return f"{type(self).__name__} on {self.parameters.prime!r}"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, OnParameters):
            return NotImplemented
        return type(self) is type(other) and self._arguments() == other._arguments()

    def __hash__(self) -> int:
        return hash((type(self), self._arguments()))

    def __reduce__(self) -> tuple[type["OnParameters"], tuple[object, ...]]:
        return type(self), self._arguments()


def _two_torsions(parameters: Parameters) -> tuple[Torsion, Torsion]:
    """Return the two largest torsions, with that of the smaller prime first."""
    usable = [torsion for ell, torsion in parameters.torsions.items() if ell <= MAX_TABLE_ELL]
    if len(usable) < 2:
        raise InputError(f"a key exchange needs two primes up to {MAX_TABLE_ELL} in p + 1")
    # The factor 4 is only there for the Montgomery form, if two odd torsions exist.
    largest = sorted(usable, key=lambda torsion: (torsion.order != 4, torsion.order))[-2:]
    alice, bob = sorted(largest, key=lambda torsion: torsion.ell)
    return alice, bob


class Scheme(OnParameters):
    """Alice, side ``"A"``, has the smaller prime of the two largest torsions; Bob has the other."""

    def __init__(self, prime: PrimeLike) -> None:
        self.parameters = parameters = prime if isinstance(prime, Parameters) else Parameters(prime)
        self.field = parameters.arithmetic
        alice, bob = _two_torsions(parameters)
        self.torsions: dict[Side, Torsion] = {"A": alice, "B": bob}
        self.sizes = KeySizes(
            parameters.prime.bits, alice.order, bob.order, parameters.message_bytes
        )
        #: Set this to a list to collect the names and values of what is computed.
        self.log: list[Note] | None = None

    def _require_sike_shape(self) -> None:
        if not self.parameters.prime.is_sike_shaped:
            raise InputError("key compression needs a prime 2^a*3^b-1 with a >= 3 and b >= 1")

    def _own(self, side: Side) -> Torsion:
        """Return the torsion that a party's kernels lie in."""
        if side not in ("A", "B"):
            raise wrong_type(side, "side", "'A' or 'B'")
        return self.torsions[side]

    def _other(self, side: Side) -> Torsion:
        """Return the torsion whose image a party publishes."""
        own = self._own(side)
        return self.torsions["B"] if own is self.torsions["A"] else self.torsions["A"]

    def _note(self, name: str, compute: Callable[[], Value]) -> None:
        """Add a value to the log. It is not even computed if no log is kept."""
        if self.log is not None:
            self.log.append(Note(name, compute()))

    def _secret(self, torsion: Torsion, secret: int) -> int:
        """Return a user's secret as an integer, which must be less than the torsion's order."""
        checked = as_integer(secret, "secret")
        require(0 <= checked < torsion.order, "the secret is out of range")
        self._note("secret", lambda: checked)
        return checked

    def _kernel(
        self, torsion: Torsion, line: KummerLine, triple: Sequence[Element], secret: int
    ) -> XPoint:
        """Return `P + [k]Q`, given the abscissas of `P`, `Q` and `P - Q`."""
        P, Q, difference = ((x, ONE) for x in triple)
        return line.ladder3(P, Q, difference, self._secret(torsion, secret))

    def _note_chain(self, chain: IsogenyChain, kernel: XPoint) -> None:
        self._note("kernel_x", lambda: self.field.div(*kernel))
        self._note("step_kernels_x", lambda: [self.field.div(*step.kernel) for step in chain.steps])
        self._note("step_curves_a", lambda: [step.codomain.coefficient() for step in chain.steps])

    def _shared(self, chain: IsogenyChain, width: int) -> bytes:
        """Return the `j`-invariant of the codomain, in ``width`` bytes."""
        j = self.field.compile(j_invariant)(chain.codomain.coefficient(), ONE)
        self._note("j", lambda: j)
        return encode_elements([j], width)
