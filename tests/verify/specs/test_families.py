"""
A usual formula of each newer family is proved, and gives the answers of an independent source. So
its specification gives them too. Each mutant of it is refuted, or gives those answers as well.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import family_oracles as oracles
import pytest
from mutants import mutants
from sage.all import set_random_seed

from sage_sidh import InputError, prove
from sage_sidh._support.assignments import assignment_table
from sage_sidh._support.expression import parse
from sage_sidh.program.listing import Register
from sage_sidh.readers.text import read_text_program
from sage_sidh.verify.prover.decision import decide
from sage_sidh.verify.prover.limits import Deadline
from sage_sidh.verify.prover.obligation import Obligation
from sage_sidh.verify.specs import specification


class Formula(NamedTuple):
    """Each name in ``inputs`` holds that symbol. The output ``oX`` is the result ``X``."""

    spec: str
    oracle: Callable
    inputs: str
    #: Each set of results with its weights, or with none if it is exact.
    results: dict[str, tuple[int, ...]]
    text: str

    @property
    def listing(self):
        return read_text_program(self.text)

    def input_bindings(self):
        items = (item if "=" in item else f"{item}={item}" for item in self.inputs.split())
        return {Register(k): parse(v) for k, v in assignment_table(list(items)).items()}

    def output_bindings(self):
        return {Register(f"o{name}"): parse(name) for name in " ".join(self.results).split()}

    def obligation(self, listing=None):
        bindings = self.input_bindings(), self.output_bindings()
        return Obligation.of(listing or self.listing, specification(self.spec), *bindings)

    def gives(self, listing, instance):
        given, results = instance
        inputs = {k: v.fold(lambda t: given.get(t, t)) for k, v in self.input_bindings().items()}
        memory = listing.run(inputs, next(iter(inputs.values())).parent())
        for names, weights in self.results.items():
            got = [memory[Register(f"o{name}")] for name in names.split()]
            wanted = [results[name] for name in names.split()]
            scale = got[weights.index(1)] / wanted[weights.index(1)] if weights else 1
            expected = [w * scale**k for w, k in zip(wanted, weights or [0] * len(wanted))]
            if not scale or not all(map(is_equal, got, expected)):
                return False
        return True


def is_equal(a, b):
    return a == b if a.parent().is_exact() else abs(a - b) < abs(b) / 10**30


def hadamard(out, a, b, c, d):
    """Return the lines that put the transform of four expressions into out0 to out3."""
    return (
        f"{out}p = {a} + {b}; {out}m = {a} - {b}; {out}q = {c} + {d}; {out}n = {c} - {d}\n"
        f"{out}0 = {out}p + {out}q; {out}1 = {out}m + {out}n\n"
        f"{out}2 = {out}p - {out}q; {out}3 = {out}m - {out}n\n"
    )


def squared(out, names):
    return hadamard(out, *(f"{name}^2" for name in names.split()))


JACOBIAN, PLANE, LINE, THETA = (2, 3, 1), (1, 1, 1), (1, 1), (1, 1, 1, 1)
TWO_POINTS = "a XP YP ZP XQ YQ ZQ"
CHORD = """u = YQ*ZP - YP*ZQ; v = XQ*ZP - XP*ZQ; w = ZP*ZQ
r = u^2*w - v^2*(a*w + XP*ZQ + XQ*ZP); oX = v*r; oY = u*(XP*ZQ*v^2 - r) - YP*ZQ*v^3; oZ = v^3*w
"""
CUBICAL_SUM = "oX = (XP*XQ - ZP*ZQ)^2/XD; oZ = (XP*ZQ - XQ*ZP)^2/ZD\n"
EDWARDS_IMAGE = "oY = (Y + T)*m^2 - (T - Y)*n^2; oT = (Y + T)*m^2 + (T - Y)*n^2\n"

FORMULAS = [
    Formula(
        "jacobian.add",
        partial(oracles.full_addition, (2, 3)),
        TWO_POINTS,
        {"X Y Z": JACOBIAN},
        """u = XP*ZQ^2; w = XQ*ZP^2; v = YP*ZQ^3; dy = YQ*ZP^3 - v; dx = w - u; oZ = dx*ZP*ZQ
        oX = dy^2 - dx^2*(u + w) - a*oZ^2; oY = dy*(u*dx^2 - oX) - v*dx^3""",
    ),
    Formula(
        "jacobian.double",
        partial(oracles.full_doubling, (2, 3)),
        "a X Y Z",
        {"X Y Z": JACOBIAN},
        """m = 3*X^2 + Z^2*(2*a*X + Z^2); oZ = 2*Y*Z; s = 4*X*Y^2
        oX = m^2 - a*oZ^2 - 2*s; oY = m*(s - oX) - 8*Y^4""",
    ),
    Formula(
        "homogeneous.add", partial(oracles.full_addition, LINE), TWO_POINTS, {"X Y Z": PLANE}, CHORD
    ),
    Formula(
        "homogeneous.double",
        partial(oracles.full_doubling, LINE),
        "a X Y Z",
        {"X Y Z": PLANE},
        """u = 3*X^2 + 2*a*X*Z + Z^2; v = 2*Y*Z; r = u^2*Z - v^2*(a*Z + 2*X)
        oX = v*r; oY = u*(X*v^2 - r) - Y*v^3; oZ = v^3*Z""",
    ),
    Formula(
        "weierstrass.double",
        oracles.short_doubling,
        "X Y Z T",
        {"X Y Z T": (2, 3, 1, 4)},
        """m = 3*X^2 + T; s = 4*X*Y^2; r = 8*Y^4
        oX = m^2 - 2*s; oY = m*(s - oX) - r; oZ = 2*Y*Z; oT = 2*r*T""",
    ),
    Formula(
        "weierstrass.from_montgomery",
        oracles.to_short,
        "a X Y Z",
        {"X Y Z T": (2, 3, 1, 4)},
        "oX = X + a*Z^2/3; oY = Y; oZ = Z; oT = (1 - a^2/3)*Z^4",
    ),
    Formula(
        "weierstrass.to_montgomery",
        oracles.from_short,
        "a X Y Z",
        {"X Y Z": JACOBIAN},
        "oX = X - a*Z^2/3; oY = Y; oZ = Z",
    ),
    Formula("curve", oracles.constants, "k=A+2*C m=4*C", {"A C": LINE}, "oA = 4*k - 2*m; oC = m"),
    Formula(
        "isomorphism",
        oracles.isomorphism,
        "a a2 X Z",
        {"X Z": LINE},
        """n = (3 - a^2)*(2*a2^3 - 9*a2); d = (3 - a2^2)*(2*a^3 - 9*a)
        oX = 3*n*X + (n*a - d*a2)*Z; oZ = 3*d*Z""",
    ),
    Formula(
        "iso2.origin",
        oracles.isogeny_from_origin,
        "a r X Z",
        {"A C": LINE, "X Z": LINE},
        "oA = -2*a; oC = r; oX = X^2 + a*X*Z + Z^2; oZ = r*X*Z",
    ),
    Formula(
        "cubical.double",
        oracles.cubical_doubling,
        "a X Z",
        {"X Z": ()},
        "oX = (X^2 - Z^2)^2; oZ = 4*X*Z*(X^2 + a*X*Z + Z^2)",
    ),
    Formula("cubical.add", oracles.cubical_step, "XP ZP XQ ZQ XD ZD", {"X Z": ()}, CUBICAL_SUM),
    Formula(
        "cubical.step",
        oracles.cubical_step,
        "a XP ZP XQ ZQ XD ZD",
        {"X Z X2 Z2": ()},
        CUBICAL_SUM + "oX2 = (XP^2 - ZP^2)^2; oZ2 = 4*XP*ZP*(XP^2 + a*XP*ZP + ZP^2)",
    ),
    Formula(
        "miller.add",
        oracles.miller_addition,
        f"{TWO_POINTS} xU yU top bottom",
        {"X Y Z": PLANE, "top bottom": LINE},
        CHORD
        + "otop = top*(v*(yU*ZP - YP) - u*(xU*ZP - XP))*oZ; obottom = bottom*v*ZP*(xU*oZ - oX)",
    ),
    Formula(
        "miller.line",
        oracles.miller_line,
        "a x y xU yU",
        {"rise run": LINE, "top bottom": LINE},
        """orise = 3*x^2 + 2*a*x + 1; orun = 2*y
        otop = orun*(yU - y) - orise*(xU - x); obottom = orun""",
    ),
    Formula(
        "edwards.step",
        oracles.edwards_step,
        "ea ed YP TP YQ TQ YD TD",
        {"Y T": LINE, "Y2 T2": LINE},
        """m = (TD - YD)*(YP*TQ + YQ*TP)^2; n = (TD + YD)*(YP*TQ - YQ*TP)^2; oY = m - n; oT = m + n
        e = TP^2 - YP^2; u = (ea - ed)*YP^2*TP^2; v = e*((ea - ed)*YP^2 + ea*e)
        oY2 = u - v; oT2 = u + v""",
    ),
    Formula(
        "edwards.iso:3",
        partial(oracles.edwards_isogeny, 3),
        "ea ed YK TK Y T",
        {"Y T": LINE, "ea ed": LINE},
        "m = Y*TK + T*YK; n = Y*TK - T*YK; oea = ea^3*TK^8; oed = ed^3*YK^8\n" + EDWARDS_IMAGE,
    ),
    Formula(
        "edwards.iso:5",
        partial(oracles.edwards_isogeny, 5),
        "ea ed YK TK YK2 TK2 Y T",
        {"Y T": LINE, "ea ed": LINE},
        """m = (Y*TK + T*YK)*(Y*TK2 + T*YK2); n = (Y*TK - T*YK)*(Y*TK2 - T*YK2)
        oea = ea^5*(TK*TK2)^8; oed = ed^5*(YK*YK2)^8\n"""
        + EDWARDS_IMAGE,
    ),
    Formula(
        "torus.mul",
        oracles.torus_product,
        "X1 Y1 X2 Y2",
        {"X Y": LINE},
        "oX = X1*X2 - Y1*Y2; oY = X1*Y2 + X2*Y1",
    ),
    Formula(
        "theta.double",
        oracles.theta_doubling,
        "x y z t x0 y0 z0 t0",
        {"X Y Z T": THETA},
        squared("n", "x0 y0 z0 t0")
        + squared("p", "x y z t")
        + hadamard("r", *(f"p{k}^2/n{k}" for k in range(4)))
        + "oX = r0/x0; oY = r1/y0; oZ = r2/z0; oT = r3/t0",
    ),
    Formula(
        "theta.add",
        oracles.theta_addition,
        "xP yP zP tP xQ yQ zQ tQ xD yD zD tD x0 y0 z0 t0",
        {"X Y Z T": THETA},
        squared("n", "x0 y0 z0 t0")
        + squared("p", "xP yP zP tP")
        + squared("q", "xQ yQ zQ tQ")
        + hadamard("r", *(f"p{k}*q{k}/n{k}" for k in range(4)))
        + "oX = r0/xD; oY = r1/yD; oZ = r2/zD; oT = r3/tD",
    ),
    Formula(
        "theta.isogeny",
        oracles.theta_isogeny,
        "x y z t "
        + " ".join(f"{c}{k}=T{n}[{k}]" for n, c in ((1, "e"), (2, "f")) for k in range(4)),
        {"X0 Y0 Z0 T0": THETA, "X Y Z T": THETA},
        squared("u", "e0 e1 e2 e3")
        + squared("v", "f0 f1 f2 f3")
        + squared("p", "x y z t")
        + "B = u1/u0; C = v2/v0; D = B*v3/v1\n"
        + hadamard("n", "1", "B", "C", "D")
        + hadamard("r", "p0", "p1/B", "p2/C", "p3/D")
        + "oX0 = n0; oY0 = n1; oZ0 = n2; oT0 = n3; oX = r0; oY = r1; oZ = r2; oT = r3",
    ),
    Formula(
        "theta.isogeny.kernel",
        oracles.theta_isogeny_from_kernel,
        "x y z t A=d[0] B=d[1] C=d[2] D=d[3]",
        {"X0 Y0 Z0 T0": THETA, "X Y Z T": THETA},
        squared("p", "x y z t")
        + hadamard("n", *"ABCD")
        + hadamard("r", "p0/A", "p1/B", "p2/C", "p3/D")
        + "oX0 = n0; oY0 = n1; oZ0 = n2; oT0 = n3; oX = r0; oY = r1; oZ = r2; oT = r3",
    ),
]
each_formula = pytest.mark.parametrize("formula", FORMULAS, ids=lambda formula: formula.spec)


def instance(formula):
    set_random_seed(1)
    return formula.oracle()


@each_formula
def test_the_usual_formula_is_proved_and_is_right_on_an_independent_instance(formula):
    assert formula.gives(formula.listing, instance(formula))
    assert decide(formula.obligation(), Deadline(120)).verdict == "proved"


@pytest.mark.exhaustive
@each_formula
def test_every_mutant_is_refuted_or_right(formula):
    example, verdicts = instance(formula), Counter()
    for change, listing in mutants(formula):
        try:
            obligation = formula.obligation(listing)
        except InputError:
            continue
        verdict = decide(obligation, Deadline(120)).verdict
        verdicts[verdict] += 1
        assert verdict == "refuted" or (verdict == "proved" and formula.gives(listing, example)), (
            change
        )
    print(dict(verdicts))
    assert verdicts["refuted"] > 5 * verdicts["proved"]


def test_a_cubical_sum_may_be_off_by_a_constant_and_by_nothing_else():
    def judged(top, bottom):
        text = f"U = {top}*(XP*XQ - ZP*ZQ)^2; V = {bottom}*(XP*ZQ - XQ*ZP)^2"
        return prove(text, "cubical.add", "XP, ZP, XQ, ZQ, XD, ZD", "U=X, V=Z")

    result = judged("(-3/(4*XD))", "(-3/(4*ZD))")
    assert (result.verdict, result.details["constants"]) == ("proved", {"X, Z": "-3/4"})
    assert "-3/4" in result.statement and "-3/4" in dict(result.facts())["Constant"][0]
    assert "constants" not in judged("(1/XD)", "(1/ZD)").details
    for top, bottom in [("ZD", "XD"), ("(4/XD)", "(2/ZD)"), ("(0/XD)", "(0/ZD)")]:
        assert judged(top, bottom).verdict == "refuted"


@pytest.mark.parametrize("scales", ["1 -1 1", "t t t", "t^2 t^3 -t", "0 0 0", "t^2 t^3 0"])
def test_weighted_coordinates_take_the_powers_of_one_factor(scales):
    def verdict(scales):
        text = "t = X + 5; U = ({})*X; V = ({})*Y; W = ({})*Z".format(*scales.split())
        return prove(text, "jacobian.copy", "X, Y, Z", "U=X, V=Y, W=Z").verdict

    assert verdict("t^2 t^3 t") == verdict("1 -1 -1") == "proved"
    assert verdict(scales) == "refuted"


def test_the_factors_of_a_product_are_told_apart():
    for second, verdict in (("Z2", "proved"), ("Z1", "refuted")):
        text = f"U1 = X1/Z1; U2 = X2/{second}"
        inputs = "X1=X_1, Z1=Z_1, X2=X_2, Z2=Z_2"
        assert prove(text, "pair:xmul:1", inputs, "U1=x_1, U2=x_2").verdict == verdict


def test_a_textbook_miller_step_is_told_of_the_conjugate():
    text = "g = f^2*(yU - y - slope*(xU - x))/(xU - x2)"
    result = prove(text, "affine.double", "f, x, y, slope, xU, yU, x2", "g=f")
    assert result.verdict == "refuted" and "conjugate" in result.details["causes"][-1]
