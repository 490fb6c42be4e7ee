"""Names mean what the caller sees, outputs determine the result, and inputs survive."""

import html
import re

import pytest
from support import ROOT, cli

from sage_sidh import InputError, prove

DOUBLE = "s = (X+Z)^2\nd = (X-Z)^2\nc = s-d\nU = s*d\nV = c*(d+k*c)\n"
GIVEN = "X, Z, k=(a+2)/4"
STEP = (
    "p = XP+ZP; m = XP-ZP; u = m*(XQ+ZQ); v = p*(XQ-ZQ); S = ZD*(u+v)^2; T = XD*(u-v)^2\n"
    "c = p^2 - m^2; U = p^2*m^2; V = c*(m^2 + k*c)\n"
)
STEP_INPUTS = "XP, ZP, XQ, ZQ, XD, ZD, k=(a+2)/4"
SQUARE = "u = re^2 - im^2; v = 2*re*im\n"


@pytest.mark.parametrize(
    ("text", "spec", "inputs", "outputs"),
    [
        ("U = X^2 + a*X*Z + Z^2; V = r*X*Z; b = a", "iso2.origin", "X, Z, a, r", "U=X, V=Z, b=a"),
        ("U = X^2 + a*X*Z + Z^2; V = r*X*Z; b = a", "iso2.origin", "X, Z, a, r", "U=X, V=Z, b"),
        ("U = X; V = Z; u = X/Z", "cubical.double", "X, Z", "U=X, V=Z, u=x"),
        ("g = f", "miller.add", "f", "g=f"),
    ],
)
def test_a_value_that_was_not_updated_is_not_taken_for_the_result(text, spec, inputs, outputs):
    with pytest.raises(InputError, match="would mean the input"):
        prove(text, spec, inputs, outputs)


def test_an_output_that_is_bound_to_an_input_is_said_to_be():
    result = prove(DOUBLE + "b = 4*k - 2", "xdbl", GIVEN, "U=X, V=Z, b=a")
    assert result.ok and "these mean the inputs and no results: a" in str(
        result.finding.assumptions
    )


def test_an_assumption_holds_though_a_special_case_declares_its_symbols_later():
    assert prove(DOUBLE, "xdbl", GIVEN, "U=X, V=Z", assume="x=a").ok


@pytest.mark.parametrize(
    ("text", "spec", "inputs", "outputs"),
    [
        (SQUARE + "w = u + v", "cyclo.square", "re, im", "w=re+im"),
        (SQUARE + "w = u * v", "cyclo.square", "re, im", "u=re, w=re*im^2/im"),
        (SQUARE + "w = v^2", "cyclo.square", "re, im", "u=re, w=im^2"),
        (SQUARE + "w = u", "cyclo.square", "re, im", "u=re, w=re+im-im"),
        (DOUBLE + "P = U^2; Q = V^2", "xdbl", GIVEN, "P=X^2, Q=Z^2"),
        (DOUBLE + "P = U^2; Q = V^2", "xdbl", GIVEN, "P=X^(1+1), Q=Z^(3-1)"),
        (DOUBLE + "P = U^2 + V^2; Q = U*V", "xdbl", GIVEN, "P=X^2+Z^2, Q=X*Z"),
        (DOUBLE + "P = 2*U", "xdbl", GIVEN, "U=X, P=2*X"),
        (STEP + "P = U*S; Q = V*T", "xdbladd", STEP_INPUTS, "P=X2*X, Q=Z2*Z"),
        (STEP + "P = U/V + S/T", "xdbladd", STEP_INPUTS, "P=x2+x"),
    ],
)
def test_outputs_that_leave_the_result_open_are_refused(text, spec, inputs, outputs):
    with pytest.raises(InputError, match="do not determine"):
        prove(text, spec, inputs, outputs)


@pytest.mark.parametrize(
    ("text", "spec", "inputs", "outputs"),
    [
        (SQUARE + "w = u + v; t = u - v", "cyclo.square", "re, im", "w=re+im, t=re-im"),
        (SQUARE + "w = u + i*v", "cyclo.square", "re, im, i", "w=re+i*im"),
        (SQUARE + "w = u * v", "cyclo.square", "re, im", "u=re, w=re*im"),
        (DOUBLE + "P = U - V; Q = U + V", "xdbl", GIVEN, "P=X-Z, Q=X+Z"),
        (DOUBLE + "y = (U - V)/(U + V)", "xdbl", GIVEN, "y=(x-1)/(x+1)"),
        (STEP + "P = U*T; Q = S*V; R = V*T", "xdbladd", STEP_INPUTS, "P=X2*Z, Q=X*Z2, R=Z*Z2"),
    ],
)
def test_outputs_that_determine_the_result_are_accepted(text, spec, inputs, outputs):
    result = prove(text, spec, inputs, outputs)
    assert (result.verdict, result.details["unchecked"]) == ("proved", [])


def test_each_coordinate_that_is_left_out_is_listed():
    text = "P = (x^2 - 1)^2; Q = 4*y^2"
    unchecked = prove(text, "miller.double", "x, y", "P=V2, Q=V3").details["unchecked"]
    assert unchecked == ["V1", "V4", "lx", "l0", "v0", "top : bottom"]


def test_the_statement_shows_which_outputs_share_a_factor():
    result = prove(DOUBLE + "P = 5*U^2; Q = 5*V^2", "xdbl", GIVEN, "U=X, V=Z, P=X^2, Q=Z^2")
    assert result.statement.endswith("(U : V) = (X : Z), (P : Q) = (X^2 : Z^2).")


def test_returned_values_are_bound_by_position():
    assert prove(DOUBLE + "return (U : V)", "xdbl", GIVEN, "X, Z").verdict == "proved"
    assert prove(DOUBLE + "return (V : U)", "xdbl", GIVEN, "X, Z").verdict == "refuted"
    with pytest.raises(InputError, match="caller does not see U"):
        prove(DOUBLE + "return (V : U)", "xdbl", GIVEN, "U=X, V=Z")
    with pytest.raises(InputError, match="caller does not see X"):
        prove(lambda X, Z: (Z, X), "xmul:1", "", "X=X, Z=Z")


def test_a_rust_tuple_is_bound_by_position(tmp_path):
    path = tmp_path / "f.rs"
    path.write_text("fn f(x: Fq, z: Fq) -> (Fq, Fq) { let u = x; let v = z; (v, u) }")

    def judge(outputs):
        return prove(path, "xmul:1", "x=X, z=Z", outputs, function="f", library="isogeny_rs")

    assert judge("return.0=X, return.1=Z").verdict == "refuted"
    with pytest.raises(InputError, match="by position"):
        judge("u=X, v=Z")


def test_names_are_case_sensitive():
    text = "U = C*(X^2 - Z^2)^2; V = 4*X*Z*(C*X^2 + a*X*Z + C*Z^2)"
    with pytest.raises(InputError, match="a is read before"):
        prove(text, "xdbl", "X, Z, A=A, C=C", "U=X, V=Z")
    with pytest.raises(InputError, match="unknown output register 'u'"):
        prove(DOUBLE, "xdbl", GIVEN, "u=X, V=Z")


def test_a_register_named_after_a_symbol_holds_that_symbol():
    right, swapped = "A = 4*XK^2 - 2*ZK^2; C = ZK^2", "C = 4*XK^2 - 2*ZK^2; A = ZK^2"
    assert prove(right, "iso2.curve", "XK, ZK", "A, C").verdict == "proved"
    assert prove(swapped, "iso2.curve", "XK, ZK", "A, C").verdict == "refuted"
    assert prove(DOUBLE.replace("k", "a"), "xdbl", "X, Z, a", "U=X, V=Z").verdict == "refuted"


def test_an_overwritten_input_needs_a_declaration():
    result = prove(DOUBLE + "k = k * c", "xdbl", GIVEN, "U=X, V=Z")
    assert result.verdict == "refuted" and "--clobbers 'k'" in result.details["causes"][0]
    declared = prove(DOUBLE + "k = k * c", "xdbl", GIVEN, "U=X, V=Z", clobbers="k")
    assert declared.verdict == "proved"
    assert "the caller no longer needs k" in declared.finding.assumptions
    assert prove(DOUBLE + "k = k * c", "xdbl", GIVEN, "U=X, V=Z", clobbers="X").verdict == "refuted"
    with pytest.raises(InputError, match="unknown input to clobber"):
        prove(DOUBLE, "xdbl", GIVEN, "U=X, V=Z", clobbers="s")


def test_an_input_may_be_restored_or_be_a_functions_own_copy():
    assert prove(DOUBLE + "k = k + s; k = k - s", "xdbl", GIVEN, "U=X, V=Z").verdict == "proved"
    assert prove(DOUBLE + "k = s; return (U, V)", "xdbl", GIVEN, "X, Z").verdict == "proved"


@pytest.mark.parametrize(
    ("statement", "declaration"),
    [
        ("fp2_neg(&P->z, &P->z);", "P"),
        ("fp_set_zero(&P->z.im);", "P->z"),
        ("E->is_A24_computed_and_normalized = false;", "E"),
    ],
)
def test_c_may_not_change_its_inputs(statement, declaration, tmp_path):
    path = tmp_path / "f.c"
    path.write_text(
        f"void f(ec_point_t *Q, ec_point_t *P, ec_curve_t *E) {{ *Q = *P; {statement} }}"
    )
    command = ["prove", path, "--library", "sqisign", "--function", "f", "--spec", "xmul:1"]
    command += ["--in", "P->x=X, P->z=Z, E->is_A24_computed_and_normalized=true"]
    command += ["--out", "Q->x=X, Q->z=Z"]
    outcome = cli(*command)
    assert outcome.status != 0 and "is overwritten" in outcome.out + outcome.err
    assert cli(*command, "--clobbers", declaration).status == 0


def test_every_form_of_output_has_the_same_assumptions(tmp_path):
    command = ["prove", ROOT / "tests/sources/last.c", "--library", "pqcrypto-sidh"]
    command += ["--function", "two_curve", "--eval-function", "two_eval", "--spec", "iso2"]
    command += ["--in", "K->X=XK, K->Z=ZK, P->X=X, P->Z=Z", "--out", "plus, four, P->X=X, P->Z=Z"]
    command += ["--assume", "Z=1", "--define", "FAST=3", "--clobbers", "K"]
    files = ["--html", tmp_path / "r.html", "--certificates", tmp_path]
    assumed = cli(*command, "--json", *files).json["assumptions"]
    for word in ("Z = 1", "-DFAST=3", "A+2*C", "model minus", "needs K", "fp2sqr_mont", "handed"):
        assert any(word in assumption for assumption in assumed), word

    printed = re.search(r"Assumes:(.*?)\n  \S", cli(*command).out, re.S)[1]
    page = re.search(r"<dt>Assumes</dt><dd>(.*?)</dd>", (tmp_path / "r.html").read_text(), re.S)[1]
    (script,) = tmp_path.glob("*.gp")
    header = re.search(r"\\\\ Assumes:\n((?:\\\\   .*\n)*)", script.read_text())[1]
    assert [line.strip() for line in printed.splitlines()] == assumed
    assert [html.unescape(line) for line in re.findall("<div>(.*?)</div>", page)] == assumed
    assert [line.removeprefix("\\\\   ") for line in header.splitlines()] == assumed


@pytest.mark.parametrize(
    ("text", "inputs", "outputs", "cause"),
    [
        ("def f(X, Z):\n    X, Z = X, Z", "X, Z", "X, Z", "returns nothing"),
        ("def f(X, Z):\n    k = k*X\n    return k, Z", "X, Z, k=1", "X, Z", "no parameter"),
        (
            "def f(P):\n    P.t = 1\n    return P.x, P.z",
            "P.x=X, P.z=Z",
            "X, Z",
            "P.t is overwritten",
        ),
        (
            "function f(P)\nP[1] := P[1];\nreturn 0;\nend function;",
            "P[1]=X, P[2]=Z",
            "P[1]=X, P[2]=Z",
            "does not see",
        ),
    ],
)
def test_a_text_with_a_header_is_a_function(text, inputs, outputs, cause):
    with pytest.raises(InputError, match=cause):
        prove(text, "xmul:1", inputs, outputs)


@pytest.mark.parametrize("member", ["E.a", "E->a", "E[0]"])
def test_a_function_may_not_change_a_member_of_its_argument(member):
    text = f"{member} = 2 * {member}; return X, Z"
    assert prove(text, "xmul:1", f"X, Z, {member}=a", "X, Z").verdict == "refuted"


@pytest.mark.parametrize("text", ["U = X^1; V = Z", "h = 1; U = h/2*X; V = Z/2"])
def test_a_python_file_has_pythons_operators(text, tmp_path):
    for name in ("f.py", "f.sage"):
        (tmp_path / name).write_text(text)
    assert prove(tmp_path / "f.sage", "xmul:1", "X, Z", "U=X, V=Z").verdict == "proved"
    with pytest.raises(InputError, match="in Python"):
        prove(tmp_path / "f.py", "xmul:1", "X, Z", "U=X, V=Z")


def judged_in_c(folder, code, inputs="P->x=X, P->z=Z", outputs="Q->x=X, Q->z=Z", **options):
    (folder / "f.c").write_text(code)
    return prove(
        folder / "f.c", "xmul:1", inputs, outputs, function="f", library="sqisign", **options
    )


def test_c_may_not_change_an_unnamed_member_of_an_input(tmp_path):
    code = "void f(ec_point_t *Q, ec_point_t *P, ec_point_t *E) { *Q = *P; E->z = P->x; }"
    with pytest.raises(InputError, match="E->z is overwritten"):
        judged_in_c(tmp_path, code, "P->x=X, P->z=Z, E->x=a")
    assert judged_in_c(tmp_path, code, "P->x=X, P->z=Z, E->x=a", clobbers="E->z").ok


@pytest.mark.parametrize("outputs", ["Q->x=X, Q->z=Z", "Q->x=X, Q->z=Z, f.k=-a"])
def test_an_evaluation_function_may_not_change_what_it_is_handed(outputs, tmp_path):
    code = """
    void f(fp2_t *k, const fp2_t *a) { *k = *a; }
    void g(ec_point_t *Q, const ec_point_t *P, fp2_t *k) { *Q = *P; fp2_neg(k, k); }
    """
    with pytest.raises(InputError, match=r"g\.k is overwritten"):
        judged_in_c(tmp_path, code, "a, P->x=X, P->z=Z", outputs, eval_function="g")


@pytest.mark.parametrize(
    "code",
    [
        """static fp2_t k;
        void f(const fp2_t *a) { k = *a; }
        void g(ec_point_t *Q, const ec_point_t *P) { *Q = *P; fp2_neg(&k, &k); }""",
        """void f(fp2_t **kept, fp2_t *k, const fp2_t *a) { *k = *a; *kept = k; }
        void g(ec_point_t *Q, const ec_point_t *P, fp2_t **kept) {
            *Q = *P; fp2_neg(*kept, *kept);
        }""",
    ],
)
def test_an_evaluation_function_may_not_change_what_it_reaches_otherwise(code, tmp_path):
    inputs = "a, P->x=X, P->z=Z"
    with pytest.raises(InputError, match=r"g\.k is overwritten"):
        judged_in_c(tmp_path, code, inputs, eval_function="g")
    assert judged_in_c(tmp_path, code, inputs, eval_function="g", clobbers="g.k").ok


def test_aliasing_is_tried_on_an_input_that_is_written(tmp_path):
    code = """
    void f(ec_point_t *Q, ec_point_t *P) {
        Q->x = P->z; Q->z = P->z; Q->x = P->x;
        fp2_copy(&P->z, &P->z);
    }"""
    assert judged_in_c(tmp_path, code).unsafe_aliasing == ["Q = P"]


def test_an_input_that_is_clobbered_is_not_the_evaluation_functions_to_destroy(tmp_path):
    code = """
    void f(fp2_t *k) { fp2_sqr(k, k); }
    void g(ec_point_t *Q, const ec_point_t *P, fp2_t *k) { *Q = *P; fp2_neg(k, k); }
    """
    inputs = "k=a, P->x=X, P->z=Z"
    with pytest.raises(InputError, match=r"g\.k is overwritten"):
        judged_in_c(tmp_path, code, inputs, eval_function="g", clobbers="k")
    assert judged_in_c(tmp_path, code, inputs, eval_function="g", clobbers="k, g.k").ok


def test_aliasing_is_tried_on_what_is_handed_over(tmp_path):
    code = """
    void f(ec_point_t *T, const ec_point_t *P) { T->x = P->z; T->z = P->x; }
    void g(ec_point_t *Q, const ec_point_t *T) { Q->x = T->z; Q->z = T->x; }
    """
    assert "T = P" in judged_in_c(tmp_path, code, eval_function="g").unsafe_aliasing


def test_c_may_not_change_an_unnamed_integer_beside_an_input(tmp_path):
    code = """void f(ec_point_t *Q, const ec_point_t *P, ec_curve_t *E) {
        *Q = *P; E->is_A24_computed_and_normalized = false;
    }"""
    with pytest.raises(InputError, match="normalized is overwritten"):
        judged_in_c(tmp_path, code, "P->x=X, P->z=Z, E->A=a")


@pytest.mark.parametrize("header", ["", "def f(Q, P):\n    "])
def test_aliasing_is_tried_in_a_text_with_members(header):
    text = header + "Q.x = P.z; Q.z = P.z; Q.x = P.x"
    assert prove(text, "xmul:1", "P.x=X, P.z=Z", "Q.x=X, Q.z=Z").unsafe_aliasing == ["Q = P"]


@pytest.mark.parametrize(
    ("target", "source", "more_inputs", "more_outputs"),
    [
        ("R[1]", "R[0]", "", ""),
        ("self.Q", "self.P", "", ""),
        ("Q.pt", "P.pt", ", P.a=a", ""),
        ("Q", "P", ", P.a=a", ", P.a=a"),
        ("Q", "P", ", Q.a=a", ""),
    ],
)
def test_objects_that_could_be_one_are_listed_even_if_not_tried(
    target, source, more_inputs, more_outputs
):
    text = f"{target}.x = {source}.z; {target}.z = {source}.z; {target}.x = {source}.x"
    inputs, outputs = f"{source}.x=X, {source}.z=Z", f"{target}.x=X, {target}.z=Z"
    result = prove(text, "xmul:1", inputs + more_inputs, outputs + more_outputs)
    assert result.unsafe_aliasing == [f"{target} = {source}"]
    assert any("a variable of its own" in line for line in result.finding.assumptions)


def test_a_heading_makes_the_verdict_show_what_was_read():
    assert prove("assume X = 2*Z\nU = X; V = Z", "xmul:1", "X, Z", "U=X, V=Z").details["read_as"]


def test_an_output_may_have_a_coordinate_to_the_power_zero():
    assert prove("U = x", "xmul:1", "x", "U=x*Z^0").ok


def test_a_binding_spells_a_name_as_the_program_does(tmp_path):
    program = tmp_path / "f.gp"
    program.write_text("X3 = X; Z_3 = Z;")
    with pytest.raises(InputError, match="Z_3, which is another variable than Z3"):
        prove(program, "xmul:1", "X, Z", "X3=X, Z3=Z")
    assert prove(program, "xmul:1", "X, Z", "X3=X, Z_3=Z").ok


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("f.txt", "U = X^1 (2-1)\nV = Z", "number of an equation"),
        ("f.txt", "U = X^1 (X)\nV = X*Z", "number of an equation"),
        ("f.txt", "U = X; V = Z\n#= scale =# V = 2*V", "as in Julia"),
        ("f.txt", "U = X; V = Z\n#= " + "word " * 500 + "=# V = 2*V", "as in Julia"),
        ("f.txt", "U = X; V = 2*Z\n#{\nV = V/2\n#}", "several lines"),
        ("f.txt", "U := X,        t := Z\n    + Z\nV := t/2", "either statement above"),
        ("f.txt", "def f(X, z):\n    return X, Z", "Z is no parameter"),
        ("f.txt", "def f(X, Z, t1, t_1):\n    return X, Z", "spellings of one name"),
        ("f.sage", "U = (X + Z)(X - Z); V = Z", "between two factors"),
        ("f.py", "U = X,\nV = Z", "comma or a full stop"),
        ("f.py", "U = X * 2**-1; V = Z/2", "quotient of integers"),
        ("f.py", "U = X \\\n ,\nV = Z", "comma or a full stop"),
        ("f.txt", "def f(X, Z):\n    return X**1, Z^1", "exclusive or"),
        ("f.gp", "P.x = X; U = P.x; V = Z;", "no variable of its own"),
        ("f.gp", "U = X; V = Z; \\\\ scale it\rV = 2*V;\n", "carriage return"),
        ("f.py", "U = X\n  V = Z", "not valid Python"),
        ("f.tex", "U = X^10; V = X^9*Z", "needs braces"),
        ("f.gp", "U = X; V = Z; compute V = 2*V", "not one assignment"),
        ("f.py", "U = X # \\\\\nV &= Z", "not one assignment"),
        ("f.txt", "U = X**1; V = Z^1", "exclusive or"),
        ("f.py", "def f(X, Z):\n    return X\n    * 1, Z", "line break ends"),
        ("f.sage", "U = X *\n1\nV = Z", "line break ends"),
        ("f.gp", "V = 2*Z;\nU = X\n* 2;", "line break ends"),
        ("f.gp", "return [X, Z]", "round brackets"),
        ("f.py", "Input: object = 1\nU = X; V = Z", "line 1"),
        ("f.py", "# coding: unicode_escape\nU = X; V = Z # \\nU = -X", "another encoding"),
        ("f.cpp", "U, V = X, Z;", "is not read"),
        ("f.magma", "U = X; V = Z;", "= does not mean in Magma"),
        ("f.py", "U <- X; V <- Z", "<- does not mean in Python"),
        ("f.gp", "U = X; V = Z;\n%; V = 2*V;", "% starts no comment in GP"),
        ("f.py", "def f(X: int, Z: int):\n    return X, Z", "declared int"),
        ("f.txt", "def f(X, Z, k_1):\n    return k1*X, Z", "not the parameter k_1"),
        ("f.txt", "def f(X, Z, Q):\n    Q[0] = Z\n    return X, Z", r"Q\[0\] is overwritten"),
        ("f.gp", "U = X \\ (X + Z); V = Z*(X + Z)", "unexpected"),
    ],
)
def test_source_code_is_not_read_as_a_paper(name, text, cause, tmp_path):
    (tmp_path / name).write_text(text)
    outputs = "X, Z" if "return" in text else "U=X, V=Z"
    with pytest.raises(InputError, match=cause):
        prove(tmp_path / name, "xmul:1", "X, Z", outputs)


def test_an_integer_input_is_not_divided_in_python(tmp_path):
    (tmp_path / "f.py").write_text("U = 1/n*X\nV = Z/n")
    with pytest.raises(InputError, match="is a float"):
        prove(tmp_path / "f.py", "xmul:1", "X, Z, n=4", "U=X, V=Z")


def test_a_function_as_a_formatter_leaves_it():
    text = "def f(P, E):\n    return (\n        P.x * E.mont_a,\n        P.z * E.mont_a,\n    )"
    assert prove(text, "xmul:1", "P.x=X, P.z=Z, E.mont_a=C", "X, Z").verdict == "proved"


def test_aliasing_is_tried_on_a_parameter_that_is_only_scratch_space():
    text = "def f(Q, P):\n    Q[0] = P[1]; Q[1] = P[0]\n    return Q[1], Q[0]"
    result = prove(text, "xmul:1", "P[0]=X, P[1]=Z", "X, Z", clobbers="Q")
    assert result.unsafe_aliasing == ["Q = P"]


def test_the_verdict_on_a_printed_text_shows_what_was_read():
    result = prove("1: U ← 2XZ\n2: V ← 2Z²", "xmul:1", "X, Z", "U=X, V=Z")
    steps = [line.partition("#")[0].strip() for line in dict(result.facts())["Read as"]]
    assert steps == ["U = (2 * X) * Z", "V = 2 * Z^2"]


@pytest.mark.parametrize("inputs", ["P.x=X, P.z=Z, P.curve.a=a", "P.curve.a=a, P.x=X, P.z=Z"])
def test_aliasing_does_not_depend_on_the_order_of_the_inputs(inputs):
    result = prove("Q.x = P.z; Q.z = P.z; Q.x = P.x", "xmul:1", inputs, "Q.x=X, Q.z=Z")
    assert result.unsafe_aliasing == ["Q = P"]


def test_a_norm_that_is_assumed_not_to_vanish_is_named():
    """Modulo 13, z = 5 + 5*1 is not zero, but its norm is."""
    result = prove("U = (re^2 + im^2)/(re - i*im)", "fp2", "re, im, i", "U=z")
    assert "re² + im² ≠ 0" in result.finding.assumptions


@pytest.mark.parametrize(("more", "is_said"), [("", False), (", S=X^2, T=Z^2", True)])
def test_outputs_of_one_point_whose_factors_are_unrelated_are_named(more, is_said):
    text = "U = X; V = Z; S = 2*X^2; T = 2*Z^2"
    finding = prove(text, "xmul:1", "X, Z", f"U=X, V=Z{more}").finding
    assert finding.verdict == "proved"
    assert ("factors of (U : V), (S : T)" in str(finding.assumptions)) == is_said
