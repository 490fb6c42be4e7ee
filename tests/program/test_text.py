"""The text reader."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sage.all import GF

from sage_sidh import InputError
from sage_sidh.program.listing import Register
from sage_sidh.program.text import read_text_program

FIELD = GF(1009)
TOKENS = [*"xzt01()+-*/^=,;:#%&$\\{}_. \n²·←₀−'", "**", ":=", "//", "/*", "*/", "return ", "\\cdot"]


def value(text):
    return read_text_program(text).run({"x": FIELD(5), "z": FIELD(3)}, FIELD)[Register("u")]


@pytest.mark.parametrize(
    "text",
    [
        "t0 = x + z\nu = 2*t0^2 - z",
        "t0 := x+z; u := 2 * t0**2 - z;",
        "t₀ ← x + z, u ← 2·t₀² − z.",
        "1: t = x + z  // the sum\n2: u = 2t^2 - z  % 1S",
        "t_0 &\\leftarrow x + z, & u &= 2 \\cdot t_{0}^{2} - z \\\\",
        "(t, u) = (x + z, z) /* both\nat once */\nu = -u; u += 2*(t\n  * t)",
        "u = -z + 2*(x+z)^2 + (-x^2 + x*x) + (x/z/x*z - 1)",
    ],
)
def test_notations(text):
    assert value(text) == 2 * 8**2 - 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("u = x + z // 2z", "line 1: .* arithmetic or a comment"),
        ("u = x // 2", "line 1: .* arithmetic or a comment"),
        ("t = x\nu = t % p * z", "line 2: .* arithmetic or a comment"),
        ("u = x & z", "unexpected '&'"),
        ("u = x\n\nif x: u = z", "line 3"),
        ("u = sqrt(x)", "sqrt"),
        ("u = x^z", "exponent"),
        ("u = t", "read before it is written"),
        ("u = x /* open", "not closed"),
        ("u = (x\nv = z", "line 1"),
        ("# nothing", "no statement"),
        ("u = " + "(" * 500 + "x" + ")" * 500, "limit"),
        ("u = x\n" * 30_000, "limit"),
    ],
    ids=range(13),
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        value(text)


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
