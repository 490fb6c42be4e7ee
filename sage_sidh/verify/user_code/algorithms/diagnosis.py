"""Saying where the steps of an algorithm could no longer be followed, and why."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import permutations

from sage.all import QQ, PolynomialRing

from sage_sidh.readers.llvm.graph import Node, ancestors
from sage_sidh.readers.llvm.tracer import Site
from sage_sidh.verify.user_code.algorithms.exact import MAX_STEP_NODES, shape_of, worked_out
from sage_sidh.verify.user_code.algorithms.steps import Point, Steps

Sites = Callable[[Node], Iterator[Site]]

#: How many unexplained nodes are tried as the result of a doubling.
_TRIED = 10


def place(sites: Sites, node: Node) -> str:
    """Return the line that computes a node, after that of the call which it is in."""
    found = list(sites(node))
    if len(found) > 1:
        return f"{found[1].line}, in the call of {found[0].function}"
    return found[0].line if found else "the input"


def _unexplained(steps: Steps, outputs: Iterable[Node]) -> list[Node]:
    """Return the nodes that depend on points, and are a part of no known one."""
    coordinates = {node for pair in steps.known for node in pair}
    explained = set(coordinates)
    for node in coordinates:
        explained.update(ancestors(node.operands, coordinates, MAX_STEP_NODES) or ())
    nodes = ancestors(outputs) or ()
    return [k for k in nodes if k not in explained and steps.coordinates(k) != frozenset()]


def _other_curve(steps: Steps, X: Node, Z: Node) -> str | None:
    """Say on which curve two nodes are the double of a point, if they are that on some curve."""
    for P in steps.points_behind(X, Z):
        kernel = [P.curve.kernel.X, P.curve.kernel.Z] if P.curve.kernel else []
        shape = shape_of([X, Z, P.X, P.Z, P.curve.a], {P.X, P.Z, *kernel})
        worked = shape and worked_out(shape)
        if not worked or not all(worked.roots[:4]):
            continue
        x, doubled = worked.roots[2] / worked.roots[3], worked.roots[0] / worked.roots[1]
        a24 = ((x**2 - 1) ** 2 / (4 * x * doubled) - (x - 1) ** 2) / (4 * x)
        variables = {*a24.numerator().variables(), *a24.denominator().variables()}
        if a24 in (0, 1) or variables & {
            k for root in worked.roots[2:4] for k in root.numerator().variables()
        }:
            continue
        if a24 == (worked.roots[4] + 2) / 4:
            continue
        if not {str(k) for k in variables} <= {"a", "C"}:
            return "this doubles with the constant of another curve"
        A, C = PolynomialRing(QQ, "A, C").fraction_field().gens()
        shown = a24(*({"a": A / C, "C": C}.get(str(k), 0 * C) for k in a24.parent().gens()))
        return f"this doubles on the wrong curve: it takes (a + 2)/4 to be {shown}"
    return None


def first_fault(steps: Steps, outputs: Iterable[Node], sites: Sites) -> str:
    """Return the first place at which something is computed that is no known step."""
    if "x" in steps.claim.assumed:
        return "a differential addition gives nothing useful when the difference is (0, 0)"
    nodes = _unexplained(steps, outputs)
    if not nodes:
        return "the outputs are not the two coordinates of one point"
    coordinates = {node for pair in steps.known for node in pair}
    for X, Z, reason in steps.failures:
        if nodes[0] in (ancestors((X, Z), coordinates, MAX_STEP_NODES) or ()):
            return f"{place(sites, max(X, Z, key=lambda node: node.index))}: {reason}"
    if nodes[0].op == "choice":
        return f"{place(sites, nodes[0])}: what the scalar has swapped here is not a known point"
    for X, Z in permutations(nodes[:_TRIED], 2):
        if other := _other_curve(steps, X, Z):
            return f"{place(sites, X)}: {other}"
    return (
        f"{place(sites, nodes[0])}: this is no doubling, tripling, addition or isogeny that we know"
    )


def summary(results: Sequence[Point], sites: Sites) -> str:
    """Return how many steps of each kind lead to some points, and where they are."""
    seen, pending = dict.fromkeys(results), list(results)
    while pending:
        point = pending.pop()
        for source in (*point.sources, point.curve.kernel):
            if source and source not in seen:
                seen[source] = None
                pending.append(source)
    in_order = sorted((point for point in seen if point.step), key=lambda point: point.Z.index)
    counts = Counter((point.step, next(sites(point.Z)).function) for point in in_order)
    listed = [
        f"{count} {step.replace(' ', 's ', 1) if ' ' in step else step + 's'} in {function}"
        if count > 1
        else f"1 {step} in {function}"
        for (step, function), count in counts.items()
    ]
    return f"each step is proved where it is used: {', '.join(listed)}" if listed else ""
