"""Users' own formulas: verdicts, diagnoses and manifests."""

import re
import shutil
import tomllib

import pytest
from sage.all import GF, QQ, EllipticCurve
from support import ROOT, as_users_save, cli, gp_accepts, refusal

from sage_sidh import InputError, prove, prove_manifest
from sage_sidh.verify.specs import specification
from sage_sidh.verify.user_code.algorithms import is_algorithm

SOURCES = ROOT / "tests" / "sources"
DOUBLE = "s = (X+Z)^2\nd = (X-Z)^2\nc = s-d\nU = s*d\nV = c*(d+k*c)\n"
POINT, RESULT = "X=X, Z=Z", "U=X, V=Z"
DBL = {
    "function": "dbl",
    "library": "pqcrypto-sidh",
    "inputs": "P->X=X, P->Z=Z, plus=A+2*C, four=4*C",
    "outputs": "Q->X=X, Q->Z=Z",
}


def test_a_manifest_yields_a_report_and_certificates(tmp_path):
    options = ["--json", "--html", tmp_path / "r.html", "--certificates", tmp_path / "gp"]
    outcome = cli("prove", SOURCES / "proofs.toml", *options)
    claims = {claim["id"]: claim for claim in outcome.json["claims"]}
    assert outcome.status == 0 and [c["verdict"] for c in claims.values()] == ["proved"] * 8
    assert claims["add"]["aliasing"] == {
        "right": ["R = P", "R = Q"],
        "wrong": ["R = D"],
        "undecided": [],
    }
    assert (claims["two_curve"]["model"], claims["four_curve"]["model"]) == (
        "a' = 2 − 4xK²",
        "a' = 4xK⁴ − 2",
    )
    assert "lazy reduction" in (tmp_path / "r.html").read_text()
    assert list(map(gp_accepts, (tmp_path / "gp").glob("*.gp"))) == [True] * 8


def test_files_as_users_save_them(tmp_path):
    for path in SOURCES.iterdir():
        (tmp_path / path.name).write_bytes(as_users_save(path.read_text()))
    assert repr(list(prove_manifest(tmp_path / "proofs.toml"))) == repr(
        list(prove_manifest(SOURCES / "proofs.toml"))
    )


def test_a_cost_that_drifts_fails_the_manifest(tmp_path):
    shutil.copytree(SOURCES, tmp_path, dirs_exist_ok=True)
    manifest = tmp_path / "proofs.toml"
    manifest.write_text(manifest.read_text().replace("4M+2S", "3M+2S"))
    outcome = cli("prove", manifest)
    assert outcome.status == 1 and "claimed 3M+2S+4a, DIFFERENT" in outcome.out


@pytest.mark.parametrize("path", sorted((ROOT / "examples").glob("*.toml")), ids=lambda p: p.stem)
def test_shipped_manifests_name_real_specifications(path):
    entries = tomllib.loads(path.read_text())
    if path.stem.endswith("-algorithms"):  # They have neither costs nor caveats to pin.
        assert all(is_algorithm(entry["spec"]) for entry in entries["function"])
        return
    pins = {"unchecked", "degenerate", "excluded_characteristics"}
    assert all(pins <= {*entries, *entry} for entry in entries["function"])
    for entry in entries["function"]:
        spec = specification(entry["spec"], ())
        is_algebra = entry["spec"].startswith(("free", "fp2"))  # Its bindings say what is wanted.
        assert (spec.results or spec.truths or is_algebra) and entry["cost"], entry["name"]


def doubles_on_sages_curve(body):
    """Run the statements of dbl on a point of Sage's, with no code of the package."""
    E = EllipticCurve(GF(2**61 - 1), [0, 11, 0, 1, 0])
    P, scale = E.random_point(), E.base_ring().random_element()
    memory = {"P->X": P.x() * scale, "P->Z": scale, "plus": 13 * scale**2, "four": 4 * scale**2}
    for name, arguments in re.findall(r"fp2(add|sub|mul|sqr)\w*\((.*)\);", body):
        *operands, target = arguments.split(", ")
        a, b = memory[operands[0]], memory[operands[-1]]
        memory[target] = {"add": a + b, "sub": a - b}.get(name, a * b)
    return memory["Q->Z"] != 0 and memory["Q->X"] / memory["Q->Z"] == (2 * P).x()


def test_every_change_of_one_token_is_judged_as_sage_judges_it(tmp_path):
    lines = (SOURCES / "last.c").read_text().splitlines()[:18]
    path, refuted = tmp_path / "changed.c", 0
    swaps = [("fp2add", "fp2sub"), ("fp2sub", "fp2add"), ("(sum", "(diff"), ("(diff", "(sum")]
    swaps += [("P->Z,", "P->X,"), ("plus,", "four,"), ("four,", "plus,"), ("(cross", "(sum")]
    for number in range(7, 17):
        for old, new in (swap for swap in swaps if swap[0] in lines[number]):
            changed = [*lines[:number], lines[number].replace(old, new, 1), *lines[number + 1 :]]
            path.write_text("\n".join(changed))
            result = prove(path, "xdbl", **DBL)
            assert (result.verdict == "proved") == doubles_on_sages_curve(path.read_text())
            if result.verdict != "proved":
                refuted += 1
                statement = next(
                    line.partition("#")[0].strip()
                    for line in prove(SOURCES / "last.c", "xdbl", **DBL).code.splitlines()
                    if line.endswith(f"# line {number + 1}")
                )
                assert any(
                    repair.startswith(f"line {number + 1}:") and repair.endswith(statement)
                    for repair in result.details["repairs"]
                )
    assert refuted >= 15


def test_the_wrong_convention_is_named():
    text = "U = XK^4; V = ZK^4"
    result = prove(text, "iso4.curve", "XK=XK, ZK=ZK", "U=A, V=C")
    assert result.verdict == "refuted"
    assert "right if the outputs are U=A+2*C, V=4*C" in result.details["causes"]
    assert prove(text, "iso4.curve", "XK, ZK", "U, V").details["convention"] == "U=A+2*C, V=4*C"


def test_the_other_model_and_the_other_point_are_named():
    result = prove("U = XK^4; V = ZK^4", "iso4.curve", "XK, ZK", "U=A+2*C, V=4*C", model="minus")
    assert result.verdict == "refuted" and "x ↦ −x" in result.details["causes"][0]
    text = "u = (yP + yQ)^2 / (xP - xQ)^2 - a - xP - xQ"
    result = prove(text, "xadd", "xP, yP, xQ, yQ, a=a", "u=x")
    assert result.verdict == "refuted" and "right for −P" in result.details["causes"]


@pytest.mark.parametrize(
    ("text", "inputs", "verdict"),
    [
        (DOUBLE, "X=X, Z=Z, k=(a+2)/4", "proved"),
        (DOUBLE, "X=X, Z=Z, k=(a-2)/4", "refuted"),
        (DOUBLE, {"X": "X", "Z": "Z", "k": 0}, "refuted"),
        (DOUBLE + "U = U-U; V = V-V", "X, Z, k", "refuted"),
        (DOUBLE + "t = U/(s-s)", "X, Z, k", "refuted"),
        # Right modulo the first prime that the prover tries, and nowhere else.
        (DOUBLE + f"U = U + {2**61 - 1}*V", "X, Z, k", "refuted"),
        ("t = X + Z + 1\n" + "t = t^2 + X\n" * 200 + "U = t; V = Z", POINT, "refuted"),
    ],
)
def test_verdicts(text, inputs, verdict):
    assert prove(text, "xdbl", inputs, RESULT, time_limit=20).verdict == verdict


def test_a_right_formula_whose_degree_explodes_is_undecided():
    text = "t = X + Z + a\n" + "t = t^2 + X\n" * 60 + "U = t*X; V = t*Z"
    result = prove(text, "xmul:1", "X=X, Z=Z, a=a", RESULT, time_limit=1)
    assert result.verdict == "undecided" and "limit" in result.finding.note


def test_contradictory_assumptions_prove_nothing():
    assert prove("U = 1; V = 7", "xdbl", POINT, RESULT, assume="a=2").verdict == "undecided"


def test_side_conditions_are_listed():
    finding = prove(DOUBLE + "U = 3*U*(X-Z); V = 3*V*(X-Z)", "xdbl", "X, Z, k", RESULT).finding
    assert finding.excluded_characteristics == [2, 3] and finding.degenerate == ["x - 1 = 0"]
    tangent = prove(
        "u = ((3*x^2 + 2*a2*x + a4)/(2*y))^2 - a2 - 2*x", "tangent", "x, y, a2, a4", "u=x"
    )
    assert tangent.details["unchecked"] == ["y", "slope", "intercept"]


def test_a_sage_function_may_use_rational_constants():
    def double(X, Z, a):
        cross = 4 * X * Z
        return (X**2 - Z**2) ** 2, cross * ((X - Z) ** 2 + QQ((1, 4)) * (a + 2) * cross)

    assert prove(double, "xdbl", outputs="X, Z").verdict == "proved"
    with pytest.raises(InputError):
        prove(lambda X, Z: (X, Z) if X == Z else (Z, X), "xmul:1", outputs="X, Z")


def test_a_certificate_notices_an_added_conjugation(tmp_path):
    script = prove(DOUBLE, "xdbl", "X, Z, k", RESULT, certificate=True).certificate
    path = tmp_path / "c.gp"
    path.write_text(script)
    assert gp_accepts(path)
    path.write_text(script.replace("= in_X +", "= conjugate(in_X) +"))
    assert not gp_accepts(path)


def test_users_text_stays_text(tmp_path):
    (tmp_path / "f.txt").write_text(DOUBLE)
    label = '<script>$x$</script>*/ } system(\\"touch owned\\") /../'
    (tmp_path / "m.toml").write_text(
        f'[[function]]\nid = "{label}\\nquit(3)"\nfile = "f.txt"\nspec = "xdbl"\n'
        f'in = "X, Z, k=(a+2)/4"\nout = "{RESULT}"'
    )
    options = ["--html", tmp_path / "r.html", "--certificates", tmp_path / "gp"]
    assert cli("prove", tmp_path / "m.toml", *options).status == 0
    (script,) = (tmp_path / "gp").glob("*.gp")
    assert "<script" not in (tmp_path / "r.html").read_text().partition("<body>")[2]
    assert gp_accepts(script) and '"touch' not in script.read_text()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--spec", "xdbbl"], "did you mean xdbl"),
        (["--spec", "xdbl", "--in", POINT, "--out", RESULT], "line 5: k is read before"),
        (["--spec", "xdbl", "--in", "X,Z,k", "--out", "U=X"], "alone it says nothing"),
        (["--spec", "xdbl", "--in", "X,Z,k"], "nothing to prove"),
        (["--spec", "xdbl", "--in", "X,Z,k=__import__('os')", "--out", RESULT], "__import__"),
    ],
)
def test_bad_usage(options, cause, tmp_path):
    (tmp_path / "f.op3").write_text(DOUBLE)
    assert cause in refusal("prove", tmp_path / "f.op3", *options)
