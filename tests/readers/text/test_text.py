"""The text reader."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sage.all import GF

from sage_sidh import InputError
from sage_sidh._support.files import read_text
from sage_sidh.program.listing import Register
from sage_sidh.readers.text import read_text_program, register_name

FIELD = GF(1009)
TOKENS = [*"xzt01()+-*/^=,;:#%&$\\{}_. \n²·←₀−'", "**", ":=", "//", "/*", "*/", "return ", "\\cdot"]


def value(text):
    """Return u, or the first value returned, for x = 5 and z = 3."""
    listing = read_text_program(text, ["x", "z"])
    memory = listing.run({"x": FIELD(5), "z": FIELD(3)}, FIELD)
    return memory[Register("return.0" if listing[-1].target.name.startswith("return.") else "u")]


NOTATIONS = [
    "t0 = x + z\nu = 2*t0^2 - z",
    "t0 := x+z; u := 2 * t0**2 - z;",
    "t₀ ← x + z, u ← 2·t₀² − z.",
    "t <- x + z\nu <- 2*t^2 - z",
    "1: t = x + z  // the sum\n2: u = 2t^2 - z  % 1S",
    "1. t = x + z\n2. u = 2t^2 - z",
    "1 t ← x + z\n\n// $1\\mathbf{a}$\n\n2 **return** $(2t^2 - z, t)$",
    "t_0 &\\leftarrow x + z, & u &= 2 \\cdot t_{0}^{2} - z \\\\",
    "t &= x + z \\\\\nu &= 2t^2 - z",
    "(t, u) = (x + z, z) /* both\nat once */\nu = -u; u += 2*(t\n  * t)",
    "u = -z + 2*(x+z)^2 + (-x^2 + x*x) + (x/z/x*z - 1)",
    "x, z = z, x\nu = z**3",
    "[x, z] = [z, x];  \\\\ swap them\n\\\\ on y^2 = x^3 + x\nu = z^3;",
    "t[0] = x; t[1] = t[0]^2; P.x = t[1]; u = P.x * t[0]",
    "u := x^2*z\n   + 2*x^2;",
    "u := x; u *:= x^2; // cubed",
    "u = x^2*z +\n    2*x^2",
    "u = x^2*z \\\n    + 2*x^2",
    "u = (x^2*z  # first\n     + 2*x^2)",
    "t = x  // t = x + 0\n% a heading\n// 2\nu = t^3  // u is done",
    'def f(x, z: Fp):\n    """Cube x; u = 0."""\n    t = x**3\n    return t, z\n',
    "f := function(x, z)\n  local t;\n  t := x^3;\n  return <t, z>;\nend function;",
    "function f(x, z)\n  return x^3;\nend function;",
    "source 1987 Montgomery\nparameter z\nassume z = 3\ncompute t = x x\ncompute u = t(z + 2)",
    "Algorithm 1: cube\nInput: x, z\nOutput: u\nu ← x³",
    "X₁ = x\nu = X²₁·X_1",
    "X_1 = x, Z_1 = x \\\\\nu = X^2_1Z_1 \\cdot 1",
    "x' ← x², x′′ ← x ′ · x, u ← x''",
    "𝑢 ← 𝑥³",
    "$X_{P+Q} = x^2, A_{24}^{+} = x, X_{[2]P} = A_{24}^{+} X_{P+Q}, u = X_{[2]P}$",
    "u ← 5xz + 2x² + 0·xz²",
    r"\lambda' = \frac{x^4 z}{xz}, \quad \hat{a} = \lambda^{\prime}, u = \left[\hat{a}\right]",
    "\\begin{align*}\n  t &= x^2, & \\mathrm{tt} &= tz \\\\[2pt]\n"
    "  u &= \\mathrm{tt} \\nonumber\\\\\n"
    "    &\\quad + 2\\,t. \\label{eq:u}\n\\end{align*}",
    "\\begin{algorithmic}[1]\n\\Require $x$\n\\State $t \\gets x^2$ \\Comment{$1\\mathbf{S}$}\n"
    "\\State \\Return $(tx : z)$ % done\n\\end{algorithmic}",
    "\ufeff# first\rt = x\r\n\fu\u00a0= t^3\r",
]


@pytest.mark.parametrize("text", NOTATIONS)
def test_notations(text):
    assert value(text) == 125


ARITHMETIC_OR_COMMENT = [
    *(f"u = x // {rest}" for rest in ["2z", "2a", "2", "q", "2 z", "(2 *\n z)", "2  # the half"]),
    *(f"u = x % {rest}" for rest in ["q * 2", "q; u = u + u", "modulus", "q if z else 1", "q = 7"]),
    "u = x%q",
    "u = x /* \n */ % q",
    "u = x // 2 (exact division)",
    "S = x; u = x // 2S",
    "u = (x\n // 2)",
    "u = (x //\n -2)",
    "u = x \\\n // 2",
    "u = x /* half */ // 2",
    "u = x\n % q;",
    "u = x * %\n + z",
    "u := x * #v\n + z;",
    "u = x \\\\ z",
]
REFUSALS = [
    *((text, "arithmetic or a comment") for text in ARITHMETIC_OR_COMMENT),
    ("u = x;\n\\\\ u = z;", "line 2: .* comment in GP"),
    ("u = x; \\\\ [u, t] = [z, x]", "comment in GP"),
    ("u = x \\\\ + z", "comment in GP"),
    ("u = x;\n\\\\ u += z", "comment in GP"),
    ("$u = x$ // a copy \\\\ $u = z$", "new row"),
    ("u = x; // a copy \\\nu = z;", "next line"),
    ("u = x\n#if 0\nu = z\n#endif", "preprocessor"),
    ("u = x /* a /* b */", "nest"),
    ("Input: x; x = z\nu = x", "may hold a statement"),
    ("u = x^{2};\n\\\\ u = z;", "comment in GP"),
    ("X_p ← x, Xₚ ← z, u ← X_p", "one name or two"),
    ("u = x /* open", "not closed"),
    ("u = x # a copy\u2028u = z", "U.2028"),
    ("u = x # a copy\fu = z", "U.000C"),
    ("u = x\n + z", "line 2: .* not in Python or GP"),
    ("u = x\n - z;", "not in Python or GP"),
    ("u := x;\n + z;", "not one assignment"),
    ("u ← x −\n − z", "both sides"),
    ("u ← x\n2 + z", "not one assignment|line number"),
    ("1 u ← x +\n2 z", "line number or an operand"),
    ("2 u = x", "coefficient"),
    ("u = (x\n z)", "lacks an operator"),
    ("u = x; u <- z", "assign or compare"),
    ("u := x; u = z", "assign or compare"),
    ("u < -x", "not one assignment"),
    ("u = t = x", "not one assignment"),
    ("u == x", "not one assignment"),
    ("u = x; u &= z", "not one assignment"),
    ("u = x; u //= 2", "line 1"),
    ("u, u = x, z", "twice"),
    ("u, t = x", "2 registers for 1 values"),
    ("u = x, z", "not one assignment"),
    ("u = x\n\nif x: u = z", "line 3"),
    ("u = x\nif z:\n    u = z", "line 2"),
    ("def f(x):\n    u = x\nu = z", "outside the function"),
    ("def f(x, z=1):\n    u = x", "line 1"),
    ("return x\nu = z", "after the return"),
    ("u = x & z", "unexpected '&'"),
    ("u = x--z", "unexpected '--'"),
    ("u = x - - - z", "unexpected '-'"),
    ("u = x mod z", "unexpected 'mod'"),
    ("u = sqrt(x)", "may call sqrt"),
    ("inv = x; u = inv(x + z)", "may call inv"),
    ("u = x(z)", "may call x"),
    ("u = (x + z) (3)", "number of an equation"),
    ("u = (x + z)2", "lacks an operator"),
    ("t ← x; t2 ← z; u ← t2", "copied from a PDF"),
    ("u = x/2z", "where the divisor ends"),
    ("u = x^2^3", "what is raised"),
    ("u = x^2_1", "subscript after an exponent"),
    ("$u = x^23$", "needs braces"),
    ("$x_{12} = x, u = x_12$", "unexpected '_'"),
    ("$u = x^{(2)}$", "index"),
    ("$u = {x + z}^2$", "braces"),
    (r"u = 2\frac{1}{2}", "lacks an operator"),
    ("u = x^z", "exponent"),
    ("e3 = x; u = 1e3", "floating-point"),
    ("u = 2.5", "floating-point"),
    ("u = 010", "octal"),
    ("r = x; u = 2r", "suffix"),
    ("U = x; u = 4U*z", "suffix"),
    ("return {x, z}", "a set"),
    ("xz ← 2·x·z; u ← xxz", "may hold the name xz"),
    (r"t_{x} \gets x, u \gets t_{xz}", "read before it is written"),
    ("1: u ← x²  ▷ the square\n   + z", "from the comment above"),
    ("Output: the point u, where\n u = x", "may hold a statement"),
    ("t ← x  ▷ so now we have\n u = z", "rest of the comment"),
    ("u &= x & t &= z \\\\\n &\\quad + z", "either statement above"),
    ("1: u = x // the square    3: swap(u, t)\n2: t = z", "second column"),
    ("u = x·(x + z) (4x).", "number of an equation"),
    ("u = x*z + t      x", "lacks an operator"),
    ("Output: the value given by\nu = x\nt := z", "or heading above"),
    ("Output: the value given by\n    u = x\nt = z", "indented like"),
    ("1:u = x // the square 3:u = 2*u\n2:t = z", "second column"),
    ("u = x ▷ the sum\n + z", "Python or GP|comment above"),
    ("t := x\n4 u := t", "line number or a coefficient"),
    ("4 u := x", "line number or a coefficient"),
    ("u = x·(x + z)\n2.", "line number or a coefficient"),
    ("\\Ensure $t$\n  $u = x$\n\\State $t \\gets z$", "no .State"),
    ("1: t ← x ▷ so that\n  u = t\n2: t ← z", "no number"),
    ("Input: x, z. Set x = x + z.\nu = x", "may hold a statement"),
    ("Input: x, z 1 x += z\n2: u = x", "may hold a statement"),
    ("Input: x, z\n2: u = x", "first step is number 2"),
    ("1: u = x // the square 2: u = 2*u", "second column"),
    ("1: u ← x ▷ square 2: return z", "second column"),
    ("u &= x, \\\\[0.5em] u &= 2 u", "new row"),
    ("u = x;\n%{\nu = z;\n%}", "MATLAB"),
    ("1: t ← x\n2: t ← t + z\n5: u ← t", "comes after 2"),
    ("Input: x, z  1: x ⟵ x + z\n2: u ⟵ x", "may hold a statement"),
    ("Input: x, z 1 x = x + z\n2 u = x", "may hold a statement"),
    ("\\KwIn{$x$} $x \\coloneqq x + z$\n$u \\gets x$", "may hold a statement"),
    ("1 u ← x // the square 2 u ← 2·u", "second column"),
    ("u &\\gets x & // first step & u \\gets 2u", "second column"),
    ("3: t ← x\n4: u ← t\n1: t ← z", "comes after 4"),
    ("x = 4; u := x;", "assign or compare"),
    ("Input: x, z  1: x = x + z\n2: u = x", "may hold a statement"),
    (r"$u \gets x$ // first step \; $u \gets 2u$", "new row"),
    ("u = (x - \\\\ 2 x z -\nz)", "arithmetic or a comment"),
    (r"l \gets x, \ell \gets z, u \gets l", "one name or two"),
    ("\\KwIn{$x, z$} $x = 2x$\\;\n\\Return $x$", "may hold a statement"),
    ("1: t ← x\n3: u ← t\n2: t ← z", "3 comes after 1"),
    ("u ← x  ▷ copy    3: u ← u + z", "second column"),
    (r"xz \gets x + z, u \gets xz^2", "both a name and a product"),
    ("xₐ ← z, u ← xa", "one name or two"),
    (r"\mathbf{t} \gets x, u \gets tz", "one name or two"),
    ("x2 ← z, u ← x2z", "copied from a PDF"),
    ("X1 = x; X_1 = z; u = X1", "one name or two"),
    ("𝐱 = z; u = x", "one name or two"),
    (r"\mathbf{x} = z, u = x", "one name or two"),
    ("х = z; u = x", "CYRILLIC"),
    ("P[0] = x; Q = P; Q[0] = z; u = P[0]", "whole and by its members"),
    ("t[0] = x; u = t0", "read before it is written"),
    ("u = xz", "read before it is written"),
    ("u = X", "read before it is written"),
    ("u = (x\nv = z", "line 1"),
    ("# nothing", "no statement"),
]


@pytest.mark.parametrize(("text", "cause"), REFUSALS)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        value(text)


def test_limits():
    for text in ("u = " + "(" * 500 + "x" + ")" * 500, "u = x\n" * 30_000, " " * 2**23):
        with pytest.raises(InputError, match="limit"):
            value(text)


@pytest.mark.parametrize("spelling", ["X1", "X_1", "X_{1}", "X₁", " 𝑋₁ "])
def test_a_name_is_the_same_register_on_the_command_line(spelling):
    listing = read_text_program(f"{spelling} = 1")
    assert listing.registers() == [Register(register_name(spelling))] == [Register("X1")]


def test_a_byte_that_is_not_utf8_matters_only_outside_comments(tmp_path):
    path = tmp_path / "formula.txt"
    path.write_text("# Vélu\nu = x^3  // Vélu's cube", encoding="latin-1")
    assert value(read_text(path)) == 125
    for text in ("u = x²", "é = x"):
        path.write_text(text, encoding="latin-1")
        with pytest.raises(InputError, match="not UTF-8"):
            value(read_text(path))
    path.write_text("u = x", encoding="utf-16")
    with pytest.raises(InputError, match="UTF-16"):
        read_text(path)


@settings(max_examples=600)
@given(st.lists(st.sampled_from(TOKENS), max_size=25).map("".join) | st.text(max_size=30))
def test_any_text_is_read_or_refused(text):
    try:
        assert read_text_program(f"u = {text}")
    except InputError as error:
        assert str(error).startswith("line ")


expressions = st.recursive(
    st.sampled_from(["x", "z", "2", "7"]),
    lambda inner: (
        st.builds("{} {} {}".format, inner, st.sampled_from("+-*"), inner)
        | st.builds("({})**2".format, inner)
        | st.builds("(-{})".format, inner)
    ),
)


@settings(max_examples=150)
@given(expressions)
def test_precedence_is_pythons(text):
    assert value(f"u = {text}") == eval(text, {"x": 5, "z": 3})
