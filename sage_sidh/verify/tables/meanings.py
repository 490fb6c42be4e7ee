"""
What each table must satisfy.

Nothing is regenerated: any valid basis passes, and the other tables are judged against the basis
that was stored, with Sage's curves and pairing. Only the square root is the generator's own.
"""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import count, islice
from typing import Any

from sage.all import ZZ

from sage_sidh.params.field import Field
from sage_sidh.params.prime import Prime
from sage_sidh.params.sage_objects import SageField
from sage_sidh.verify.tables.stored import Stored


class Points:
    r"""Bases of the `\ell^e`-torsion, and what is derived from their points."""

    def __init__(
        self, prime: Prime, sage: SageField, ell: int, find: Callable[[str], Stored]
    ) -> None:
        self.sage, self.ell, self.exponent = sage, ell, prime.factors[ell]
        self.order = ZZ(ell) ** self.exponent
        #: Returns a sound table of this torsion by role, or raises ``Unjudged``.
        self.find = find
        self.g = cache(self._pairing)

    def _has_order(self, P: Any) -> bool:
        low = self.order // self.ell * P
        return bool(low) and not self.ell * low

    def _lift(self, curve: Any, x: Any) -> Any:
        """Return a point of full order with this abscissa, or ``None``."""
        _, a2, _, a4, a6 = curve.a_invariants()
        value, field = self.sage.pair(((x + a2) * x + a4) * x + a6), Field(self.sage.p)
        # Sage's own square root is slow in these fields. Its curve still checks ours.
        point = curve(x, self.sage.element(field.root(value))) if field.is_square(value) else None
        return point if point and self._has_order(point) else None

    def _independent(self, P: Any, Q: Any) -> bool:
        low = self.order // self.ell
        return (low * P).weil_pairing(low * Q, ZZ(self.ell)) != 1

    def triple(self, table: Stored) -> None:
        """Check `x(P), x(Q), x(P - Q)` on `E_6`."""
        xs = table.shaped("fp2", 3).values
        points = [self._lift(self.sage.curve(6), x) for x in xs]
        for k in (k for k in range(3) if points[k] is None):
            table.wrong(k, f"it is not the abscissa of a point of order {self.ell}^{self.exponent}")
        if not table.is_sound:
            return
        P, Q, _ = points
        if not self._independent(P, Q):
            table.wrong(0, "the two points are dependent", table.at(0), table.at(1))
        elif xs[2] not in ((P - Q).x(), (P + Q).x()):
            table.wrong(
                2, "the third point is not the difference of the others", *map(table.at, range(3))
            )
        elif self.ell == 2 and (self.order // 2 * Q).x() != 0:
            table.wrong(1, "the second point does not lie above (0, 0)")

    def image_triple(self, table: Stored) -> None:
        """Check a triple that is also the image of the pairing basis."""
        self.triple(table)
        if table.is_sound:
            (P, Q), i = self.basis(), self.sage.i
            for k, x in enumerate(R.x() for R in (P, Q, P - Q)):
                if table.values[k] != (x - 2 if self.ell == 2 else i * x * (x + i) / (x - i)):
                    places = table.at(k), self.find("pairing_basis").location()
                    table.wrong(k, "the point is not the image of the pairing basis", *places)

    def pairing_basis(self, table: Stored) -> None:
        """Check two points, and the special form that the line tables rely on."""
        values, curve = table.shaped("fp2", 4).values, self.sage.pairing_curve(self.ell)
        for k in (0, 2):
            lifted = self._lift(curve, values[k])
            if lifted is None:
                table.wrong(
                    k, f"it is not the abscissa of a point of order {self.ell}^{self.exponent}"
                )
            elif values[k + 1] not in (lifted.y(), -lifted.y()):
                table.wrong(k + 1, "it is not an ordinate of its point")
        if not table.is_sound:
            return
        P, Q, i = curve(*values[:2]), curve(*values[2:]), self.sage.i
        real = [(2 * P).x(), i * (2 * P).y(), *(2 * Q).xy()] if self.ell == 2 else P.xy()
        if not self._independent(P, Q):
            table.wrong(0, "the two points are dependent", table.at(0), table.at(2))
        elif any(self.sage.pair(z)[1] for z in real) or (
            self.ell > 2 and Q.xy() != (-P.x(), i * P.y())
        ):
            table.wrong(
                0, "the points do not have the form that the lines need", *map(table.at, range(4))
            )

    def basis(self) -> tuple[Any, Any]:
        """Return the stored pairing basis."""
        values, curve = self.find("pairing_basis").values, self.sage.pairing_curve(self.ell)
        return curve(*values[:2]), curve(*values[2:])

    def _pairing(self) -> Any:
        P, Q = self.basis()
        return P.tate_pairing(Q, self.order, 2)

    @staticmethod
    def _line(S: Any, T: Any) -> tuple[Any, Any, Any]:
        """Return the line through `S` and `T`, which Sage's group law says meets `-(S + T)`."""
        total = S + T
        other = T if S != T else -total
        if other == S:
            slope = (3 * S.x() ** 2 + S.curve().a4()) / (2 * S.y())
        else:
            slope = (other.y() - S.y()) / (other.x() - S.x())
        return slope, S.y() - slope * S.x(), total

    def doublings(self, second: bool) -> list[Any]:
        """Return the entries of a point's first line, then those of its later ones."""
        T, unit = self.basis()[second], 1 if second else self.sage.i
        slope, _, T = self._line(T, T)
        entries = [T.x(), T.y() / unit, *map(self.sage.field, map(int, self.sage.pair(slope)))]
        for _ in range(self.exponent - 2):
            slope, _, T = self._line(T, T)
            entries += [T.x(), T.y() / unit, slope * unit]
        return entries

    def odd_lines(self) -> tuple[list[Any], list[Any]]:
        """Return the entries of all rows but the last, and those of the last."""
        T, rows = self.basis()[0], []
        for remaining in reversed(range(self.exponent)):
            start, lines = T, []
            for bit in bin(self.ell)[3:]:
                for doubles in (True, False)[: 1 + int(bit)]:
                    if T + (other := T if doubles else start):
                        lines.append(self._line(T, other))
                        T = lines[-1][2]
            slopes, intercepts, ends = zip(*lines)
            xs = [R.x() for R in ends]
            if self.ell > 3:
                rows.append([entry for line in zip(slopes, intercepts, xs) for entry in line])
            elif remaining:
                rows.append([*slopes, *intercepts, xs[0] * xs[1], xs[0] + xs[1]])
            else:
                rows.append([*start.xy(), *slopes, *xs])
        return [entry for row in rows[:-1] for entry in row], rows[-1]


class Logs:
    """The logarithm tables of one torsion and one window."""

    def __init__(self, points: Points, width: int) -> None:
        self.points, self.width = points, width
        self.ell, self.exponent = points.ell, points.exponent
        self.rows = -(-self.exponent // width)

    def powers(self, signed: bool, shifted: bool = False) -> Iterator[Any]:
        """Yield the entries of a table."""
        w, rest = self.width, self.exponent % self.width
        digits = range(1, self.ell**w // 2 + 1) if signed else range(self.ell**w)
        base = 1 / self.points.g()
        for k in range(self.rows):
            yield from base.powers(digits.stop)[digits.start :]
            base **= self.ell ** (rest if shifted and k == 0 else w)

    def alpha(self, z: Any) -> Any:
        r"""Return the `\alpha` with `z = (\alpha + i)/(\alpha - i)`."""
        return self.points.sage.i * (z + 1) / (z - 1)

    def _rho(self) -> Any:
        return self.points.g() ** (2 ** (self.exponent - self.width))

    def _tree(self, roots: list[Any]) -> list[Any]:
        tree = [None, self.points.sage.field(1)]
        for n, root in enumerate(roots, 1):
            tree += [tree[n] + root, tree[n] - root]
        return tree

    def torus_roots(self, table: Stored) -> None:
        """Check the halving tree from its top, since each root defines the levels below it."""
        roots = table.shaped("fp", 2 ** (self.width - 3) - 1).values
        tree = self._tree(roots)
        for k in islice((k for k, s in enumerate(roots) if s**2 != tree[k + 1] ** 2 + 1), 1):
            table.wrong(k, "it is not a root of a^2 + 1 for its node a of the tree")

    def torus_digits(self) -> list[int]:
        """Return the logarithm of each value of the stored tree."""
        tree = self._tree(self.points.find("log_torus_roots").values if self.width > 3 else [])
        quarter, sigma = 2 ** (self.width - 2), self._rho() ** 2
        log = {self.alpha(sigma**d): d for d in range(1 - quarter, quarter + 1) if d}
        levels = (tree[2**j : 2 ** (j + 1)] for j in range(self.width - 2))
        listed = (a for level in levels for a in (*level, *(-b for b in reversed(level))))
        return [log[a] for a in (self.points.sage.field(0), *listed)]

    def torus_leaves(self) -> Iterator[Any]:
        """Yield the stored powers of the element of order `2^w`."""
        w, reversed_numbers = self.width, [0]
        yield self.alpha(self._rho() ** 2 ** (w - 2))
        for j in range(w - 2):
            yield from (
                self.alpha(self._rho() ** (2 ** (w - 3 - j) * (1 + 4 * t)))
                for t in reversed_numbers
            )
            reversed_numbers = [t + (bit << j) for t in reversed_numbers for bit in (0, 1)]


def check_path(table: Stored, rows: int) -> None:
    """Check that a traversal always splits its digits in two."""
    for z, first in enumerate(table.shaped("unsigned", rows + 1).values):
        if not (0 < first < z if z > 1 else first == 0):
            table.wrong(z, "it does not split that many digits")


def check_strategy(table: Stored, leaves: int) -> int:
    """Check that a strategy walks a whole tree, and return how many points it keeps."""
    stack, depth = [leaves], 0
    for k, b in enumerate(table.shaped("unsigned", leaves - 1).values):
        while stack[-1] == 1:
            stack.pop()
        n = stack.pop()
        if not 0 < b < n:
            table.wrong(
                k, f"it does not split a tree of {n} leaves; an earlier entry may be the cause"
            )
            break
        stack += [b, n - b]
        depth = max(depth, len(stack) - 1)
    return depth


def entangled_counters(sage: SageField, square: bool, length: int) -> list[int]:
    """Return the first `r` for which `1 + 2ir^2` is a square, or is not."""
    return list(
        islice(
            (r for r in count(1) if r > sage.p or (1 + 2 * sage.i * r * r).is_square() == square),
            length,
        )
    )


def check_non_square(table: Stored, values: Stored | None) -> None:
    """Check Elligator's `U`. It is wrong if the first two ``values`` agree on another."""
    (U,) = table.shaped("fp2", 1).values
    implied = (
        {(1 / v - 1) / r**2 for r, v in enumerate(values.shaped("fp2").values[:2], 1) if v}
        if values
        else set()
    )
    if U.is_square():
        table.wrong(0, "it is a square")
    elif values and len(implied) == 1 and U not in implied:
        places = [table.at(0)] + [values.at(0)] * (len(values.values) == 1)
        table.wrong(0, "it is not the U that its table was made with", *places)
