r"""
The tables of a parameter set, under descriptive names and with what each one means.

EXAMPLES::

    sage: from sage_sidh import Parameters
    sage: from sage_sidh.params.tables.definitions import log_tables
    sage: torsion = Parameters("p434").torsion(3)
    sage: [(table.name, table.shape) for table in log_tables(torsion, ["signed"])]
    [('ell3_log_path', (47,)),
     ('ell3_log_signed', (46, 13)),
     ('ell3_log_signed_shifted', (46, 13))]
"""

from collections.abc import Collection, Iterator
from functools import cache, partial
from typing import Any

from sage_sidh.formulas.cyclotomic import to_torus
from sage_sidh.formulas.precomputed import double_and_add
from sage_sidh.params.parameters import Parameters
from sage_sidh.params.tables.layout import Layout
from sage_sidh.params.tables.table import Table
from sage_sidh.params.torsion import elligator
from sage_sidh.params.torsion.logarithm_tables import TorusTables, log_rows
from sage_sidh.params.torsion.prime_power import MAX_TABLE_ELL, Torsion

LOG_FORMS = ("signed", "torus", "unsigned")
DEFAULT_LOG_FORMS = ("signed", "torus")


def field_tables(layout: Layout) -> Iterator[Table]:
    """Yield the constants of the field."""
    p = layout.p
    yield Table("modulus", "integer", (), "The prime p.", lambda: p)
    yield Table("one", "fp", (), "The element 1.", lambda: 1)
    if layout.montgomery:
        yield Table(
            "montgomery_r2",
            "integer",
            (),
            "R^2 mod p. A Montgomery product with it takes an integer to its stored form.",
            lambda: layout.encode(layout.factor),
        )
        R = 2 ** (layout.radix * layout.limbs)
        yield Table(
            "montgomery_inverse",
            "integer",
            (),
            "-1/p mod R. Limb 0 is the factor of a Montgomery reduction that goes limb by limb.",
            lambda: -pow(p, -1, R) % R,
        )


def basis_tables(torsion: Torsion) -> Iterator[Table]:
    """Yield the order, the bases and the strategy of one torsion."""
    ell, name = torsion.ell, f"ell{torsion.ell}"
    order = f"{ell}^{torsion.exponent}"
    triple = f"x(P), x(Q), x(P - Q) for a basis of the {order}-torsion of E6"
    triple += ", with Q above (0, 0)." if ell == 2 else "."
    yield Table(f"{name}_order", "integer", (), f"The order {order}.", lambda: torsion.order)
    yield Table(
        f"{name}_cofactor",
        "integer",
        (),
        f"The cofactor (p + 1)/{order}.",
        lambda: torsion.cofactor,
    )
    if torsion.has_plain_basis:
        yield Table(
            f"{name}_plain_basis_x",
            "fp2",
            (3,),
            f"{triple} Uncompressed keys are made with it.",
            lambda: torsion.plain_basis_x,
        )
    if torsion.order != 4:
        move = "(x, y) -> (x - 2, y)" if ell == 2 else "the 2-isogeny x -> i*x*(x + i)/(x - i)"
        yield Table(
            f"{name}_basis_x",
            "fp2",
            (3,),
            f"{triple} It is the image of the pairing basis under {move}.",
            lambda: torsion.basis_x,
        )
        form = (
            "W. [2]P has x in GF(p) and y in i*GF(p); [2]Q is defined over GF(p)"
            if ell == 2
            else "E0. P is defined over GF(p), and Q = (-x(P), i*y(P))"
        )
        yield Table(
            f"{name}_pairing_basis",
            "fp2",
            (2, 2),
            f"The points P then Q, each as x then y: a basis of the {order}-torsion of {form}.",
            lambda: torsion.pairing_basis,
        )
    if ell <= MAX_TABLE_ELL:
        steps, degree = torsion.strategy.leaves, 4 if ell == 2 else ell
        yield Table(
            f"{name}_strategy",
            "unsigned",
            (steps - 1,),
            f"An optimal strategy for {steps} isogenies of degree {degree}, if multiplying a point "
            f"by {degree} costs {torsion.weights[0]} and evaluating an isogeny costs "
            f"{torsion.weights[1]}. S(1) is empty, and S(n) is b, then S(n - b), then S(b): keep "
            f"the point, multiply it b times by {degree}, and go on."
            + (" One 2-isogeny comes first." if ell == 2 and torsion.exponent % 2 else ""),
            torsion.strategy.flattened,
        )


def line_tables(torsion: Torsion) -> Iterator[Table]:
    """Yield the pairing value and the Miller lines of one torsion."""
    ell, e, name = torsion.ell, torsion.exponent, f"ell{torsion.ell}"

    def lines(attribute: str, *index: int) -> Any:
        value = getattr(torsion.lines, attribute)
        return value[index[0]] if index else value

    yield Table(
        f"{name}_pairing",
        "fp2",
        (),
        f"The reduced Tate pairing g = f_(n,P)(Q)^((p^2 - 1)/n) of the pairing basis, for "
        f"n = {ell}^{e}. It has order n, and is the base of the logarithm tables.",
        lambda: torsion.pairing,
    )
    if ell == 2:
        for k, (X, y, m) in enumerate((("P", "y/i", "i*m"), ("Q", "y", "m"))):
            yield Table(
                f"ell2_first_line_{X.lower()}",
                "fp",
                (4,),
                f"The first doubling of the Miller loop of {X}: x and {y} of [2]{X}, then the real "
                f"and imaginary parts of the slope of the tangent at {X}.",
                partial(lines, "first", k),
            )
            yield Table(
                f"ell2_lines_{X.lower()}",
                "fp",
                (e - 2, 3),
                f"Row j doubles T = [2^(j+1)]{X}: x and {y} of [2]T, then {m} for the slope m of "
                "the tangent at T. The last row ends at a point of order 2, whose vertical line "
                "ends the loop.",
                partial(lines, "rows", k),
            )
        return
    if ell == 3:
        row: tuple[int, ...] = (6,)
        last: tuple[int, ...] = (4,)
        row_text = (
            "m1, m2, n1, n2, x([2]T)*x([3]T), x([2]T) + x([3]T), where y = m1*x + n1 is the "
            "tangent at T and y = m2*x + n2 the line through T and [2]T."
        )
        last_text = "x(T), y(T), the slope of the tangent at T, and x([2]T)."
    else:
        schedule = double_and_add(ell)
        row, last = (len(schedule), 3), (len(schedule) - 1, 3)
        moves = ", ".join("double" if doubles else "add T" for doubles in schedule)
        row_text = (
            f"one line for each step of {moves}. A line is m, n, x3: the tangent or chord "
            "y = m*x + n, and the abscissa of the result."
        )
        last_text = "the same without the final addition, whose line is x = x3 for the last x3."
    yield Table(
        f"{name}_lines",
        "fp",
        (e - 1, *row),
        f"Row j multiplies T = [{ell}^j]P by {ell}: {row_text} The lines of Q are their images "
        "under (x, y) -> (-x, i*y).",
        partial(lines, "rows"),
    )
    yield Table(
        f"{name}_last_lines",
        "fp",
        last,
        f"The last step of the Miller loop, for T = [{ell}^{e - 1}]P of order {ell}: {last_text}",
        partial(lines, "last"),
    )


def log_tables(torsion: Torsion, forms: Collection[str]) -> Iterator[Table]:
    """Yield the discrete-logarithm tables of one torsion, in those of ``forms`` that apply."""
    field, window, name = torsion.field, torsion.window, f"ell{torsion.ell}_log"
    ell, w, rest = torsion.ell, window.width, torsion.exponent % window.width

    @cache
    def rows(digits: range, shifted: bool) -> Any:
        return log_rows(field, torsion.pairing, window, digits, shifted)

    yield Table(
        f"{name}_path",
        "unsigned",
        (window.rows + 1,),
        f"An optimal Pohlig-Hellman traversal for digits in base {ell}^{w}. Entry z >= 2 says how "
        "many of z unknown digits to solve first, from the least significant.",
        lambda: window.strategy.path(),
    )
    for form, digits, column, note in (
        ("signed", window.signed_digits, "d - 1", " For the digit -d take the conjugate."),
        ("unsigned", window.unsigned_digits, "d", ""),
    ):
        if form not in forms:
            continue
        shape, entry = (window.rows, len(digits)), f"Entry [k][{column}] is"
        span = f"for d = {digits[0]} .. {digits[-1]}.{note}"
        description = f"{entry} g^(-d * {ell}^({w}*k)), {span}"
        yield Table(f"{name}_{form}", "fp2", shape, description, partial(rows, digits, False))
        if rest:
            description = (
                f"Needed because the window does not divide the exponent. {entry} g^(-d) for k = 0 "
                f"and g^(-d * {ell}^({rest} + {w}*(k - 1))) for k >= 1, {span}"
            )
            shifted = partial(rows, digits, True)
            yield Table(f"{name}_{form}_shifted", "fp2", shape, description, shifted)
    if "torus" not in forms or not window.has_torus_form:
        return
    digits = window.signed_digits
    leaf = cache(lambda: TorusTables(field, torsion.pairing, window))
    yield Table(
        f"{name}_torus",
        "fp",
        (window.rows, len(digits)),
        f"Entry [k][d - 1] is alpha(g^(-d * 2^({w}*k))) for d = 1 .. {digits[-1]}, where "
        "z = (alpha(z) + i)/(alpha(z) - i). For the digit -d take the negative.",
        lambda: [list(map(field.compile(to_torus), row)) for row in rows(digits, False)],
    )
    yield Table(
        f"{name}_torus_roots",
        "fp",
        (2 ** (w - 3) - 1,),
        "Entry [n - 1] is s(n) = (a(n)^2 + 1)^((p + 1)/4), in the tree a(1) = 1, "
        "a(2n) = a(n) + s(n), a(2n + 1) = a(n) - s(n).",
        lambda: leaf().roots,
    )
    rho = f"rho = g^(2^{torsion.exponent - w})"
    yield Table(
        f"{name}_torus_digits",
        "signed",
        (2 ** (w - 1) - 1,),
        f"With {rho}, the d for which alpha(rho^(2d)) is: 0; then, for each level of the tree that "
        "starts at a(1) = 1, its values a(n) followed by their negatives in reverse order.",
        lambda: leaf().digits,
    )
    yield Table(
        f"{name}_torus_leaves",
        "fp",
        (2 ** (w - 2),),
        f"With {rho}, alpha(rho^x) for x = {2 ** (w - 2)}; then for x = 2^({w - 3} - j)*(1 + 4t), "
        f"with j = 0 .. {w - 3} and t running through the j-bit numbers in bit-reversed order.",
        lambda: leaf().leaves,
    )


def _shortfall(ell: int, length: int) -> str:
    return f"2^-{abs(elligator.shortfall_bits(ell, length)):.1f}"


def elligator_tables(parameters: Parameters) -> Iterator[Table]:
    """Yield the Elligator tables that the torsions of this prime can use."""
    field, n = parameters.arithmetic, parameters.entangled_length
    usable = [ell for ell, torsion in parameters.torsions.items() if not torsion.why_no_tables]

    def values(u: Any, counters: Any) -> list[Any]:
        return [elligator.v(field, u, r) for r in counters]

    if 2 in usable:
        u = elligator.entangled_u(field)
        yield Table("entangled_u", "fp2", (), "The square u = 2i = (1 + i)^2.", lambda: u)
        for kind, other in (("square", "nonsquare"), ("nonsquare", "square")):
            counters = elligator.entangled_r(field, kind == "square", n)
            yield Table(
                f"entangled_r_{kind}",
                "fp",
                (len(counters),),
                f"The first integers r >= 1 for which 1 + u*r^2 is a {kind} in GF(p^2), ascending.",
                counters.copy,
            )
            yield Table(
                f"entangled_v_{kind}",
                "fp2",
                (len(counters),),
                f"v = 1/(1 + u*r^2) for those r. If the coefficient a is a {other}, the first "
                "x = -a*v on the curve gives, with -x - a, an entangled 2-power basis. The chance "
                f"of running out of entries is about {_shortfall(2, len(counters))}.",
                partial(values, u, counters),
            )
    odd = [ell for ell in usable if ell > 2]
    if odd:
        U, length = elligator.non_square(field), parameters.elligator_length
        yield Table("elligator_u", "fp2", (), f"The non-square U = {U[0]} + i.", lambda: U)
        yield Table(
            "elligator_v",
            "fp2",
            (length,),
            "Entry [r - 1] is v = 1/(1 + U*r^2). One of x = -a*v and -x - a is on the curve with "
            "coefficient a. The chance of running out of entries before two points span the "
            f"{odd[0]}-power torsion is about {_shortfall(odd[0], length)}"
            + (", and it is smaller for larger primes." if odd[1:] else "."),
            partial(values, U, range(1, length + 1)),
        )


def all_tables(parameters: Parameters, layout: Layout, forms: Collection[str]) -> dict[str, Table]:
    """Return every table by name, in the order of the files. Some may be empty."""
    tables = list(field_tables(layout))
    for torsion in parameters.torsions.values():
        tables += basis_tables(torsion)
        if not torsion.why_no_tables:
            tables += [*line_tables(torsion), *log_tables(torsion, forms)]
    return {table.name: table for table in (*tables, *elligator_tables(parameters))}


def omissions(parameters: Parameters, forms: Collection[str]) -> list[str]:
    """Return what is left out for this prime, and why."""
    notes = []
    torsions = parameters.torsions.values()
    for reason in dict.fromkeys(torsion.why_no_tables for torsion in torsions):
        primes = [str(torsion.ell) for torsion in torsions if torsion.why_no_tables == reason]
        if reason:
            listed = ", ".join(primes) if len(primes) <= 6 else f"{primes[0]}, ..., {primes[-1]}"
            notes.append(f"no pairing, logarithm or Elligator tables for {listed}: {reason}")
    two = parameters.torsion(2)
    if "torus" in forms and not two.why_no_tables and not two.window.has_torus_form:
        notes.append(f"no torus form: it needs a window of at least 3 that divides {two.exponent}")
    rough = parameters.p + 1
    for torsion in torsions:
        rough //= torsion.order
    if rough > 1:
        notes.append("no bases for the prime factors of p + 1 above 2^20")
    return notes
