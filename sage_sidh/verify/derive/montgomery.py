r"""
Doubling, differential addition and `x([n]P)` on `y^2 = x^3 + ax^2 + x`, from chords and tangents.

Here and in the modules beside this one, a derivation is two functions. The first returns the
formulas, by the quickest way. The second is given those formulas, reaches them again in steps that
a reader can follow, and fails if it arrives anywhere else.
"""

from typing import Any

from sage_sidh.verify.derive.board import Board, DerivationStep, NamedFunction
from sage_sidh.verify.derive.rational import Formulas, evaluate, variables
from sage_sidh.verify.derive.terms import Term, expanded, named, simplified
from sage_sidh.verify.specs.group_law import Curve

#: Beyond this multiplier, x([n]P) is too long to be read in the middle of a derivation.
_LARGEST_SHOWN = 4


def write_cubic(board: Board, X: Term, a: Term) -> NamedFunction:
    """Write and return the right-hand side `f` of a Montgomery curve."""
    return board.function("f", X, X**3 + a * X**2 + X)


def addition(_: int) -> Formulas:
    """Return the sum and the product of `x(P + Q)` and `x(P - Q)`, and so one from the other."""
    xP, xQ, xD, a = variables("xP, xQ, xD, a")
    f = Curve(a).f
    # x(P ± Q) = middle ∓ 2*yP*yQ/(xP - xQ)^2, and the square of the second part has no ordinate.
    middle = (f(xP) + f(xQ)) / (xP - xQ) ** 2 - a - xP - xQ
    product = middle**2 - 4 * f(xP) * f(xQ) / (xP - xQ) ** 4
    return {"x(P+Q) + x(P-Q)": 2 * middle, "x(P+Q) * x(P-Q)": product, "x(P+Q)": product / xD}


def addition_steps(_: int, formulas: Formulas) -> list[DerivationStep]:
    """Eliminate the ordinates from the chord through `P` and `Q`."""
    board = Board("X, yP, yQ, xP, xQ, xD, a")
    X, yP, yQ, xP, xQ, xD, a = board.letters
    board.say("Let $P$ and $Q$ be points of the curve $Y^2 = f(X)$ with different abscissas.")
    f = write_cubic(board, X, a)
    board.assume(yP**2, f(xP))
    board.assume(yQ**2, f(xQ))

    board.say(
        "Put the chord through $P$ and $Q$ into the curve's equation. The three roots of the cubic "
        "that results add up to $m^2 - a$, and the third is the abscissa of $P + Q$."
    )
    slope = board.define("m", (yP - yQ) / (xP - xQ))
    plus = board.define("x(P+Q)", slope**2 - a - xP - xQ)
    board.equal(f(X) - (slope * (X - xP) + yP) ** 2, (X - xP) * (X - xQ) * (X - plus))

    board.say("For $P - Q$, change the sign of $y_Q$.")
    minus = board.define("x(P-Q)", ((yP + yQ) / (xP - xQ)) ** 2 - a - xP - xQ)

    board.say(
        "Expand the squares, and replace $y_P^2$ and $y_Q^2$ by values of $f$. Only one term is "
        "left with ordinates, and it has opposite signs in the two."
    )
    common = f(xP) + f(xQ) - (a + xP + xQ) * (xP - xQ) ** 2
    S = board.define("S", common, expanded(common.value))
    board.equal(plus, (S - 2 * yP * yQ) / (xP - xQ) ** 2)
    board.equal(minus, (S + 2 * yP * yQ) / (xP - xQ) ** 2)

    board.say("So that term cancels from the sum, and is squared in the product.")
    board.equal(plus + minus, 2 * S / (xP - xQ) ** 2, board.copy(formulas["x(P+Q) + x(P-Q)"]))
    board.equal(
        plus * minus,
        (S**2 - 4 * f(xP) * f(xQ)) / (xP - xQ) ** 4,
        board.copy(formulas["x(P+Q) * x(P-Q)"]),
    )

    board.say("If the difference is known, the product gives $x(P+Q)$, and does not need $a$.")
    board.assume(xD, minus, solve_for=xD)
    board.equal(plus, board.copy(formulas["x(P+Q)"]))
    return board.steps


def _laws() -> tuple[Any, Any]:
    """Return `x([2]P)`, and `x(P + Q) + x(P - Q)`, in `x = x(P)`, `a` and `u = x(Q)`."""
    x, a, u = variables("x, a, u")
    curve = Curve(a)
    return curve.multiple(x, 2)[0], 2 * ((curve.f(x) + curve.f(u)) / (x - u) ** 2 - a - x - u)


def _multiples(*wanted: int) -> dict[int, Any]:
    """Return `x([k]P)` for each wanted `k`, and for those that halving it up or down leads to."""
    double, both = _laws()
    x, a = variables("x, a")
    known = {1: x}

    def multiple(k: int) -> Any:
        if k not in known:
            low, high = multiple(k // 2), multiple(k - k // 2)
            known[k] = evaluate(both, high, a, low) - x if k % 2 else evaluate(double, low, a, low)
        return known[k]

    for k in wanted:
        multiple(k)
    return known


def multiple(n: int) -> Formulas:
    """Return `x([n]P)` as a function of `x = x(P)`."""
    return {f"x([{n}]P)": _multiples(n)[n]}


def multiple_steps(n: int, formulas: Formulas) -> list[DerivationStep]:
    """Derive the two laws, and list the substitutions into them that gave the result."""
    board = Board("X, y, v, x, u, a")
    X, y, v, x, u, a = board.letters
    result = formulas[f"x([{n}]P)"]
    board.say("Let $P = (x, y)$ be a point of the curve $Y^2 = f(X)$.")
    f = write_cubic(board, X, a)
    board.assume(y**2, f(x))
    if n == 1:
        board.define("x([1]P)", board.copy(result))
        return board.steps

    board.say(
        "Put the tangent at $P$ into the curve's equation. The three roots of the cubic that "
        "results add up to $m^2 - a$. Two are $x$, and the third is the abscissa of $[2]P$."
    )
    df = f.derivative()
    slope = board.define("m", df(x) / (2 * y), expanded(df(x).value) / (2 * y))
    double = board.define("x([2]P)", slope**2 - a - 2 * x)
    board.equal(f(X) - (slope * (X - x) + y) ** 2, (X - x) ** 2 * (X - double))

    board.say("The ordinate appears only as $y^2 = f(x)$, so doubling is a function $D$ of $x$.")
    doubling_law, addition_law = _laws()
    board.define("D(x)", double, df(x) ** 2 / (4 * f(x)) - a - 2 * x, board.copy(doubling_law))

    multiples = {**_multiples(n // 2, n - n // 2), n: result}
    rule = "An even multiple is a double."
    if any(k % 2 for k in multiples if k > 1):
        board.say(
            "In the same way, chords through $P$ and $(u, v)$ or $(u, -v)$ give the abscissas of "
            "the difference and the sum. Their total $S$ has no ordinate."
        )
        board.assume(v**2, f(u))
        chords = ((y + v) / (x - u)) ** 2 + ((y - v) / (x - u)) ** 2 - 2 * (a + x + u)
        without_y = 2 * (f(x) + f(u)) / (x - u) ** 2 - 2 * (a + x + u)
        board.define("S(x, u)", chords, without_y, board.copy(addition_law))
        rule += " An odd one is the sum of two neighbours, whose difference is $P$."

    board.say(f"Write $x_k$ for $x([k]P)$. {rule} In lowest terms, $x_k$ has degree $k^2$ in $x$.")
    for k in sorted(multiples)[1:]:
        low, high = f"x_{{{k // 2}}}", f"x_{{{k - k // 2}}}"
        substitution = f"S({high}, {low}) - x" if k % 2 else f"D({low})"
        if k <= _LARGEST_SHOWN:
            value = board.convert(multiples[k])
            board.define(f"x_{{{k}}}", named(substitution, value), simplified(value))
        else:
            board.define(f"x_{{{k}}}", named(substitution, multiples[k]))
        board.equal(named(rf"\deg x_{{{k}}}", multiples[k].numerator().degrees()[0]), k**2)
    return board.steps
