"""The outputs of an algorithm: which points and which curve they are said to be, and whether so."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from sage.all import QQ, PolynomialRing

from sage_sidh._support.errors import InputError, quote
from sage_sidh._support.expression import Expression
from sage_sidh.readers.llvm.graph import Node
from sage_sidh.verify.user_code.algorithms.claims import AlgorithmClaim
from sage_sidh.verify.user_code.algorithms.diagnosis import Sites, first_fault
from sage_sidh.verify.user_code.algorithms.samples import Model
from sage_sidh.verify.user_code.algorithms.steps import NoStep, Point, Steps, WalkCurve


class Results:
    """
    The outputs by name, in groups that may share a factor. Each is a point as ``x`` or as
    ``(X : Z)``, the codomain in terms of ``a`` or of ``A`` and ``C``, or a plain integer.
    """

    def __init__(self, claim: AlgorithmClaim, meanings: Mapping[str, Expression]) -> None:
        """Sort the outputs into groups, refusing any that says too little."""
        self.claim, self.meanings = claim, meanings
        #: The names in each group, and for a point what follows x, X and Z in its symbols.
        self.points: dict[tuple[str, ...], str] = {}
        self.curves: list[tuple[str, ...]] = []
        self.integers: list[str] = []
        halves: dict[str, dict[str, str]] = {}
        projective = []
        for name, meaning in meanings.items():
            symbol = re.fullmatch(r"([xXZ])([0-9]?)", meaning.text.strip())
            if symbol and symbol[2] in claim.results:
                if symbol[1] == "x":
                    self.points[name,] = symbol[2]
                elif halves.setdefault(symbol[2], {}).setdefault(symbol[1], name) != name:
                    raise InputError(f"two outputs are said to be {symbol[0]}")
            elif len(meaning.terms) == 1 and not meaning.names:
                self.integers.append(name)
            elif claim.kernel and set(meaning.names) == {"a"}:
                self.curves.append((name,))
            elif claim.kernel and meaning.names and set(meaning.names) <= {"A", "C"}:
                projective.append(name)
            else:
                known = ", ".join(f"x{k}, X{k}, Z{k}" for k in claim.results)
                curve = ", or an expression in a, or in A and C" if claim.kernel else ""
                raise InputError(f"the output {quote(name)} must be one of {known}{curve}")
        for suffix, pair in halves.items():
            if len(pair) < 2:
                raise InputError(f"X{suffix} and Z{suffix} mean something only together; name both")
            self.points[pair["X"], pair["Z"]] = suffix
        self.curves += [tuple(projective)] if projective else []
        for names in self.curves:
            self._check_curve(names)
        if not self.points and not self.curves:
            raise InputError("no output is a point or a curve, so there is nothing to prove")

    def _check_curve(self, names: Sequence[str]) -> None:
        if any("^" in self.meanings[name].terms for name in names):
            raise InputError("a curve constant must be written without powers")
        a, C = PolynomialRing(QQ, "a, C").fraction_field().gens()
        try:
            first, *others = self._constants(names, a, C)
            ratios = [value / first for value in others]
        except ZeroDivisionError:
            ratios = []
        if any(k.derivative(C) for k in ratios) or not any(map(_is_invertible, ratios)):
            raise InputError(f"the curve is not determined by {', '.join(names)}, up to a factor")
        if len(names) > 1 and not first.derivative(C):
            raise InputError(f"{names[0]} does not scale with A and C; write it in terms of a")

    def _constants(self, names: Sequence[str], a: Any, C: Any = 1) -> list[Any]:
        """Return what some outputs are on a curve. One that is exact is followed by 1."""
        one = a.parent().one()
        symbols = {"a": a, "A": a * C, "C": one * C}
        found = [self.meanings[k].fold(lambda term: symbols.get(term, term) * one) for k in names]
        return [*found, one] if self.meanings[names[0]].names == ["a"] else found

    def _nodes(self, names: Sequence[str], nodes: Mapping[str, Node]) -> list[Node]:
        """Return the nodes of a group. One that is exact is followed by 1."""
        found = [nodes[name] for name in names]
        return found if len(found) > 1 else [*found, self.claim.graph.integer(1)]

    def assumptions(self) -> list[str]:
        """Return what an affine output takes for granted."""
        affine = [self._words(k) for names, k in self.points.items() if len(names) == 1]
        return [f"no affine result is at infinity: {', '.join(affine)}"] if affine else []

    def _words(self, suffix: str) -> str:
        return self.claim.wording.format(f"P{suffix}")

    def statement(self) -> str:
        """Return what is claimed of the outputs."""
        claims = [f"{_shown(names)} = {self._words(k)}" for names, k in self.points.items()]
        for names in self.curves:
            values = _shown([self.meanings[name].text for name in names])
            claims.append(f"{_shown(names)} = {values} of the codomain")
        claims += [f"{name} = {self.meanings[name].text}" for name in self.integers]
        return ", ".join(claims)

    def proved_points(self, nodes: Mapping[str, Node], steps: Steps, sites: Sites) -> list[Point]:
        """Return the points and the last kernel that the outputs are, or raise ``NoStep``."""
        claim = self.claim
        degree = claim.kernel.order if claim.kernel else 1
        finite = [claim.results[k] for names, k in self.points.items() if len(names) == 1]
        for point in steps.known.values():
            if point.curve.degree == degree and point.multiple.unsigned() in finite:
                steps.units.add(point.Z)
        points = []
        for names, suffix in self.points.items():
            found = steps.point(*self._nodes(names, nodes))
            if not found:
                raise NoStep(first_fault(steps, nodes.values(), sites))
            if found.multiple.unsigned() != claim.results[suffix]:
                off = min(
                    (sign * found.multiple - claim.results[suffix] for sign in (1, -1)),
                    key=lambda difference: len(difference.terms),
                )
                raise NoStep(f"each step is right, but {_shown(names)} is off by {off}")
            points.append(found)
        for name in self.integers:
            if nodes[name].integer != self.meanings[name].terms[0]:
                raise NoStep(f"{name} is not set to {self.meanings[name].text}")
        curves = [point.curve for point in points] or self._last_curves(steps)
        if points and any(curve is not curves[0] for curve in curves):
            raise NoStep("the outputs are not on one curve")
        if points and curves[0].degree != degree:
            raise NoStep(f"the walk stops short, by a factor of {degree // curves[0].degree}")
        for curve in curves:
            if all(self._is_curve(names, nodes, curve, steps) for names in self.curves):
                return [*points, curve.kernel] if curve.kernel else points
        raise NoStep(
            "the outputs are not the constants of the last curve"
            if curves
            else first_fault(steps, nodes.values(), sites)
        )

    def _last_curves(self, steps: Steps) -> list[WalkCurve]:
        """Return the curves at which the walk may end, though no point is taken there."""
        assert self.claim.kernel
        return [
            steps.codomain(K, order, sign)
            for K in list(steps.known.values())
            if (order := steps.kernel_order(K)) in (2, 3, 4)
            and order * K.curve.degree == self.claim.kernel.order
            for sign in (1, -1)
        ]

    def _is_curve(
        self, names: Sequence[str], nodes: Mapping[str, Node], curve: WalkCurve, steps: Steps
    ) -> bool:
        def law(a: Any) -> list[Any]:
            return self._constants(names, a)

        return not steps.prove(self._nodes(names, nodes), law, [curve.a], (), [curve.kernel])

    def compared(
        self, values: Mapping[str, Any], model: Model
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the groups in which some values differ from a right answer, and what that has."""
        one = model.a.parent().one()
        expected: dict[tuple[str, ...], list[Any]] = {
            (k,): [self.meanings[k].terms[0] * one, one] for k in self.integers
        }
        for names, suffix in self.points.items():
            x = model.abscissas[suffix]
            if x is not None or len(names) > 1:
                expected[names] = [one, 0 * one] if x is None else [x, one]
        expected |= {names: self._constants(names, model.a) for names in self.curves}
        got, wanted = {}, {}
        for names, right in expected.items():
            found = [values[name] for name in names] + [one] * (len(right) - len(names))
            # What a library makes of a division by zero is not known, so that refutes nothing.
            if all(k is not None for k in found) and not _are_proportional(found, right):
                got[_shown(names)], wanted[_shown(names)] = (
                    tuple(k) if len(names) > 1 else k[0] for k in (found, right)
                )
        return got, wanted


def _is_invertible(function: Any) -> bool:
    """Return whether a function of `a` determines `a`, as it does if it has degree 1."""
    return max(function.numerator().degree(), function.denominator().degree()) == 1


def _shown(names: Sequence[str]) -> str:
    return f"({' : '.join(names)})" if len(names) > 1 else names[0]


def _are_proportional(found: Sequence[Any], right: Sequence[Any]) -> bool:
    factor = next(u / v for u, v in zip(found, right) if v)
    return bool(factor) and list(found) == [factor * value for value in right]
