r"""
The functions of a doubling and of a tripling step in Miller's loop ([CJLNRU2017]_, §4.1).

Multiplying the running point `P` by `n` needs the function with divisor
`n(P) - ([n]P) - (n - 1)(O)`. It is `(Y - c(X))/(X - x([n]P))`, where `c` is the Taylor polynomial
of degree `n - 1` of the ordinate at `P`: a line for `n = 2`, and a parabola for `n = 3`.
"""

from sage.all import ZZ, CombinatorialFreeModule

from sage_sidh.verify.derive.board import Board, DerivationStep, NamedFunction
from sage_sidh.verify.derive.montgomery import write_cubic
from sage_sidh.verify.derive.rational import Formulas, variables
from sage_sidh.verify.derive.terms import Term, expanded, named, simplified
from sage_sidh.verify.specs.group_law import Curve


def line(_: int) -> Formulas:
    """Return the tangent `Y = c_1 X + c_0` at `(x, y)`, and the abscissa of the double."""
    x, y, a = variables("x, y, a")
    tangent = Curve(a).tangent((x, y))
    return {"c1": tangent.slope, "c0": tangent.intercept, "x2": Curve(a).multiple(x, 2)[0]}


def parabola(_: int) -> Formulas:
    """Return the parabola `Y = c_2 X^2 + c_1 X + c_0` at `(x, y)`, and `x([3]P)`."""
    x, y, a = variables("x, y, a")
    # On the twist by f(x) the point is (x, 1), and coefficients are free of y. Scale them back.
    c2, c1, c0 = (y * c for c in Curve(a, 1, Curve(a).f(x)).parabola((x, 1)))
    return {"c2": c2, "c1": c1, "c0": c0, "x3": Curve(a).multiple(x, 3)[0]}


def _point_on_the_curve() -> tuple[Board, NamedFunction]:
    board = Board("Y, X, y, x, a")
    _, X, y, x, a = board.letters
    board.say("Let $P = (x, y)$ be a point of the curve $Y^2 = f(X)$.")
    f = write_cubic(board, X, a)
    board.assume(y**2, f(x), solve_for=a)
    return board, f


def _write_divisors(board: Board, n: int, norm: Term) -> None:
    """Divide `l` by the vertical. The pole of `l` has the order of the degree of its ``norm``."""
    points = ["P", f"[{n}]P", f"-[{n}]P", "O"]
    divisors = CombinatorialFreeModule(ZZ, points, prefix="", bracket="(", string_quotes=False)
    P, multiple, opposite, O = (named(f"({point})", divisors.monomial(point)) for point in points)
    pole = norm.value.numerator().degree(board.ring("X"))
    board.say(
        f"So $l$ vanishes to order {n} at $P$ and once more, and has its only pole at $O$. The "
        f"zeros of a function add up to $O$, so the last is $-[{n}]P$. The vertical "
        f"$v = X - x_{n}$ through it removes that zero."
    )
    above = board.define(r"\mathrm{div}(l)", n * P + opposite - pole * O)
    below = board.define(r"\mathrm{div}(v)", multiple + opposite - 2 * O)
    wanted = n * P - multiple - (O if n == 2 else (n - 1) * O)
    board.define(r"\mathrm{div}(l/v)", above - below, wanted)


def line_steps(_: int, formulas: Formulas) -> list[DerivationStep]:
    """Find the line from its divisor, and clear its denominators."""
    board, f = _point_on_the_curve()
    Y, X, y, x, a = board.letters
    df = f.derivative()

    board.say(
        "A doubling step needs a function with divisor $2(P) - ([2]P) - (O)$. Begin with a line "
        "$l$ that vanishes twice at $P$: the tangent. Differentiating $Y^2 = f(X)$ gives its slope."
    )
    c1 = board.define("c_1", df(x) / (2 * y), board.copy(formulas["c1"]))
    c0 = board.define("c_0", y - c1 * x, board.copy(formulas["c0"]))
    tangent = board.define("l", Y - c1 * X - c0)

    board.say(
        "To find all its zeros, put $Y = c_1 X + c_0$ into the curve's equation. The three roots "
        "add up to $c_1^2 - a$, and two of them are $x$."
    )
    without_y = df(x) ** 2 / (4 * f(x)) - a - 2 * x
    x2 = board.define("x_2", c1**2 - a - 2 * x, without_y, board.copy(formulas["x2"]))
    norm = f(X) - (c1 * X + c0) ** 2
    board.equal(norm, (X - x) ** 2 * (X - x2))
    _write_divisors(board, 2, norm)

    board.say(
        "To avoid an inversion, multiply $l$ and $v$ by $4xy^2$. Solving $y^2 = f(x)$ for $a$ "
        "removes the curve's coefficient. These are the projective coefficients, at $Z = 1$."
    )
    ly = board.define("l_y", 4 * x * y**2)
    lx = board.define("l_x", ly * c1, board.substituted(ly * c1))
    l0 = board.define("l_0", -(ly * c0), board.substituted(-(ly * c0)))
    v0 = board.define("v_0", ly * x2, board.substituted(ly * x2))
    board.equal(tangent / (X - x2), (ly * Y - lx * X + l0) / (ly * X - v0))
    return board.steps


def parabola_steps(_: int, formulas: Formulas) -> list[DerivationStep]:
    """Find the parabola from its divisor, and clear its denominators."""
    board, f = _point_on_the_curve()
    Y, X, y, x, _a = board.letters
    df = f.derivative()
    ddf = df.derivative()

    board.say(
        "A tripling step needs a function with divisor $3(P) - ([3]P) - 2(O)$. Begin with one that "
        "vanishes three times at $P$: $Y$ minus its Taylor polynomial $y + t_1 (X - x) + "
        "t_2 (X - x)^2$. Square that, and compare with the Taylor polynomial of $f$."
    )
    t1 = board.define("t_1", df(x) / (2 * y), expanded(df(x).value) / (2 * y))
    without_y = 2 * f(x) * ddf(x) - df(x) ** 2
    t2 = board.define(
        "t_2",
        (ddf(x) / 2 - t1**2) / (2 * y),
        without_y / (8 * y**3),
        expanded(without_y.value) / (8 * y**3),
    )

    board.say("Collect the powers of $X$, and use $y^2 = f(x)$ to leave one factor $y$ in each.")
    c2 = board.define("c_2", t2, board.copy(formulas["c2"]))
    c1 = board.define("c_1", t1 - 2 * t2 * x, board.copy(formulas["c1"]))
    c0 = board.define("c_0", y - t1 * x + t2 * x**2, board.copy(formulas["c0"]))
    curve = board.define("l", Y - c2 * X**2 - c1 * X - c0)

    board.say(
        "To find all its zeros, put the parabola into the curve's equation. The product of the "
        "four roots is $c_0^2/c_2^2$, and three of them are $x$."
    )
    x3 = board.define("x_3", c0**2 / (c2**2 * x**3), board.copy(formulas["x3"]))
    norm = (c2 * X**2 + c1 * X + c0) ** 2 - f(X)
    board.equal(norm, c2**2 * (X - x) ** 3 * (X - x3))
    _write_divisors(board, 3, norm)

    board.say(
        "To avoid an inversion, multiply $l$ by $-8y^3$. These are the projective coefficients, at "
        "$Z = 1$. With the opposite sign of $l_y$ alone, the function would be that of $-P$."
    )
    ly = board.define("l_y", -(8 * y**3))
    l2, l1, l0 = (
        board.define(f"l_{k}", 8 * y**3 * c, simplified((8 * f(x) ** 2 * c / y).value))
        for k, c in ((2, c2), (1, c1), (0, c0))
    )
    board.equal(ly * curve, ly * Y + l2 * X**2 + l1 * X + l0)
    return board.steps
