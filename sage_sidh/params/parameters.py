"""A prime with all the choices that determine its tables."""

import operator
from collections.abc import Mapping
from functools import cached_property
from typing import Any, SupportsIndex

from sage_sidh._support.arguments import require_flags
from sage_sidh._support.errors import InputError
from sage_sidh.arithmetic.field import Field
from sage_sidh.params.primes.reading import Prime, read_prime
from sage_sidh.params.torsion import elligator
from sage_sidh.params.torsion.prime_power import Torsion

MAX_MESSAGE_BYTES = 1024


def _within(value: SupportsIndex | None, default: int, limit: int, what: str) -> int:
    number = default if value is None else operator.index(value)
    if not 1 <= number <= limit:
        raise InputError(f"{what} must be between 1 and {limit} for this prime, not {number}")
    return number


class Parameters:
    r"""
    The parameters of a prime `p \equiv 3 \pmod 4`. Nothing but the proof that `p` is prime is
    computed until it is asked for.

    INPUT:

    - ``prime`` -- a preset such as ``"p434"``, an expression such as ``"4*3^2*5-1"``, or an
      integer
    - ``windows`` -- for each prime `\ell`, the window of its logarithm tables
    - ``entangled_length``, ``elligator_length`` -- entries in the Elligator tables for bases of
      even and of odd order (default: 17 and 20, or as many as a tiny field has)
    - ``message_bytes`` -- the length of SIKE's message (default: the preset's, or 16)

    EXAMPLES::

        sage: from sage_sidh import Parameters
        sage: Parameters("p434")
        Parameters of p434 = 2^216*3^137-1
        sage: Parameters("2^4*3^3-1", windows={5: 2})
        Traceback (most recent call last):
        ...
        InputError: 5 is not one of the small primes that divide p + 1
    """

    def __init__(
        self,
        prime: str | SupportsIndex | Prime,
        windows: Mapping[int, int] | None = None,
        *,
        entangled_length: int | None = None,
        elligator_length: int | None = None,
        message_bytes: int | None = None,
    ) -> None:
        self.prime = read_prime(prime)
        self.p = self.prime.value
        self.arithmetic = field = Field(self.p)
        #: The windows that were given.
        self.windows = {operator.index(k): operator.index(w) for k, w in (windows or {}).items()}
        self.torsions = {
            ell: Torsion(self.prime, field, ell, self.windows.get(ell))
            for ell in self.prime.factors
        }
        for ell in self.windows:
            self.torsion(ell)

        room = {
            "entangled": elligator.MAX_LENGTH,
            "odd": min(elligator.MAX_LENGTH, self.p // 2),
        }
        if self.p < 8 * elligator.MAX_LENGTH:
            found = (elligator.entangled_r(field, square, room["odd"]) for square in (True, False))
            room["entangled"] = max(1, min(map(len, found)))
        #: The values that the three options take when they are not given.
        self.defaults = {
            "entangled_length": min(elligator.ENTANGLED_LENGTH, room["entangled"]),
            "elligator_length": min(elligator.ODD_LENGTH, room["odd"]),
            "message_bytes": self.prime.preset.message_bytes,
        }
        self.entangled_length = _within(
            entangled_length,
            self.defaults["entangled_length"],
            room["entangled"],
            "a table's length",
        )
        self.elligator_length = _within(
            elligator_length, self.defaults["elligator_length"], room["odd"], "a table's length"
        )
        self.message_bytes = _within(
            message_bytes, self.defaults["message_bytes"], MAX_MESSAGE_BYTES, "the message's length"
        )

    def __repr__(self) -> str:
        return f"Parameters of {self.prime!r}"

    def torsion(self, ell: int) -> Torsion:
        r"""
        Return the data of the `\ell`-power torsion.

        EXAMPLES::

            sage: from sage_sidh import Parameters
            sage: Parameters("p434").torsion(3).exponent
            137
        """
        if ell not in self.torsions:
            raise InputError(f"{ell} is not one of the small primes that divide p + 1")
        return self.torsions[ell]

    @cached_property
    def _sage(self) -> Any:
        from sage_sidh.arithmetic.sage_objects import SageField

        return SageField(self.p)

    def field(self) -> Any:
        r"""
        Return Sage's `\mathbb{F}_p(i)`.

        EXAMPLES::

            sage: from sage_sidh import Parameters
            sage: Parameters(431).field()
            Finite Field in i of size 431^2
        """
        return self._sage.field

    def curve(self, a: Any = 6) -> Any:
        r"""
        Return the curve `y^2 = x^3 + ax^2 + x`, by default SIKE's starting curve.

        EXAMPLES::

            sage: from sage_sidh import Parameters
            sage: Parameters(431).curve().order() == 432^2
            True
        """
        return self._sage.curve(a)

    def basis(self, ell: int, compressed: bool = False) -> tuple[Any, Any]:
        r"""
        Return the basis of the `\ell`-power torsion of :meth:`curve` that plain or compressed
        keys are made with. The tables fix it up to one common sign. For a basis of another curve,
        use :func:`sage_sidh.protocol.torsion_basis`.

        EXAMPLES::

            sage: from sage_sidh import Parameters
            sage: P, Q = Parameters("4*3^2*5-1").basis(3)
            sage: P.weil_pairing(Q, 9).multiplicative_order()
            9
        """
        require_flags(compressed=compressed)
        torsion = self.torsion(ell)
        triple = torsion.basis_x if compressed and torsion.order != 4 else torsion.plain_basis_x
        return self._sage.lift_triple(self.arithmetic, self.arithmetic.element(6), triple)

    def pairing_basis(self, ell: int) -> tuple[Any, ...]:
        r"""
        Return the points whose Miller lines are tabulated: on `y^2 = x^3 - 11x + 14` for
        `\ell = 2`, and on `y^2 = x^3 + x` otherwise ([NR2019]_, §5.2).

        EXAMPLES::

            sage: from sage_sidh import Parameters
            sage: P, Q = Parameters(431).pairing_basis(2)
            sage: P.tate_pairing(Q, 16, 2).multiplicative_order()
            16
        """
        torsion = self.torsion(ell)
        if torsion.order == 4:
            raise InputError(f"there is no pairing basis: {torsion.why_no_tables}")
        curve = self._sage.pairing_curve(ell)
        return tuple(self._sage.point(curve, point) for point in torsion.pairing_basis)

    def strategy(self, ell: int) -> list[int]:
        r"""
        Return the optimal strategy for the chain of `\ell`-isogenies, or of 4-isogenies for
        `\ell = 2`, in SIKE's order ([CH2017]_, §2).

        EXAMPLES::

            sage: from sage_sidh import Parameters
            sage: Parameters("p434").strategy(2)[:5]
            [48, 28, 16, 8, 4]
        """
        return self.torsion(ell).strategy.flattened()
