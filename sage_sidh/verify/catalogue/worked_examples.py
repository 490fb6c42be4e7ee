r"""
Counterexamples that lie in a paper's own setting.

The prover refutes a misprint at any point that meets its specification, and that may be a point
which the paper's algorithm never reaches. These run the printed lines on values that it does reach.
The code that a reader pastes into Sage is the code that the audit runs.

EXAMPLES::

    sage: from sage_sidh.verify.catalogue.worked_examples import POWERINGS
    sage: print(POWERINGS.counterexample())
    over the integers, at e = 16, w1 = 8, w2 = 4, w3 = 2: got the powerings = 40;
    expected the powerings = 32
"""

from dataclasses import dataclass

import sage.all
from sage.repl.preparse import preparse

from sage_sidh.verify.prover.finding import Example


@dataclass(frozen=True, kw_only=True)
class WorkedExample:
    """Plain Sage code that sets ``printed`` as a paper does, and ``correct`` to the right value."""

    #: What the two values are values of.
    quantity: str
    over: str
    code: str
    #: The variables of the code that say which case it is.
    shown: tuple[str, ...]

    def counterexample(self) -> Example | None:
        """Run the code. Return the case, or ``None`` if the printed value is right in it."""
        names = dict(vars(sage.all))
        exec(preparse(self.code), names)
        printed, correct = names["printed"], names["correct"]
        if printed == correct:
            return None
        return Example(
            field=self.over,
            symbols={},
            inputs={name: names[name] for name in self.shown},
            got={self.quantity: printed},
            expected={self.quantity: correct},
            snippet=f"{self.code}printed == correct\n",
        )


def _quadratic_field(p: int) -> str:
    return f"F = GF({p}^2, 'i', modulus=[1, 0, 1]); i = F.gen()\n"


_KERNEL_OF_ORDER_7 = """\
A = GF(19)(8); E = EllipticCurve([0, A, 0, 1, 0]); P = E(6, 4)
assert P.order() == 7
xs = [(k*P).x() for k in (1, 2, 3)]
x = polygen(GF(19)); u = prod(x*t - 1 for t in xs); v = prod(x - t for t in xs)
"""

NUMERATOR_DERIVATIVE = WorkedExample(
    quantity="u'",
    over="GF(19)",
    shown=("A", "xs"),
    code=_KERNEL_OF_ORDER_7
    + """\
printed = sum(prod(s*(x*t - 1) for t in xs if t != s) for s in xs)
correct = u.derivative()
""",
)

SECOND_COEFFICIENT = WorkedExample(
    quantity="c2",
    over="GF(19)",
    shown=("A", "xs", "A1"),
    code=_KERNEL_OF_ORDER_7
    + """\
sigma, pi = sum(1/t - t for t in xs), prod(xs)
A1 = (6*sigma + A)*pi^2  # the paper's A'
phi = x*u^2/v^2
G = pi^2*(x^3 + A*x^2 + x)*phi.derivative()^2 - (phi^3 + A1*phi^2 + phi)
printed = pi^2*(A*pi^2 - A1 - 6*sigma*pi^2)
correct = x.parent()(v^6*G)[2]
""",
)

SQUARE_ROOT = WorkedExample(
    quantity="the square of the root",
    over="GF(11^2)",
    shown=("a", "b", "z", "alpha", "beta"),
    code=_quadratic_field(11)
    + """\
a, b = F(0), F(2)  # 2i is the square of 1 + i
z = (a + (a^2 + b^2)^((11 + 1)//4))/2
alpha = z^((11 + 1)//4); beta = b/(2*alpha)
assert alpha^2 != z  # so the second branch is taken
printed = (beta - alpha*i)^2
correct = a + b*i
""",
)

NON_SQUARE_UPDATE = WorkedExample(
    quantity="the product",
    over="GF(11^2)",
    shown=("a", "b", "r"),
    code=_quadratic_field(11)
    + """\
a, b, r = 1, 1, 2
assert not (a + b*i).is_square() and not (4 + i).is_square()
printed = r*(4*a - b) + r*(a + 4*b)*i
correct = (a + b*i)*(4 + i)*r^2
""",
)

_WINDOWS = "e, w1, w2, w3 = 16, 8, 4, 2\n"

POWERINGS = WorkedExample(
    quantity="the powerings",
    over="the integers",
    shown=("e", "w1", "w2", "w3"),
    code=_WINDOWS
    + """\
printed = e/2*(e/w1 + w1/w2 + w2/w3 + w3 - 3)
correct = 0  # the recursion, from the innermost window outwards
for size, w in [(w3, 1), (w2, w3), (w1, w2), (e, w1)]:
    correct = size/2*(size/w - 1) + size/w*correct
""",
)

DIVISIONS = WorkedExample(
    quantity="the bound",
    over="the integers",
    shown=("e", "w1", "w2", "w3"),
    code=_WINDOWS
    + """\
printed = e*(1/w1 + 1/w2 + 1/w3 + w3/w2)
correct = e/w1 + e/w1*(w1/w2 + w1/w2*(w2/w3 + w2/w3*w3))
""",
)

TWISTED_TANGENT = WorkedExample(
    quantity="g",
    over="GF(23^2)",
    shown=("Q", "U"),
    code=_quadratic_field(23)
    + """\
E = EllipticCurve(F, [-11, 14]); Q = E(4, 9*i); U = E(i + 1, 10*i + 3)
assert Q.order() == 4
w, z = Q.xy(); kappa = (3*w^2 - 11)/(2*z)  # the table, as it is defined
printed = i*kappa*(w - U.x()) - (U.y() - i*z)  # g in line 11 of Algorithm 2
correct = (3*w^2 - 11)/(2*Q.y())*(U.x() - w) + Q.y() - U.y()  # the tangent at Q
""",
)

LAST_TRIPLING = WorkedExample(
    quantity="the pairing",
    over="GF(11^2)",
    shown=("P", "U"),
    code=_quadratic_field(11)
    + """\
E = EllipticCurve(F, [1, 0]); P = E(5, 8); U = E(2*i + 1, 1)
assert P.order() == 3  # so the last step is the whole loop
row = P.x(), P.y(), (3*P.x()^2 + 1)/(2*P.y()), (2*P).x()
x, y, x2, slope = row  # line 14
f = (slope*(U.x() - x) - (U.y() - y))*(U.x() - x)*(U.x() - x2)^11  # lines 15 to 17
printed = f^((11^2 - 1)//3)
correct = P.tate_pairing(U, 3, 1, q=11^2)
""",
)

_ENTANGLED = (
    _quadratic_field(23)
    + """\
A, u0, r = F(6), 1 + i, 1
x1 = -A/(1 + u0^2*r^2); f = lambda x: x^3 + A*x^2 + x
assert not x1.is_square() and f(x1).is_square()  # as an entangled basis needs
"""
)

FIRST_ORDINATE = WorkedExample(
    quantity="y1^2",
    over="GF(23^2)",
    shown=("A", "u0", "r", "x1"),
    code=_ENTANGLED + "printed, correct = x1, f(x1)\n",
)

SECOND_ORDINATE = WorkedExample(
    quantity="y2^2",
    over="GF(23^2)",
    shown=("A", "u0", "r", "x1"),
    code=_ENTANGLED
    + """\
y1 = f(x1).sqrt()
printed, correct = (u0*r*y1^5)^2, f(u0^2*r^2*x1)
""",
)

CURVE_VALUE = WorkedExample(
    quantity="t",
    over="GF(23^2)",
    shown=("A", "u0", "r", "x1"),
    code=_ENTANGLED + "printed, correct = x1*(x1 + A)*x1 + 1, f(x1)\n",
)

SECOND_BRANCH = WorkedExample(
    quantity="y^2",
    over="GF(23^2)",
    shown=("A", "x1", "c", "d", "alpha", "beta"),
    code=_ENTANGLED
    + """\
a = A[0]; c, d = f(x1).list()
z = (c + (c^2 + d^2)^((23 + 1)//4))/2
alpha = z^((23 + 1)//4); beta = d/(2*alpha)
assert alpha^2 != z  # so the second branch is taken
printed, correct = (-beta - a*i)^2, c + d*i
""",
)
