"""A user's specification file: what it proves, what the verdict says of it, and what is refused."""

import hashlib
import json
import re
import shutil

import pytest
from sage.all import GF, ZZ, EllipticCurve
from support import ROOT, cli, gp_accepts, refusal

from sage_sidh import InputError, prove, prove_manifest
from sage_sidh.readers.text import read_text_program
from sage_sidh.verify.prover.goals import Goals
from sage_sidh.verify.prover.obligation import Obligation, bindings
from sage_sidh.verify.prover.symbolic import SymbolicRun
from sage_sidh.verify.specs import FAMILIES, cases, specification
from sage_sidh.verify.specs.files import blocks
from sage_sidh.verify.user_code.own_specification import require_consistent

EXAMPLES = ROOT / "examples" / "specifications"
RADICAL = ["--in", "a1,a3,alpha", "--out", "c1=b1,c3=b3"]
SQUARE = 'free = "x"\nresults.y = "x^2"\n'


@pytest.fixture
def write(tmp_path):
    def written(text, name="mine.toml"):
        (tmp_path / name).write_text(text, encoding="utf-8", newline="")
        return tmp_path / name

    return written


def test_the_radical_isogeny_of_the_manual_is_sages():
    F = GF(101)
    a1, alpha = F(5), F(7)
    E = EllipticCurve([a1, 0, -(alpha**3), 0, 0])
    names = {"a1": a1, "a3": E.a3(), "alpha": alpha}
    exec((EXAMPLES / "radical3.txt").read_text(), names)
    assert EllipticCurve([names["c1"], 0, names["c3"], 0, 0]).is_isomorphic(
        E.isogeny(E(0, 0)).codomain()
    )


def test_a_condition_on_a_list_says_that_it_is_on_each_entry(write):
    spec = write('free = "x z"\nnonzero = ["P"]\nlet.P = "[x, z]"\nresults.y = "x/z"\n')
    assert "no entry of P is 0" in prove("y = x/z", spec, "x, z", "y").finding.assumptions


@pytest.mark.parametrize(("condition", "degenerate"), [("x + y - 1", ["x = 0"]), ("x", [])])
def test_a_solved_root_does_not_vouch_for_its_own_equation(write, condition, degenerate):
    # At x = 0 and y = 5, the equation and the first condition hold, and the formula is wrong.
    root = 'let.y = { root = "x*y - x" }'
    spec = write(f'free = "x"\nnonzero = ["{condition}"]\n{root}\nresults.u = "x + y"\n')
    finding = prove("u = x + 1", spec, "x", "u").finding
    assert (finding.verdict, finding.degenerate) == ("proved", degenerate)


def test_a_later_root_does_not_vouch_for_a_quadratic_equation(write):
    # At x = 0, y = 2 and z = -1/3, all that is assumed holds, and the formula is wrong.
    roots = 'let.y.root = "x*y^2 - x"\nlet.z.root = "(y^2 - 1)*z^2 + z - x"'
    spec = write(f'free = "x"\nnonzero = ["z"]\n{roots}\nresults.u = "z"\n')
    assert prove("u = x", spec, "x", "u").finding.degenerate == ["x = 0"]


def test_an_equation_that_vanishes_only_by_a_relation_is_listed(write):
    # At x = i, every m solves the equation.
    spec = write('free = "x"\nlet.m.root = "m*(x - i) - (x^2 + 1)"\nresults.u = "m"\n')
    assert prove("u = x + j", spec, "x, j=i", "u").finding.degenerate == ["x - i = 0"]


def test_an_exception_is_not_named_after_the_root_that_it_leaves_open(write):
    long = "p*q + q*r + p*r + p + q + 1"
    spec = write(f'free = "p q r"\nlet.m.root = "({long})*(m - ({long}))"\nresults.u = "m"\n')
    (condition,) = prove(f"u = {long}", spec, "p, q, r", "u").finding.degenerate
    assert set(condition.removesuffix(" = 0").split(" + ")) == {"q*r", "p*r", "p*q", "p", "q", "1"}


def test_an_exception_is_not_named_after_a_value_that_may_be_undefined(write):
    f, g = "(p + q + r + s + t + 1)", "(p + 2*q + 3*r + 4*s + 5*t + 7)"
    spec = f'free = "p q r s t"\nlet.u = "{f}/{g}"\nlet.v = "{g}/{f}"\nresults.w = "p*u*v"'
    degenerate = prove("w = p", write(spec), "p", "w").finding.degenerate
    assert sorted(degenerate) == [f"{g[1:-1]} = 0", f"{f[1:-1]} = 0"]


@pytest.mark.parametrize("equation", ["3*(y - x)/(3*z + 1)", "3*(y^2 - x^2)/(3*z + 1)"])
def test_a_prime_that_makes_an_equation_vanish_is_excluded(write, equation):
    spec = write(f'free = "x z"\nlet.y.root = "{equation}"\nresults.w = "y^2"\n')
    assert prove("w = x^2", spec, "x", "w").finding.excluded_characteristics == [2, 3]


def test_a_divisor_whose_zeros_solve_no_relation_is_not_listed():
    # Solving for a divides by xK^2 + 1, and no point of order 4 has xK = i.
    text = "U = X*(X*xK^2 + X - 2*Z*xK)*(X*xK - Z)^2; V = Z*(2*X*xK - Z*xK^2 - Z)*(X - Z*xK)^2"
    finding = prove(text, "iso4", "X, Z, xK", "U=X, V=Z").finding
    assert (finding.verdict, finding.degenerate) == ("proved", [])


def test_every_form_of_the_verdict_names_the_file_and_its_hash(tmp_path):
    spec = EXAMPLES / "radical3.toml"
    command = ["prove", EXAMPLES / "radical3.txt", "--spec", spec, *RADICAL]
    outcome = cli(*command, "--html", tmp_path / "page.html", "--certificates", tmp_path / "gp")
    (certificate,) = (tmp_path / "gp").glob("*.gp")
    record = json.loads(cli(*command, "--json").out)
    digest = hashlib.sha256(spec.read_bytes()).hexdigest()
    assert outcome.status == cli("recheck", certificate).status == 0
    assert record["user_specification"] == {"name": "radical3.toml", "sha256": digest}
    for text in (outcome.out, (tmp_path / "page.html").read_text(), certificate.read_text()):
        assert "s own specification radical3.toml" in text and digest in text


def test_a_manifest_finds_the_file_beside_itself(tmp_path, write):
    (tmp_path / "code").mkdir()
    shutil.copy(EXAMPLES / "radical3.txt", tmp_path / "code")
    shutil.copy(EXAMPLES / "radical3.toml", tmp_path)
    entry = 'file = "radical3.txt"\nspec = "radical3.toml"\nin = "a1,a3,alpha"\nout = "c1=b1"'
    report = prove_manifest(write(f"[[function]]\n{entry}"), tmp_path / "code", jobs=1)
    assert report.ok and "own specification radical3.toml" in str(report[0].rows())


def test_a_manifest_must_state_a_constant(write):
    write("y = 3*x", "f.txt")
    write('free = "x"\nresults.y = { value = "x", up_to = "constant" }')
    entry = '[[function]]\nfile = "f.txt"\nspec = "mine.toml"\nin = "x"\nout = "y={}"'
    assert "factor 3" in prove_manifest(write(entry.format("y"), "m.toml"), jobs=1)[0].failures[0]
    assert prove_manifest(write(entry.format("3*y"), "m.toml"), jobs=1).ok


def test_an_edited_file_is_read_again(write):
    assert prove("u = x*x", write(SQUARE), "x", "u=y").verdict == "proved"
    assert prove("u = x*x", write(SQUARE.replace("2", "3")), "x", "u=y").verdict == "refuted"


def test_an_expression_may_have_the_signs_of_a_paper(write):
    assert prove("u = x*x - x", write(result("x·x − x")), "x", "u=y").verdict == "proved"


def test_a_file_reads_the_same_from_windows(write):
    clean = specification(str(write(SQUARE))).user_file
    assert specification(str(write("\ufeff" + SQUARE.replace("\n", "\r\n")))).user_file == clean


def test_a_weighted_result_has_a_certificate_that_holds(write, tmp_path):
    formula = write("U = 4*X; V = -8*Y; W = 2*Z", "f.txt")
    names = ["--in", "X,Y,Z", "--out", "U=X,V=Y,W=Z", "--certificates", tmp_path / "gp"]
    assert cli("prove", formula, "--spec", EXAMPLES / "negate.toml", *names).status == 0
    assert cli("recheck", tmp_path / "gp").status == 0


@pytest.mark.parametrize(
    "conditions",
    [
        'nonzero = ["x - x"]',
        'nonzero = ["1/(x - x)"]',
        'lemmas = ["x - 1"]',
        'let.r = { sqrt = "x^2" }\nlemmas = ["r - x"]',
        'let.r = { sqrt = "x^2" }\nlemmas = ["r + x"]',
        'let.r = { root = "r - r + 1" }',
        'let.r = { sqrt = "x^2" }\nnonzero = ["r - x", "r + x"]',
        'let.r = { root = "r" }\nnonzero = ["r"]',
        'results.R = { value = "[x - x, x - x]", weights = [1, 1] }',
        'nonzero = ["x"]\n[[case]]\nlabel = "zero"\nlet.x = "0"',
        'results.w = "1/x"\n[[case]]\nlabel = "zero"\nlet.x = "0"',
        '[[case]]\nlabel = "zero"\nlet.x = "0"\nlemmas = ["x + 1"]',
    ],
)
def test_a_contradictory_file_is_refused(write, conditions):
    with pytest.raises(InputError, match=r"no point was found|the lemma .* is false"):
        prove("u = x*x", write(SQUARE + conditions), "x", "u=y")


def test_a_lemma_that_holds_only_in_the_fields_of_the_first_trials_proves_nothing(write):
    spec = write(SQUARE + 'lemmas = ["(2^61 - 1)*(2^64*2^25 - 1)"]')
    assert prove("u = x*x", spec, "x", "u=y").verdict == "undecided"


@pytest.mark.parametrize("name", [name for name, f in FAMILIES.items() if not f.numbers])
def test_our_own_specifications_pass_the_same_check(name):
    assert require_consistent(name) is None


def test_a_proof_is_for_every_root(write):
    spec = write('free = "x"\nlet.r = { sqrt = "x^2" }\nresults.y = "r"')
    assert prove("u = x", spec, "x", "u=y").verdict == "refuted"


def test_a_leading_coefficient_that_is_zero_proves_nothing(write, tmp_path):
    # The formula is right at 7 of the 8 roots, so the trials alone are likely to pass it.
    factors = [f"(r - {k})" for k in range(1, 9)]
    spec = write(
        f'free = "x"\nlet.s.sqrt = "x"\nresults.y = "0"\n'
        f'let.r.root = "(s^2 - x)*r^12 + {"*".join(factors)}"'
    )
    listing = read_text_program(f"u = r^12*{'*'.join(factors[:-1])}")
    obligation = Obligation.of(listing, specification(str(spec)), bindings("r=r"), bindings("u=y"))
    assert not Goals(SymbolicRun(obligation, lambda: None)).all_vanish()

    script = prove(f"u = r^12*{'*'.join(factors)}", spec, "r", "u=y", certificate=True).certificate
    path = tmp_path / "proof.gp"
    path.write_text(script)
    assert script and gp_accepts(path)
    # The certificate's witness is at one root, so it alone cannot find both of these slips.
    head, mark, formula = script.partition("The formula.")
    for k in (5, 6):
        path.write_text(head + mark + re.sub(rf"- {k}\b", "- 99", formula))
        assert not gp_accepts(path)


def test_code_may_not_take_a_sign_that_the_file_rules_out(write):
    code = write(
        "typedef struct { long v; } fe;\n"
        "void fe_mul(fe *, const fe *, const fe *), fe_sqrt(fe *, const fe *);\n"
        "void f(fe *r, const fe *x) { fe t; fe_mul(&t, x, x); fe_sqrt(r, &t); }\n",
        "f.c",
    )
    library = ROOT / "examples" / "branches" / "field.toml"
    for condition, verdict in (("r", "proved"), ("r + x", "refuted")):
        spec = write(f'free = "x"\nlet.r.sqrt = "x^2"\nnonzero = ["{condition}"]\nresults.y = "r"')
        assert prove(code, spec, "x", "r=y", function="f", library=library).verdict == verdict


def test_a_constant_is_read_from_a_result_that_is_not_zero(write):
    spec = write('free = "x"\nresults."v w" = { value = "[0, x]", up_to = "constant" }')
    assert prove("v = x - x; w = 3*x", spec, "x", "v, w").details["constants"] == {"v, w": "3"}


def test_a_list_may_have_any_value_in_a_case(write):
    spec = write(SQUARE + 'results.R = "[1/x, x]"\n[[case]]\nlabel = "0"\nlet.x = "0"\nany = "R"')
    outputs = "u=y, v=R[1]"
    assert prove("u = x*x; v = x", spec, "x", outputs, cases="all").unproved_cases == []


@pytest.mark.parametrize(
    ("spec", "inputs", "assume", "message"),
    [
        ("pair:{} ", "x", (), "not a file"),
        ("{}", "x", "_t=1", "cannot be assumed"),
        ("{}", "X", (), "'X' is no symbol of the specification"),
    ],
)
def test_a_misuse_of_a_good_file_is_refused(write, spec, inputs, assume, message):
    path = write('units = "_t"\n' + SQUARE)
    with pytest.raises(InputError, match=message):
        prove(f"u = {inputs}^2", spec.format(path), inputs, "u=y", assume=assume)


def test_only_a_pair_that_can_be_zero_is_said_to_be(write):
    text = "u = X*X - Y*Y; v = 2*X*Y"
    assert prove(text, "torus.power:2", "X, Y", "u=X, v=Y").finding.degenerate == []
    spec = write('free = "X Y"\nresults.R = { value = "[X^2 - Y^2, 2*X*Y]", weights = [1, 1] }')
    assert "(u : v)" in prove(text, spec, "X, Y", "u=R[0], v=R[1]").finding.degenerate[0]


def test_part_of_a_projective_result_is_not_taken_for_all_of_it(write):
    spec = write('free = "x y z"\nresults.R = { value = "[x, y, z]", weights = [1, 1, 1] }')
    assert prove("u = 2*y; v = 2*z", spec, "y, z", "u=R[1], v=R[2]").details["unchecked"] == [
        "R[0]"
    ]
    with pytest.raises(InputError, match="determine none"):
        prove("u = 2*x; v = 2*y", spec, "x, y", "u=R[0], v=R[1]")


def test_a_case_inherits_all_that_it_does_not_change(write):
    path = write("""
        free = "x y"
        let = { s = "x + y", t = "s^2", _u = "t" }
        nonzero = ["x - y", "s"]
        results = { v = "_u", w = "x" }
        [[case]]
        label = "equal"
        drop = ["x - y"]
        let.x = "y"
        [[case]]
        label = "no y"
        absent = "y"
    """)
    generic, equal, without = (case.spec for case in cases(str(path)))
    assert list(generic.given) == ["i", "x", "y", "s", "t"]
    assert (equal.assumptions(), equal.symbols_of(equal.results["v"])) == (["s ≠ 0"], ["y"])
    assert (without.absent_inputs, without.absent_results) == ({"y", "s", "t"}, {"v"})
    assert without.assumptions() == []


def result(expression):
    return f'free = "x"\nresults.y = "{expression}"'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "asks for no result"),
        ("free = x", "not valid TOML"),
        ("format_version = 2\n" + SQUARE, "format_version"),
        ('fre = "z"\n' + SQUARE, "did you mean free"),
        ('units = "x"\n' + SQUARE, "x is defined twice"),
        ('units = "i"\n' + SQUARE, "reserved"),
        ('units = "z-1"\n' + SQUARE, "not a name"),
        ('title = "a\\u001b[31m"\n' + SQUARE, "cannot be printed"),
        (SQUARE + "let.z = 2", "must be a string"),
        (SQUARE + 'let = { u = "v", v = "u" }', "u is defined by itself"),
        (SQUARE + 'let = { u.root = "u - v", v.sqrt = "u" }', "defined by each other"),
        (SQUARE + 'let.r.root = "x - 1"', "does not involve r"),
        (SQUARE + 'let.r.root = "(r^64)^64 - x"', "degree above"),
        (SQUARE + 'let."u v" = "[x, x, x]"', "list of 2"),
        (SQUARE + 'meanings.z = "?"', "unknown name"),
        (SQUARE + "# " + "x" * 2**16, "larger than the limit"),
        (result("X"), "results.y: unknown name 'X'; did you mean x"),
        (result("2x"), "write * for a product"),
        (result("x # + 1"), "unexpected '#'"),
        (result("x^2^3"), "exponent"),
        (result("x^65"), "exponent"),
        (result("1e3"), "not allowed"),
        (result("x if x else x"), "not allowed"),
        (result("exec(x)"), "unknown function"),
        (result("x.real"), "unexpected '.'"),
        (result("[x][1]"), "has no entry"),
        (result("[x] + [x, x]"), "different lengths"),
        (result("[]"), "needs an element"),
        (result("curve(x)"), "needs an element"),
        (result("curve(x) + 1"), "a curve can only"),
        (result("cubic(x, x)"), "E must be a curve"),
        (result("cubic(x)"), "write cubic(E, x)"),
        (result("xmul(curve(x), x, 32)"), "n must be an integer from 1 to 31"),
        (result("kernel([[x, x], [x, x]])"), "n rows of length n + 1"),
        (result("-" * 200 + "x"), "nested deeper"),
        (result("+".join(["xmul(curve(x^63), x^63, 31)*[x, x]^63"] * 60)), "longer than the limit"),
        ('free = "x"\nresults.R = { value = "[x, 1]", weights = [1, 1, 1] }', "but 3 weights"),
        ('free = "x"\nresults.R = { value = "[x, 1]", weights = [2, 2] }', "must be 1"),
        ('free = "x"\nresults.R = { value = "[x]", weights = [1] }', "two weights"),
        ('free = "x"\nresults.R = { value = "[x, 0]", weights = [2, 1] }', "weight 1 is 0"),
        ('free = "x"\nresults.holds = true', "false in all the others"),
        (SQUARE + "[[case]]", "needs a label"),
        (SQUARE + '[[case]]\nlabel = "c"\nresults.z = "1"', "case 'c': unknown result 'z'"),
        (SQUARE + '[[case]]\nlabel = "c"\nany = "y"', "asks for no result"),
        (SQUARE + '[[case]]\nlabel = "c"\nabsent = "x"', "none of its results"),
        (SQUARE + '[[case]]\nlabel = "c"\ndrop = ["x"]', "condition to drop"),
        (SQUARE + '[[case]]\nlabel = "c"', "does not differ from the generic case"),
        (SQUARE + '[[case]]\nlabel = "c"\nlet.X = "0"', "unknown name 'X'; did you mean x"),
        (SQUARE + '[[case]]\nlabel = "c"\nabsent = "X"', "unknown name 'X'; did you mean x"),
        (SQUARE + '[[case]]\nlabel = "c"\nlet.X.root = "X"', "nothing uses a name"),
        (SQUARE + 'results."u v" = "[x, x]"\n[[case]]\nlabel = "c"\nany = "u"', "give v a value"),
        (SQUARE + '[let]\nlemmas = "x - 1"', "lemmas stands inside let"),
        (SQUARE + 'lemmas = { "L" = "x - 1", "L " = "0" }', "the same words"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_bad_file_is_refused_with_its_cause(write, text, message):
    error = refusal("prove", "--list", "--spec", write(text))
    assert "mine.toml" in error and message in error


def test_the_blocks_agree_with_sage_on_a_general_curve():
    F = GF(1009)
    E = next(
        E
        for a6 in F
        if (E := EllipticCurve([F(1), 2, 3, 4, a6 + 6])).order() % 6 == 0
        and E.gens()[0].order() > 400
    )
    P = next(P for P in E if P.order() > 400 and P.order() % 6 == 0)
    Q, U, K = 5 * P, 11 * P, P.order() // 6 * P
    curve, p, q, u = blocks.weierstrass(*E.ainvs()), *(list(R.xy()) for R in (P, Q, U))
    assert blocks.invariants(curve) == list(E.c_invariants())
    assert not blocks.equation(curve, p) and blocks.equation(curve, [p[0], p[1] + 1])
    assert blocks.negative(curve, p) == list((-P).xy())
    assert blocks.tangent(curve, p) == list((2 * P).xy())
    assert blocks.slope(curve, p) == ((-2 * P).y() - P.y()) / ((2 * P).x() - P.x())
    assert blocks.miller_tangent(curve, p, u) == P._miller_(U, ZZ(2))
    assert blocks.miller(curve, p, q, u) == P._line_(Q, U) / (P + Q)._line_(-P - Q, U)
    for n in range(1, 12):
        assert blocks.xmul(curve, P.x(), n) == (n * P).x()
        assert blocks.psi(curve, P.x(), n) == E.division_polynomial(n, P.x(), 0)
    kernel, phi = ([K.x(), (2 * K).x()], [(3 * K).x()]), E.isogeny(K)
    assert blocks.velu_x(curve, *kernel, P.x()) == phi(P).x()
    assert blocks.velu(curve, *kernel).completed.f(F(7)) == blocks.cubic(
        blocks.weierstrass(*phi.codomain().ainvs()), F(7)
    )


def test_the_kummer_quartic_vanishes_on_a_jacobian():
    from family_oracles import theta_doubling

    given, _ = theta_doubling()
    point, null = [given[name] for name in "xyzt"], [given[f"{name}0"] for name in "xyzt"]
    assert not blocks.kummer(null, point) and blocks.kummer(null, [*point[:3], point[3] + 1])


@pytest.mark.parametrize("name", ["jacobian.add:z", "pair:xdbl", "affine.double", "free:u"])
def test_the_list_explains_every_symbol(name):
    text = cli("prove", "--list", "--spec", name).out
    record = json.loads(cli("prove", "--list", "--spec", name, "--json").out)
    spec = specification(name)
    assert {*spec.given, *spec.results} <= set(text.split()) and "$" not in text
    assert record["cases"] == [case.label for case in cases(name)]
