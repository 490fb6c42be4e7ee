r"""
A prime with all the choices that determine its tables.

For a prime `p \equiv 3 \pmod 4`, the curve `E_6: y^2 = x^3 + 6x^2 + x` is supersingular, and its
group over `\mathbb{F}_{p^2} = \mathbb{F}_p(i)` is `(\mathbb{Z}/(p + 1))^2`. So each prime power
`\ell^e` in `p + 1` gives a *torsion* `E_6[\ell^e]`, whose subgroups are the kernels of isogenies.
Nearly every table belongs to one torsion. Fixed rules choose its basis, and a user chooses only
sizes: the windows of the logarithms, and a few lengths.

The work is done on gmpy2's integers, in the attributes ``prime``, ``arithmetic`` and ``torsions``.
The attribute ``p`` and the methods that return fields, curves and points are for users, and load
Sage. Code that must run without Sage takes the prime from ``prime.value``.

EXAMPLES:

The primes of `p + 1` each have a basis, whose Weil pairing has the full order::

    sage: from sage_sidh import Parameters
    sage: parameters = Parameters("2^5*3^2*5-1")
    sage: for ell, e in (parameters.p + 1).factor():
    ....:     P, Q = parameters.basis(ell)
    ....:     print(ell^e, P.weil_pairing(Q, ell^e).multiplicative_order())
    32 32
    9 9
    5 5
"""

from collections.abc import Callable, Mapping
from functools import cached_property, partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Final, NamedTuple, SupportsIndex

from sage_sidh._support.arguments import as_dict, as_flag, as_integer
from sage_sidh._support.errors import InputError, quote
from sage_sidh._support.threads import require_main_thread
from sage_sidh.arithmetic.field import Field
from sage_sidh.params.primes.reading import Prime, read_prime
from sage_sidh.params.torsion import elligator
from sage_sidh.params.torsion.logarithm_tables import default_window
from sage_sidh.params.torsion.prime_power import Torsion

if TYPE_CHECKING:
    from sage_sidh.arithmetic.sage_objects import SageField

MAX_MESSAGE_BYTES = 1024


class _Length(NamedTuple):
    """The value of an option, and the value that it takes when it is not given."""

    value: int
    default: int


def _length(given: object, name: str, *, usual: int, limit: int) -> _Length:
    """Check the option ``name``. Its default is the usual value, unless that passes the limit."""
    default = min(usual, limit)
    value = default if given is None else as_integer(given, name)
    if not 1 <= value <= limit:
        raise InputError(f"{name} must be between 1 and {limit} for this prime, not {value}")
    return _Length(value, default)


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
    - ``need_curves`` -- if false, any odd prime is accepted, and may then have no torsions

    Parameters are equal if their primes, windows and lengths are, however those were written.

    EXAMPLES::

        sage: from sage_sidh import Parameters
        sage: Parameters("p434")
        Parameters of p434 = 2^216*3^137-1
        sage: Parameters(431, windows={3: 2})
        Parameters of p9 = 2^4*3^3-1 with windows={3: 2}
        sage: Parameters(431) == Parameters("16*27 - 1") == loads(dumps(Parameters(431)))
        True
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
        need_curves: bool = True,
    ) -> None:
        self.prime: Final = read_prime(prime)
        if as_flag(need_curves, "need_curves"):
            self._require_curves()
        if message_bytes is None:
            message_bytes = self.prime.scheme.message_bytes
        self.arithmetic: Final = Field(self.prime.value)
        #: The windows that were given.
        self.windows: Final[Mapping[int, int]] = (
            {} if windows is None else as_dict(windows, "windows", as_integer, as_integer)
        )
        self.torsions: Final[Mapping[int, Torsion]] = {
            ell: Torsion(self.prime, self.arithmetic, ell, self.windows.get(ell))
            for ell in self.prime.factors
            if not self.prime.why_no_curves
        }
        for ell in self.windows:
            self.torsion(ell)  # This refuses a prime that does not divide p + 1.
        self._lengths: Final = {
            "entangled_length": _length(
                entangled_length,
                "entangled_length",
                usual=elligator.ENTANGLED_LENGTH,
                limit=elligator.longest_entangled_table(self.arithmetic),
            ),
            "elligator_length": _length(
                elligator_length,
                "elligator_length",
                usual=elligator.ODD_LENGTH,
                limit=elligator.longest_odd_table(self.arithmetic),
            ),
            "message_bytes": _length(
                message_bytes,
                "message_bytes",
                usual=self.prime.preset.message_bytes,
                limit=MAX_MESSAGE_BYTES,
            ),
        }

    def _require_curves(self) -> None:
        if reason := self.prime.why_no_curves:
            raise InputError(f"{quote(self.prime.expression)} has the wrong shape: {reason}")

    @property
    def p(self) -> Any:
        r"""
        The prime, as a Sage integer. Where Sage is not installed it is Python's.

        EXAMPLES::

            sage: from sage_sidh import Parameters
            sage: (Parameters("p434").p + 1).factor()
            2^216 * 3^137
        """
        if find_spec("sage") is None:
            return self.prime.value
        from sage.all import ZZ

        return ZZ(self.prime.value)

    @property
    def entangled_length(self) -> int:
        """The entries of each Elligator table for bases of even order."""
        return self._lengths["entangled_length"].value

    @property
    def elligator_length(self) -> int:
        """The entries of the Elligator table for bases of odd order."""
        return self._lengths["elligator_length"].value

    @property
    def message_bytes(self) -> int:
        """The length of SIKE's message."""
        return self._lengths["message_bytes"].value

    def changed_windows(self) -> dict[int, int]:
        r"""
        Return the windows that are not the default ones.

        EXAMPLES::

            sage: from sage_sidh import Parameters
            sage: Parameters("p434", windows={2: 4, 3: 5}).changed_windows()
            {3: 5}
        """
        return {
            ell: torsion.window.width
            for ell, torsion in self.torsions.items()
            if torsion.window.width != default_window(ell, torsion.exponent)
        }

    def changed_lengths(self) -> dict[str, int]:
        r"""
        Return the lengths that are not the default ones, by the names of their arguments.

        EXAMPLES::

            sage: from sage_sidh import Parameters
            sage: Parameters("p434", elligator_length=20, message_bytes=32).changed_lengths()
            {'message_bytes': 32}
        """
        return {
            name: length.value
            for name, length in self._lengths.items()
            if length.value != length.default
        }

    def _key(self) -> tuple[object, ...]:
        windows = tuple(torsion.window for torsion in self.torsions.values())
        return self.prime.value, windows, tuple(self._lengths.values())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Parameters):
            return NotImplemented
        return self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __reduce__(self) -> tuple[Callable[..., "Parameters"], tuple[object, ...]]:
        # A pickle holds the choices alone. What was computed from them is computed again.
        return self._remake(self.windows), ()

    def _remake(self, windows: Mapping[int, int]) -> Callable[[], "Parameters"]:
        lengths = {name: length.value for name, length in self._lengths.items()}
        return partial(Parameters, self.prime, windows, need_curves=False, **lengths)

    def with_windows(self, windows: Mapping[int, int]) -> "Parameters":
        r"""
        Return the same parameters with these windows in place of the ones that were given.

        EXAMPLES::

            sage: from sage_sidh import Parameters
            sage: Parameters("p546").with_windows({2: 7})
            Parameters of p546 = 2^273*3^172-1 with windows={2: 7}, message_bytes=24
        """
        return self._remake(windows)()

    def __repr__(self) -> str:
        changes = [f"{name}={length}" for name, length in self.changed_lengths().items()]
        if windows := self.changed_windows():
            changes.insert(0, f"windows={windows}")
        if changes:
            return f"Parameters of {self.prime!r} with {', '.join(changes)}"
        return f"Parameters of {self.prime!r}"

    def torsion(self, ell: int) -> Torsion:
        r"""
        Return the data of the `\ell`-power torsion.

        EXAMPLES::

            sage: from sage_sidh import Parameters
            sage: Parameters("p434").torsion(3).exponent
            137
        """
        ell = as_integer(ell, "ell")
        self._require_curves()
        if ell not in self.torsions:
            raise InputError(f"{ell} is not one of the small primes that divide p + 1")
        return self.torsions[ell]

    @property
    def _sage(self) -> "SageField":
        require_main_thread()
        return self._sage_field

    @cached_property
    def _sage_field(self) -> "SageField":
        from sage_sidh.arithmetic.sage_objects import SageField

        self._require_curves()
        return SageField(self.prime.value)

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
        # Sage's own conversion would read None as 0, a list as a polynomial and a string as code.
        a = self._sage.element(self._sage.pair(a, "a"))
        if a**2 == 4:
            raise InputError("a must not be 2 or -2, for which the curve is singular")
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
        torsion = self.torsion(ell)
        if as_flag(compressed, "compressed") and torsion.has_pairing_basis:
            triple = torsion.basis_x
        else:
            triple = torsion.plain_basis_x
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
        if not torsion.has_pairing_basis:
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
