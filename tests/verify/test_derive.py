"""Derivations against Sage's curves and isogenies, and their steps against what they print."""

import operator
import pickle
import re
from functools import cache
from math import prod
from random import Random

import pytest
from latex2mathml.converter import convert
from sage.all import GF, QQ, ZZ, EllipticCurve, PolynomialRing, sage_eval
from support import cli, refusal

from sage_sidh import InputError, derive
from sage_sidh.verify.derive import DERIVATIONS
from sage_sidh.verify.derive.board import Board
from sage_sidh.verify.derive.terms import simplified

#: The curve a = 6 has (p + 1)^2 points over this field, and p + 1 = 2^4 * 3^2 * 5 * 7 * 11.
F = GF(55439**2, "i", modulus=[1, 0, 1])
E = EllipticCurve(F, [0, 6, 0, 1, 0])
#: Up to degree 9: the result alone takes seconds in degree 11.
CASES = [(name, n) for name, recipe in DERIVATIONS.items() for n in recipe.degrees if n <= 9]

derived = cache(derive)


def points(seed):
    random = Random(seed)
    while True:
        x = F([random.randrange(55439), random.randrange(55439)])
        if E.is_x_coord(x):
            yield E.lift_x(x)


def kernel(n):
    """Return a generator of order n whose multiples avoid (0, 0), and its letters' values."""
    for P in points(n):
        K = (55440 // n) * P
        if all(k * K not in (E(0), E(0, 0)) for k in range(1, n)):
            abscissas = {f"x{k}": (k * K).xy()[0] for k in range(1, n // 2 + 1)}
            return K, {"a": F(6), "xK": K.xy()[0], **abscissas}


def at(function, values):
    point = [values.get(name, F(0)) for name in function.parent().variable_names()]
    top, bottom = (
        sum(F(c) * prod(map(pow, point, powers)) for powers, c in part.dict().items())
        for part in (function.numerator(), function.denominator())
    )
    return top / bottom


@pytest.mark.parametrize("n", range(1, 17))
def test_multiplication_is_sages(n):
    P = next(points(n))
    assert at(derived("xmul", n)[f"x([{n}]P)"], {"a": F(6), "x": P[0]}) == (n * P)[0]


def test_differential_addition_is_sages():
    P, Q = next(points(1)), next(points(2))
    plus, minus = (P + Q)[0], (P - Q)[0]
    values = {"xP": P[0], "xQ": Q[0], "xD": minus, "a": F(6)}
    assert {name: at(value, values) for name, value in derive("xadd").items()} == {
        "x(P+Q) + x(P-Q)": plus + minus,
        "x(P+Q) * x(P-Q)": plus * minus,
        "x(P+Q)": plus,
    }


@pytest.mark.parametrize("n", DERIVATIONS["y-map"].degrees)
def test_an_isogeny_is_sages_up_to_an_isomorphism(n):
    (K, values), both = kernel(n), derived("y-map", n)
    a, B = at(both["a'"], values), at(both["B'/B"], values)
    # (x, y) -> (B*x, B^2*y) takes B*y^2 = x^3 + a*x^2 + x to this curve.
    codomain = EllipticCurve([0, a * B, 0, B**2, 0])
    sample = [next(points(seed)) for seed in (100, 101, 102)]
    ours = []
    for P in sample:
        here = {**values, "x": P[0], "y": P[1]}
        ours.append(codomain(B * at(both["phi(x)"], here), B**2 * at(both["phi(y)"], here)))
    sages = E.isogeny(K)
    isomorphisms = sages.codomain().isomorphisms(codomain)
    assert ours in [[iso(sages(P)) for P in sample] for iso in isomorphisms]

    x_only = derived("odd-isogeny" if n % 2 else "even-isogeny", n)
    assert all(at(value, here) == at(both[name], here) for name, value in x_only.items())


@pytest.mark.parametrize("n", [2, 3, 4])
def test_the_dual_of_the_image_is_sages_multiple(n):
    (_, values), maps, P = kernel(n), derived("dual-y-map", n), next(points(100))
    here = {**values, "x": P[0], "y": P[1]}
    there = {**values, "x": at(maps["phi(x)"], here), "y": at(maps["phi(y)"], here)}
    assert E(at(maps["dual(x)"], there), at(maps["dual(y)"], there)) == n * P


@pytest.mark.parametrize(("name", "n"), [("doubling-line", 2), ("tripling-parabola", 3)])
def test_millers_functions_are_sages(name, n):
    P, Q = next(points(1)), next(points(2))
    c = {key: at(f, {"x": P[0], "y": P[1], "a": F(6)}) for key, f in derive(name).items()}
    ours = (Q[1] - sum(c[f"c{k}"] * Q[0] ** k for k in range(n))) / (Q[0] - c[f"x{n}"])
    # Sage's function is normalised at infinity, where the parabola's leading term is -c2*X^2.
    assert ours == P._miller_(Q, ZZ(n)) * (1 if n == 2 else -c["c2"])


@pytest.mark.parametrize(("name", "n"), [*CASES, ("xmul", 15), ("cyclotomic", 200)])
def test_steps_convert_to_mathml(name, n):
    steps = derived(name, n).steps
    assert steps and all(step.text.count("$") % 2 == 0 for step in steps)
    for step in steps:
        inline = step.text.split("$")[1::2]
        for latex in [*inline, *(equation.latex for equation in step.equations)]:
            assert "\\" not in convert(latex) and "<mi>&</mi>" not in convert(latex)
        assert "\\" not in repr(step)


@pytest.mark.exhaustive
def test_the_steps_hold_in_the_largest_degree():
    assert "x5" in repr(derive("odd-isogeny", 11).steps[-2])


@pytest.mark.parametrize(("name", "n"), [case for case in CASES if case[0] != "cyclotomic"])
def test_every_equation_holds_at_points_of_a_real_curve(name, n):
    """The board's own test of equality has no part in this one."""
    P, Q = next(points(100)), next(points(101))
    values = {"a": F(6), "X": F(17), "Y": F(19), "x": P[0], "y": P[1], "u": Q[0], "v": Q[1]}
    values |= {"xP": P[0], "yP": P[1], "xQ": Q[0], "yQ": Q[1], "xD": (P - Q)[0]}
    if n > 1:
        values |= kernel(n)[1]

    def value(side):
        is_function = hasattr(side, "denominator") and side not in ZZ
        return at(side.parent().fraction_field()(side), values) if is_function else side

    equations = [equation for step in derived(name, n).steps for equation in step.equations]
    assert len(equations) >= 3
    for equation in equations:
        first, *others = map(value, equation.sides)
        assert others and all(other == first for other in others), equation
        assert all(value(relation) == 0 for relation in equation.modulo), equation


@pytest.mark.parametrize(
    ("name", "n", "key"),
    [
        (name, n, key)
        for name, n, keys in [
            ("xadd", 2, ["x(P+Q) + x(P-Q)", "x(P+Q) * x(P-Q)", "x(P+Q)"]),
            ("odd-isogeny", 7, ["phi(x)", "a'", "B'/B"]),
            ("even-isogeny", 4, ["phi(x)", "a'", "B'/B"]),
            ("y-map", 5, ["phi(x)", "phi(y)", "a'", "B'/B"]),
            ("dual", 4, ["phi(x)", "dual(x)"]),
            ("dual-y-map", 2, ["phi(x)", "phi(y)", "dual(x)", "dual(y)"]),
            ("doubling-line", 2, ["c1", "c0", "x2"]),
            ("tripling-parabola", 3, ["c2", "c1", "c0", "x3"]),
            ("cyclotomic", 3, ["re(z^3)", "im(z^3)"]),
        ]
        for key in keys
    ],
)
def test_steps_do_not_lead_to_a_result_with_a_wrong_sign(name, n, key):
    formulas = dict(derived(name, n))
    formulas[key] = -formulas[key]
    with pytest.raises(AssertionError, match=" is not "):
        DERIVATIONS[name].steps(n, formulas)


def test_a_division_by_what_is_assumed_zero_proves_nothing():
    board = Board("y, x")
    y, x = board.letters
    board.say("A parabola.")
    board.assume(y, x**2)
    with pytest.raises(AssertionError):
        board.equal(x / (y - x**2), x / (y - x**2) + (y - x**2))


def from_latex(latex):
    """Read LaTeX back as a reader does: a space is a product."""
    text = re.sub(r"\^\{(\d+)\}", r"^\1", latex).replace(r"\left", "").replace(r"\right", "")
    while r"\frac" in text:
        text = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))", text)
    return re.sub(r"(?<=[\w)]) (?=[\w(])", "*", text.replace(r" \cdot ", "*"))


def test_a_term_reads_as_its_value():
    random, (x, a) = Random(1), Board("x, a").letters
    names = PolynomialRing(QQ, "x, a", order="lex").fraction_field().gens_dict()

    def tree(depth):
        if depth == 0:
            return random.choice([x, a])
        left = random.choice([tree(depth - 1), -tree(depth - 1), tree(depth - 1) ** 2])
        operands = [left, random.choice([tree(depth - 1), tree(0), 2, -3])]
        random.shuffle(operands)
        operation = random.choice([operator.add, operator.sub, operator.mul, operator.truediv])
        result = operation(*operands)
        return result if result.value != 0 else x

    for _ in range(40):
        written = tree(3)
        for term in (written, simplified(written.value)):
            assert sage_eval(term.text, dict(names)) == written.value
            assert sage_eval(from_latex(term.latex), dict(names)) == written.value


@pytest.mark.parametrize("name", DERIVATIONS)
def test_derivations_compare_and_pickle(name):
    derivation = derive(name)
    assert "steps" not in vars(derivation)
    copy = pickle.loads(pickle.dumps(derivation))
    assert copy == derivation != derive("xmul", 3) and repr(copy) == repr(derivation)
    assert copy.steps == derivation.steps == pickle.loads(pickle.dumps(derivation)).steps


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((3,), "name must be a string"),
        (("xmul", "3"), "degree must be an integer"),
        (("xmul", 2.0), "degree must be an integer"),
        (("xmul", True), "degree must be an integer"),
        (("xmul", 17), "degrees from 1 to 16"),
        (("even-isogeny", 3), "the degrees 2 and 4"),
        (("xadd", 3), "only the degree 2"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        derive(*arguments)


@pytest.mark.parametrize("name", DERIVATIONS)
def test_the_command_prints_the_steps_and_then_the_result(name):
    derivation = derive(name)
    text, brief = cli("derive", name).out, cli("derive", name, "--no-steps").out
    assert brief == f"{derivation.title}.\nFrom {derivation.method}.\n\n{derivation!r}\n"
    assert text.endswith(f"\n{derivation!r}\n") and all(repr(s) in text for s in derivation.steps)
    assert cli("derive", name, "--latex").out == derivation._latex_() + "\n"
    assert derivation.steps[0].equations[0].latex in cli("derive", name, "--latex", "--steps").out
    assert name in re.sub(r"-\n\s*", "-", cli("derive", "--help").out)


def test_an_unknown_name_suggests_near_ones():
    assert "did you mean y-map" in refusal("derive", "ymap")
