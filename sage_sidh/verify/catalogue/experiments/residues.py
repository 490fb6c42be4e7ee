r"""Exhaustive checks in small fields and modulo `\ell^e`, where branches and non-units occur."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

from sage.all import QQ

from sage_sidh.arithmetic.field import ONE, Field
from sage_sidh.arithmetic.sage_objects import SageField
from sage_sidh.formulas.field import conjugate, times_i
from sage_sidh.formulas.precomputed import double_and_add
from sage_sidh.protocol.compression.logarithms import NestedLogs
from sage_sidh.protocol.compression.scalars import expand, fold, normalise
from sage_sidh.verify.catalogue.cases import AtMost, Instance, Quantity
from sage_sidh.verify.catalogue.experiments.toys import field_name, parameters


def square_roots() -> Iterator[Instance]:
    """Compare the test for squares, and the root, with a table of all squares."""
    for p in (7, 11, 23, 43):
        field, elements = Field(p), list(product(range(p), range(p)))
        square = {(a, b): ((a * a - b * b) % p, 2 * a * b % p) for a, b in elements}
        squares = set(square.values())
        for a, b in elements:
            quantities = {"is_square(a + bi)": Quantity(field.is_square((a, b)), (a, b) in squares)}
            if (a, b) in squares:
                parts = list(square[field.root((a, b))])
                quantities["the parts of the root's square"] = Quantity(parts, [a, b])
            yield Instance(field_name(p), {"a": a, "b": b}, quantities)


def primitives() -> Iterator[Instance]:
    """Run the product by `i` and the conjugate on Sage's elements."""
    for p in (7, 11):
        sage = SageField(p)
        for a, b in product(range(p), repeat=2):
            z = sage.element((a, b))
            quantities = {
                "times_i(z)": Quantity(times_i(z), sage.element((-b, a))),
                "conjugate(z)": Quantity(conjugate(z), z**p),
            }
            yield Instance(field_name(p), {"z": z}, quantities)


def schedules() -> Iterator[Instance]:
    """Follow each schedule from 1."""
    for n in range(1, 1024):
        steps, multiple = double_and_add(n), 1
        for doubles in steps:
            multiple = 2 * multiple if doubles else multiple + 1
        quantities = {
            "the multiple": Quantity(multiple, n),
            "the number of steps": Quantity(len(steps), n.bit_length() + n.bit_count() - 2),
        }
        yield Instance("the integers", {"n": n}, quantities)


def digits(*choices: Sequence[int]) -> Iterator[Instance]:
    """Take the logarithm of each power of a pairing, with each choice of windows."""
    for (p, ell), windows in product(((191, 2), (647, 3)), choices):
        torsion = parameters(p).torsion(ell)
        log, h = NestedLogs(torsion.field, torsion.pairing, ell, torsion.exponent, windows), ONE
        for alpha in range(torsion.order):
            inputs = {"order": torsion.order, "windows": list(windows), "alpha": alpha}
            yield Instance(field_name(p), inputs, {"log(g^alpha)": Quantity(log(h), alpha)})
            h = torsion.field.mul(h, torsion.pairing)


def folded_scalars() -> Iterator[Instance]:
    r"""
    Check that compressing four scalars to three keeps the kernel `\langle P + [k]Q \rangle`.

    In a basis `R, S`, let `P = (a_0, b_0)` and `Q = (a_1, b_1)`, with a unit as determinant. From
    the three scalars and `k`, ``fold`` gives the point `(u, v)`, of which one coordinate is 1. It
    passes if its determinant with `P + [k]Q = (a_0 + ka_1, b_0 + kb_1)` is 0 modulo `n`: both have
    full order, so they then generate the same group.
    """
    for ell, n in ((2, 4), (3, 9)):
        for a0, b0, a1, b1 in product(range(n), repeat=4):
            is_basis = (a0 * b1 - a1 * b0) % ell != 0
            # Scaling P and Q by a unit changes no kernel, and can make a coordinate of P be 1 or
            # -1.
            if is_basis and {a0, b0} & {1, n - 1}:
                scalars = expand(*normalise((a0, b0, a1, b1), ell, n), ell)
                for k in range(0, n, ell):
                    swapped, m, _ = fold(scalars, k, ell, n)
                    u, v = (m, 1) if swapped else (1, m)
                    determinant = Quantity((u * (b0 + k * b1) - v * (a0 + k * a1)) % n, 0)
                    inputs = {"a0": a0, "b0": b0, "a1": a1, "b1": b1, "k": k}
                    yield Instance(f"Zmod({n})", inputs, {"their determinant": determinant})


def expected_trials() -> Iterator[Instance]:
    """Count the classes in `E/3E` that can start a basis, and those that can complete it."""
    classes = list(product(range(3), repeat=2))
    first = [(a, b) for a, b in classes if a or b]
    for a, b in first:
        second = [(c, d) for c, d in classes if (a * d - b * c) % 3]
        quantities = {
            "trials for the first": Quantity(QQ((len(classes), len(first))), QQ((9, 8))),
            "trials for the second": Quantity(QQ((len(classes), len(second))), QQ((3, 2))),
        }
        yield Instance("E/3E", {"the first class": [a, b]}, quantities)


def _passing(change: Sequence[int]) -> str:
    """Return lines for Sage that test whether at most one `t` accepts an alteration."""
    return (
        f"alpha, beta, gamma, delta = {change}\n"
        "len([t for t in Zmod(8) if alpha + t*beta == 0 and gamma + t*delta == 0]) <= 1\n"
    )


def _forgery(change: Sequence[int], bound: int) -> Instance:
    r"""
    Return the case in which an altered ciphertext may pass for at most ``bound`` secrets `t`.

    The ``change`` `(\alpha, \beta, \gamma, \delta)` is added, modulo 8, to the ciphertext's four
    scalars `(a_0, a_1, b_0, b_1)`. The receiver tests only `a_0 + ta_1` and `b_0 + tb_1`
    ([PDJ2020]_, §6, equation (9)). So the alteration *passes*, unnoticed, if it changes neither:
    `\alpha + t\beta = \gamma + t\delta = 0`.
    """
    alpha, beta, gamma, delta = change
    passing = sum((alpha + t * beta) % 8 == (gamma + t * delta) % 8 == 0 for t in range(8))
    inputs = {"alpha": alpha, "beta": beta, "gamma": gamma, "delta": delta}
    quantities = {"the number of t that pass": Quantity(passing, AtMost(bound))}
    return Instance("Zmod(8)", inputs, quantities, partial(_passing, change))


def forgeries() -> Iterator[Instance]:
    r"""Try every alteration: one `t` at most passes if `\beta` or `\delta` is odd, else half."""
    for alpha, beta, gamma, delta in product(range(8), repeat=4):
        if alpha or beta or gamma or delta:
            yield _forgery((alpha, beta, gamma, delta), bound=1 if beta % 2 or delta % 2 else 4)


def forgeries_pass_once() -> Iterator[Instance]:
    """Test the paper's bound of one `t`: adding 1 to each scalar meets it, adding 4 does not."""
    for amount in (1, 4):
        yield _forgery((amount, amount, amount, amount), bound=1)
