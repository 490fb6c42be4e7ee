"""A text that is a whole function, or a program, is read as its language would read it."""

import pytest

from sage_sidh import InputError, prove

#: Each returns its arguments in the order in which FIRST and SECOND name them.
FUNCTIONS = [
    ("f.py", "from sage.all import *\nimport os, sys\ndef f(X,\n    Z):\n    return FIRST, SECOND"),
    ("f.sage", "# A comment.\ndef f(\n    X,\n    Z,\n):\n    return FIRST, SECOND\n"),
    ("f.py", "def f(X, Z): return FIRST, SECOND"),
    ("f.py", "def f(X, Z) -> tuple[F, F]: return FIRST, SECOND"),
    ("f.py", 'def f(X, Z) -> "Point": return FIRST, SECOND'),
    ("f.txt", "    def f(X, Z):\n        return FIRST, SECOND"),
    ("f.gp", "/* a\n b */\nU = FIRST; /* c\n d */\nreturn([U, SECOND]) /* e */"),
    ("f.txt", "#include <field.h>\n% a remark\nreturn FIRST, SECOND"),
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
        ("f.gp", "(U, V) = (X, Z); return([U, V])", "only as"),
        ("f.gp", "return (X)*1, Z", "around all of it"),
        ("f.gp", "return (X, Z)", "around all of it"),
        ("f.gp", "X' = X; return([X', Z])", "no variable"),
        ("f.gp", "t[0] = X; return([t[0], Z])", "no variable"),
        ("f.gp", "return([1_0*X, 10*Z])", "no number"),
        ("f.gp", "U = \\ \nX; return([U, Z])", "no space"),
        ("f.gp", "U =\n X \\\n\nV = Z\nreturn([U, V])", "line 2: .* join the next statement"),
        ("f.gp", "U =\n X \\\n\\\\ a remark\nV = Z\nreturn([U, V])", "join the next statement"),
        ("f.py", "def f(X, Z):\n    U = X\n   \fU = Z\n    return U, Z", "form feed"),
        ("f.gp", "U = X\nW =\nZ /* a\n b */\nU = 2*U\nreturn([U, Z])", "join statements"),
        ("f.gp", "U = /* a\n b */\nX\nreturn([U, Z])", "join statements"),
        ("f.txt", "U =\n X \\\n\nV = Z\nreturn([U, V])", "join the next statement"),
        ("f.txt", "\\\\ a copy\nU =\n X /* a\n b */\nV = Z\nreturn([U, V])", "join statements"),
        ("f.txt", "U = X\n/*/\nU = 2*U\n\\\\ */\nreturn([U, Z])", "a whole comment"),
        ("f.txt", "V = Z // 2 in Fp\nreturn X, V", "arithmetic or a comment"),
        ("f.txt", "V = Z // 2 modulo p\nreturn X, V", "arithmetic or a comment"),
        ("f.txt", "V = Z // C in Fp\nreturn X, V", "arithmetic or a comment"),
        ("f.txt", "V = Z // q not in L\nreturn X, V", "arithmetic or a comment"),
        ("f.txt", "V = Z // k is None\nreturn X, V", "arithmetic or a comment"),
        ("f.txt", "V = Z // 0x2 in F\nreturn X, V", "arithmetic or a comment"),
        ("f.txt", "#\nU =\n X \\\n\nV = Z\nreturn([U, V])", "join the next statement"),
        ("f.txt", "##\nU = X\n/*/\nU = 2*U\n\\\\ */\nreturn([U, Z])", "a whole comment"),
        ("f.txt", "XZ = X + Z\nU = X Z\nreturn([U, Z])", "read this product as XZ"),
        ("f.txt", "XZX = Z\nU = 1 + X Z X\nreturn([U, Z])", "read this product as XZX"),
        ("f.txt", "e1 = X\nU = 2 e1\nreturn([U, Z])", "read this product as 2e1"),
        ("f.txt", "\\\\ a copy\nX' = X\nreturn([X', Z])", "is a derivative"),
        ("f.txt", "XZ = X + Z\nU = X{}Z\nreturn([U, Z])", "read this product as XZ"),
        ("f.txt", "V = Z\n\\\\ a copy\n# V = 2*V\nreturn([X, V])", "# starts no comment"),
        ("f.txt", "V = Z // (2*X) in the field\nreturn X, V", "arithmetic or a comment"),
        ("f.txt", "V = Z % q + X in the field\nreturn X, V", "arithmetic or a comment"),
        ("f.txt", "V = Z // X is 1or False\nreturn X, V", "arithmetic or a comment"),
        ("f.txt", "V = Z // Z is 'ab cd'\nreturn X, V", "arithmetic or a comment"),
        ("f.txt", "\\\\ GP\nt = X; P.x = t; t = Z; return([P.x, Z])", "defines a function"),
        ("f.txt", "done = X\nV = Z // X is done\nreturn X, V", "arithmetic or a comment"),
        ("f.txt", "V = Z // 2or None\nreturn X, V", "arithmetic or a comment"),
        ("f.txt", "V = Z // 0x2if True else 0\nreturn X, V", "arithmetic or a comment"),
        ("f.gp", "sum = X; return([sum, Z])", "built-in function"),
        ("f.txt", "U = X\n%time U = 2*U\nreturn U, Z", "Sage's shell"),
        ("f.txt", 'U = X\n#include "more.inc"\nreturn U, Z', "bring in statements"),
        ("f.gp", "write = X; return([write, Z])", "built-in function"),
        ("f.gp", "gamma = X; return([gamma, Z])", "built-in function"),
        ("f.py", 'def f(X, Z) -> ": return X, Z #": return Z, X', "line 1"),
        ("f.sage", "from operator import neg as Integer\ndef f(X, Z): return X*1, Z", "Integer"),
        ("f.sage", "def f(X, Z): _sage_const_1 = X; return X*1, Z", "_sage_const_1"),
        (
            "f.sage",
            'def f(X, Z):\n    """\n    load P\n    """\n    return X, Z',
            "load for",
        ),
        ("f.m", "U, V := X, Z; return U, V;", "one by one"),
        ("f.py", "def f(X, Z):\n    {}[X, Z] = [Z, X]\n    return X, Z", "a space in LaTeX"),
        ("f.gp", "U = \\(X\\); return([U, Z])", "a space in LaTeX"),
        ("f.m", "function f(X, Z)\nreturn X, Z;", "does not end the text"),
    ],
)
def test_a_program_that_would_not_run_is_refused(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=cause):
        prove(tmp_path / name, "xmul:1", "X, Z", "X, Z")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Q.x = X; Q.z = Z; Q->z = -Q.z; U = Q.x; V = Q.z", "into Q in two ways"),
        ("Q->x = X; Q->z = Z; Q[0].z = X; U = Q->x; V = Q->z", "into Q in two ways"),
        ("U = X\n\\\\ {}+ X Z\nV = Z", "a new row in LaTeX"),
        ("U = X; V = Z\n\\\\ V \\, = -V", "a new row in LaTeX"),
        ("Input: X, Z. Z *= 2\nU = X\nV = Z", "may hold a statement"),
        (r"\begin{equation}[2]U = X, V = Z\end{equation}", "line 1"),
    ],
)
def test_arithmetic_is_not_lost_to_a_notation(text, cause):
    with pytest.raises(InputError, match=cause):
        prove(text, "xmul:1", "X, Z", "U=X, V=Z")


def test_an_arrow_and_a_dot_reach_the_same_member():
    text = "Q->x = P.z; Q->z = P.z; Q->x = P.x"
    assert prove(text, "xmul:1", "P.x=X, P.z=Z", "Q->x=X, Q->z=Z").unsafe_aliasing == ["Q = P"]


@pytest.mark.parametrize(
    ("name", "comment"), [("f.gp", ""), ("f.txt", "\\\\ a remark\n"), ("f.txt", "\\\\\n")]
)
def test_gp_returns_only_the_first_bracket(tmp_path, name, comment):
    (tmp_path / name).write_text(f"{comment}return (X)/Z")
    with pytest.raises(InputError, match="around all of it"):
        prove(tmp_path / name, "xmul:1", "X, Z", "x")


@pytest.mark.parametrize(
    ("language", "text", "differs"),
    [
        ("GP", "U = X\nV = Z % same as X + Z", True),
        ("GP", "U = X\nV = Z\n# V = 2*V", True),
        ("GP", "U = X\nV = 2*Z\ncompute V = Z", True),
        ("GP", "P = X\ni = Z\nU = X*X\nV = P i", True),
        ("GP", "U = X*X\nV = X Z", True),
        ("GP", "t = X; P.x = t; t = Z; U = P.x; V = Z", True),
        ("GP", "U = X\nV = Z", False),
        ("GP", "\\\\ compute a copy\nU = X\nV = Z", False),
        ("GP", "U = 4X\nV = 4Z", False),
        ("GP", "U := X; # a copy\nV := Z;", False),
        ("Python", "U = 2*X; V = Z; u' = X; U = u'", True),
        ("Python", "U = (2^2)*X; V = 4*Z", True),
        ("Python", "U = X,\nV = Z", True),
        ("Python", "U <- X\nV <- Z", True),
        ("Python", "U = X^2; V = X*Z", False),
        ("Python", "U = X, V = Z", False),
    ],
)
def test_a_verdict_names_a_language_that_would_read_the_text_otherwise(language, text, differs):
    result = prove(text, "xmul:1", "X, Z", "U=X, V=Z")
    assert result.verdict == "proved"
    assert any(f"is not {language}" in line for line in result.finding.assumptions) == differs


def test_a_fraction_in_sage_is_an_assumption(tmp_path):
    (tmp_path / "f.sage").write_text("U = 1/4*X; V = Z/4")
    result = prove(tmp_path / "f.sage", "xmul:1", "X, Z", "U=X, V=Z")
    assert any("accepts fractions" in line for line in result.finding.assumptions)


def test_a_return_that_gp_would_cut_short_is_an_assumption():
    assumptions = prove("return (X)/Z", "xmul:1", "X, Z", "x").finding.assumptions
    assert any("is not GP" in line for line in assumptions)


def test_a_text_without_a_header_is_said_to_own_the_inputs_that_it_overwrites():
    assumptions = prove("X = 2*X; return X, 2*Z", "xmul:1", "X, Z", "X, Z").finding.assumptions
    assert "the text is the body of a function, which has its own copy of X" in assumptions
