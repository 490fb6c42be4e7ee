"""A text that is a whole function, or a program, is read as its language would read it."""

import pytest

from sage_sidh import InputError, prove

#: Each returns its arguments in the order in which FIRST and SECOND name them.
FUNCTIONS = [
    ("f.py", "from sage.all import *\nimport os, sys\ndef f(X,\n    Z):\n    return FIRST, SECOND"),
    ("f.sage", "# A comment.\ndef f(\n    X,\n    Z,\n):\n    return FIRST, SECOND\n"),
    ("f.py", "def f(X, Z): return FIRST, SECOND"),
    ("f.txt", "    def f(X, Z):\n        return FIRST, SECOND"),
    ("f.gp", "U = FIRST; return([U, SECOND])"),
    ("f.m", "f := function(X, Z) U := FIRST; return U, SECOND; end function;"),
    ("f.m", "function f(X,\n Z);\n local U;\n U := FIRST; return U, SECOND;\nend function;"),
]


@pytest.mark.parametrize(("name", "text"), FUNCTIONS)
def test_a_header_is_found_wherever_its_lines_break(tmp_path, name, text):
    def verdict(first, second):
        (tmp_path / name).write_text(text.replace("FIRST", first).replace("SECOND", second))
        return prove(tmp_path / name, "xmul:1", "X, Z", "X, Z").verdict

    assert (verdict("X", "Z"), verdict("Z", "X")) == ("proved", "refuted")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("f.txt", "def f(X, Z): U = X\nreturn U, Z", "outside the function"),
        ("f.txt", "def f(X, Z): U = X\n  return U, Z", "unexpected indent"),
        ("f.sage", "U = X\n  V = Z\nreturn U, V", "unexpected indent"),
        ("f.gp", "U = X - -0*Z; return([U, Z])", "ignores spaces"),
        ("f.gp", "(U, V) = (X, Z); return([U, V])", "one by one"),
        ("f.m", "U, V := X, Z; return U, V;", "one by one"),
        ("f.m", "function f(X, Z)\nreturn X, Z;", "does not end the text"),
    ],
)
def test_a_program_that_would_not_run_is_refused(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=cause):
        prove(tmp_path / name, "xmul:1", "X, Z", "X, Z")


def test_an_arrow_and_a_dot_reach_the_same_member():
    text = "Q->x = P.z; Q->z = P.z; Q->x = P.x"
    assert prove(text, "xmul:1", "P.x=X, P.z=Z", "Q->x=X, Q->z=Z").unsafe_aliasing == ["Q = P"]
