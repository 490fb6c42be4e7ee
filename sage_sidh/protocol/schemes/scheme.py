"""What the key exchanges share: two torsions, secret kernels and their intermediate values."""

from collections.abc import Callable, Sequence
from operator import index
from typing import Any, Literal, SupportsIndex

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

Side = Literal["A", "B"]
Random = Callable[[int], bytes]
PrimeLike = Parameters | str | SupportsIndex


class Scheme:
    """Alice, side ``"A"``, has the smaller prime of the two largest torsions; Bob has the other."""

    def __init__(self, prime: PrimeLike) -> None:
        self.parameters = parameters = prime if isinstance(prime, Parameters) else Parameters(prime)
        self.field = parameters.arithmetic
        usable = [torsion for ell, torsion in parameters.torsions.items() if ell <= MAX_TABLE_ELL]
        if len(usable) < 2:
            raise InputError(f"a key exchange needs two primes up to {MAX_TABLE_ELL} in p + 1")
        # The factor 4 is only there for the Montgomery form, if two odd torsions exist.
        largest = sorted(usable, key=lambda torsion: (torsion.order != 4, torsion.order))[-2:]
        alice, bob = sorted(largest, key=lambda torsion: torsion.ell)
        self.torsions = {"A": alice, "B": bob}
        self.sizes = KeySizes(
            parameters.prime.bits, alice.order, bob.order, parameters.message_bytes
        )
        #: Set this to a list to collect the names and values of what is computed.
        self.log: list[tuple[str, Any]] | None = None

    def __repr__(self) -> str:
        return f"{type(self).__name__} on {self.parameters.prime!r}"

    def _require_sike_shape(self) -> None:
        if not self.parameters.prime.is_sike_shaped:
            raise InputError("key compression needs a prime 2^a*3^b-1 with a >= 3 and b >= 1")

    def _sides(self, side: Side) -> tuple[Torsion, Torsion]:
        """Return the party's own torsion, then the other party's."""
        if side not in ("A", "B"):
            raise InputError(f"the side must be 'A' or 'B', not {side!r}")
        return self.torsions[side], self.torsions["B" if side == "A" else "A"]

    def _note(self, name: str, compute: Callable[[], Any]) -> None:
        if self.log is not None:
            self.log.append((name, compute()))

    def _secret(self, torsion: Torsion, secret: int) -> int:
        require(0 <= index(secret) < torsion.order, "the secret is out of range")
        self._note("secret", lambda: secret)
        return index(secret)

    def _kernel(
        self, torsion: Torsion, line: KummerLine, triple: Sequence[Element], secret: int
    ) -> XPoint:
        """Return `P + [k]Q`."""
        P, Q, difference = ((x, ONE) for x in triple)
        return line.ladder3(P, Q, difference, self._secret(torsion, secret))

    def _note_chain(self, chain: IsogenyChain, kernel: XPoint) -> None:
        self._note("kernel_x", lambda: self.field.div(*kernel))
        self._note("step_kernels_x", lambda: [self.field.div(*step.kernel) for step in chain.steps])
        self._note("step_curves_a", lambda: [step.codomain.coefficient() for step in chain.steps])

    def _shared(self, chain: IsogenyChain, width: int = 0) -> bytes:
        """Return the encoded `j`-invariant of the codomain."""
        j = self.field.compile(j_invariant)(chain.codomain.coefficient(), ONE)
        self._note("j", lambda: j)
        return encode_elements([j], width or self.sizes.element)
