r"""
Real curves and points that meet a claim's assumptions, and what the claim asks for on them.

The expected values come from Sage's curves and isogenies, and owe nothing to the laws or the steps
of a proof. A refutation is a sample on which the code's own arithmetic gives something else.

EXAMPLES::

    sage: from sage_sidh.readers.llvm.graph import Graph
    sage: from sage_sidh.verify.user_code.algorithms.claims import AlgorithmClaim, walk
    sage: from sage_sidh.verify.user_code.algorithms.samples import sample_of
    sage: claim = AlgorithmClaim(Graph(), {})
    sage: walk(claim, 5r, ell=3r)
    sage: sample_of(claim, {}, None).points["K"].order() == 3^5
    True
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from random import Random
from typing import Any, NamedTuple

from sage.all import GF, ZZ, EllipticCurve, is_pseudoprime, seed

from sage_sidh.readers.llvm.graph import Node
from sage_sidh.verify.user_code.algorithms.claims import AlgorithmClaim, Kernel
from sage_sidh.verify.user_code.algorithms.multiples import Multiple

#: Small, so that a counterexample can be read, and 3 modulo 4.
_SMALL_PRIME = 10007
_ATTEMPTS = 200


class NoSample(Exception):
    """Why the assumptions of a claim could not be met."""


class Model(NamedTuple):
    """A Montgomery curve, and the abscissa on it of each result. That of infinity is ``None``."""

    a: Any
    abscissas: dict[str, Any]


class Sample(NamedTuple):
    """A value for each symbol of a claim, and the points that those are."""

    field: Any
    values: dict[Node, Any]
    points: dict[str, Any]

    def point(self, multiple: Multiple, scalar: int) -> Any:
        """Return a multiple of the given points."""
        total = next(iter(self.points.values())).curve().zero()
        for name, point in self.points.items():
            terms = multiple.part(name).terms.items()
            total += sum(n for (_, bits), n in terms if bits & scalar == bits) * point
        return total

    def expected(self, claim: AlgorithmClaim, scalar: int) -> list[Model]:
        """Return each answer that is right. The codomain of a walk has six Montgomery models."""
        points = {suffix: self.point(k, scalar) for suffix, k in claim.results.items()}
        curve = next(iter(points.values())).curve()
        if not claim.kernel:
            return [Model(curve.a2(), {k: P.x() if P else None for k, P in points.items()})]
        K = self.point(claim.kernel.generator, scalar)
        K.set_order(claim.kernel.order, check=False)
        isogeny = curve.isogeny(K, algorithm="factored")
        images = {suffix: isogeny(P) for suffix, P in points.items()}
        cubic = isogeny.codomain().two_division_polynomial().monic()
        return [
            Model(
                (3 * root + cubic[2]) / scale,
                {k: (P.x() - root) / scale if P else None for k, P in images.items()},
            )
            for root in cubic.roots(multiplicities=False)
            for scale in cubic.derivative()(root).sqrt(all=True, extend=False)
        ]


def quadratic_field(p: int) -> Any:
    """Return GF(p²), with `i` as its generator."""
    return GF((p, 2), "i", modulus=[1, 0, 1], proof=False)


def _curve(field: Any, a: Any) -> Any:
    if field(a) ** 2 == 4:
        raise NoSample("the curve is singular")
    return EllipticCurve(field, [0, a, 0, 1, 0])


def _plain_points(claim: AlgorithmClaim, field: Any) -> Iterator[dict[str, Any]]:
    """Yield points for a claim that has no kernel."""
    for _ in range(_ATTEMPTS):
        a = field.random_element() if claim.a.integer is None else claim.a.integer
        curve = _curve(field, a)
        points = {name: curve.random_point() for name in claim.points}
        if "x" in claim.assumed:
            yield {"P": curve(0, 0)}
        elif "D" in points:
            P, Q = points["P"], points["Q"]
            # An odd prime in the order of P, and not in that of Q, keeps P + [m]Q from 2-torsion.
            if ell := min(P.order().odd_part().prime_divisors(), default=None):
                Q *= ell ** Q.order().valuation(ell)
                yield {"P": P, "Q": Q, "D": P - Q}
        else:
            yield points


def _unmet(kernel: Kernel, points: Mapping[str, Any]) -> str | None:
    """Return an assumption of a walk that some points do not meet."""
    low = {name: kernel.order // kernel.ell * P for name, P in points.items()}
    for name in sorted(points.keys() - {"D"}):
        is_kernel = any(name == term[0] for term in kernel.generator.terms)
        if is_kernel and (not low[name] or kernel.ell * low[name]):
            return f"{name} does not have order {kernel.ell}^{kernel.exponent}"
        if not is_kernel and not kernel.ell * low[name]:
            return f"{name} may be in the kernel"
    if "K" in low:
        return None if low["K"].x() else "K lies above (0, 0)"
    if low["P"].x() == low["Q"].x():
        return "P and Q are not a basis"
    return "Q does not lie above (0, 0)" if kernel.ell == 2 and low["Q"].x() else None


def _walk_points(
    claim: AlgorithmClaim, kernel: Kernel, field: Any, abscissas: Mapping[str, Any]
) -> Iterator[dict[str, Any]]:
    """Yield points for a walk, some of which may have their ``abscissas`` from tables."""
    a = claim.a.integer
    if a is None:  # A neighbour of the curve with a = 6, which is supersingular like that one.
        a = 2 - 4 * (-3 + field(8).sqrt()) ** 2
    curve, fixed = _curve(field, a), {}
    for name, x in abscissas.items():
        if not curve.is_x_coord(x):
            raise NoSample(f"the table's {name} is not on the curve")
        fixed[name] = curve.lift_x(x)
    if {"P", "Q", "D"} & fixed.keys():
        if not {"P", "Q", "D"} <= fixed.keys():
            raise NoSample("only some of P, Q and D are in tables")
        P, Q, D = (fixed[name] for name in "PQD")
        if D not in (P - Q, Q - P, P + Q, -P - Q):
            raise NoSample("the table's D is not P - Q")
        fixed["Q"] = Q if D in (P - Q, Q - P) else -Q
    cofactor = ZZ(field.characteristic() + 1) // kernel.order
    for _ in range(1 if "P" in fixed and "D" in fixed else _ATTEMPTS):
        points = {name: fixed.get(name) or curve.random_point() for name in claim.points}
        for name, _ in {(name, 0) for name, _ in kernel.generator.terms if name not in fixed}:
            points[name] *= cofactor
        if "D" in points:
            points["D"] = points["P"] - points["Q"]
        if not (unmet := _unmet(kernel, points)):
            yield points
    raise NoSample(f"in the tables, {unmet}" if fixed else "no such points were found")


def sample_of(
    claim: AlgorithmClaim, stored: Mapping[Node, Sequence[int]], modulus: int | None
) -> Sample:
    """
    Return a sample in which some symbols have the values that are ``stored`` in tables. It is over
    a field of the characteristic ``modulus``, if that is given.
    """
    kernel = claim.kernel
    if modulus is None and kernel:
        multiples = (20 * kernel.order * k for k in count(100))
        modulus = next(n - 1 for n in multiples if is_pseudoprime(n - 1))
    p = modulus or _SMALL_PRIME
    if p.bit_length() > 64 and not kernel and "D" in claim.points:
        raise NoSample("no points were found in the library's own field")
    field = GF(p, proof=False) if claim.is_real else quadratic_field(p)
    with seed(0):
        if kernel:
            tables = {k: field(stored[P.x]) for k, P in claim.points.items() if P.x in stored}
            candidates = _walk_points(claim, kernel, field, tables)
        else:
            candidates = _plain_points(claim, field)
        for points in candidates:
            if all(P and (P.x() or "x" in claim.assumed) for P in points.values()):
                break
        else:
            raise NoSample("no such points were found")
    values = {scale: field(k + 2) for k, scale in enumerate(claim.scales)}
    values |= {claim.points[name].x: P.x() for name, P in points.items()}
    values[claim.a] = next(iter(points.values())).curve().a2()
    return Sample(field, {k: v for k, v in values.items() if k.op == "symbol"}, points)


def scalars(claim: AlgorithmClaim) -> list[int]:
    """Return some scalars for a claim: the small ones first, then the extreme and random ones."""
    random, end = Random(0), 1 << claim.length
    chosen = [1, 2, 3, 0, end - 1, end // 2, *(random.randrange(end) for _ in range(4))]
    for bit, value in claim.fixed_bits.items():
        chosen = [k & ~(1 << bit) | value << bit for k in chosen]
    return [k for k in dict.fromkeys(chosen) if k < end]
