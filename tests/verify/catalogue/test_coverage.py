"""No formula escapes the audit, and the formulas that it proves are the ones that run."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from support import COMMAND, ROOT

from sage_sidh.formulas import field, montgomery
from sage_sidh.verify.catalogue import claim_named, select
from sage_sidh.verify.catalogue.claims import Binding, Identity
from sage_sidh.verify.catalogue.coverage import UNTRACEABLE, uncovered

WRONG = "def {}(x):\n    return x + x + 1\n"

#: A file of ``formulas``, the text added to it, and the name that the audit must give.
PLANTED = [
    ("montgomery.py", WRONG.format("twice"), "montgomery.twice"),
    ("montgomery.py", WRONG.format("_private"), "montgomery._private"),
    ("field.py", "@singledispatch\n" + WRONG.format("decorated"), "field.decorated"),
    ("odd.py", "def branches(*xs):\n    return xs[0] or 1\n", "odd.branches"),
    ("roots.py", "class Roots:\n    def method(x):\n        return x\n", "roots.Roots.method"),
    ("__init__.py", WRONG.format("at_the_top"), "at_the_top"),
    ("theta.py", "double = lambda x: 3 * x\n", "theta.<lambda on line 1>"),
    ("cubical/__init__.py", WRONG.format("first"), "cubical.first"),
    ("cubical/ladder.py", WRONG.format("step"), "cubical.ladder.step"),
    ("no_init/deeper/edwards.py", WRONG.format("add"), "no_init.deeper.edwards.add"),
]


@pytest.fixture
def formulas(tmp_path):
    """The formulas of a copy of the package, which commands started in ``tmp_path`` run."""
    shutil.copytree(ROOT / "sage_sidh", tmp_path / "sage_sidh")
    return tmp_path / "sage_sidh" / "formulas"


def audited(folder, *ids):
    command = [*COMMAND, "audit", "--json", "--jobs", "1", *ids]
    done = subprocess.run(command, cwd=folder, capture_output=True)
    return done.returncode, {claim["id"]: claim for claim in json.loads(done.stdout)["claims"]}


def test_a_planted_function_fails_the_audit_by_name(formulas, tmp_path):
    for file, text, _ in PLANTED:
        (formulas / file).parent.mkdir(parents=True, exist_ok=True)
        with open(formulas / file, "a") as stream:
            stream.write(text)
    status, claims = audited(tmp_path, "formulas.covered", "compiled.formulas")
    assert status == 1 and claims["formulas.covered"]["verdict"] == "undecided"
    note = claims["formulas.covered"]["note"]
    assert [name for _, _, name in PLANTED if f"formulas.{name} (" not in note] == []
    assert note.count("formulas.") == len(PLANTED)


def test_the_whole_audit_checks_coverage_and_runs_the_stand_in_tests():
    assert {"formulas.covered", *UNTRACEABLE.values()} <= {claim.id for claim in select(())}


def gaps_with(function, *bindings, expected="proved"):
    """Return what is uncovered once ``bindings`` replace all those of ``function``."""
    claims = [Identity(id="new", source="", statement="", expected=expected, bindings=bindings)]
    for claim in claim_named("formulas.covered").claims:
        if isinstance(claim, Identity):
            others = [binding for binding in claim.bindings if binding.formula is not function]
            claim = replace(claim, bindings=others)
        claims.append(claim)
    return uncovered(claims)


STEP = Binding(montgomery.xdbladd, spec="xdbladd", inputs="a24=(a+2)/4", returns="X2, Z2, X, Z")


def calls_the_step(XP, ZP, XQ, ZQ, XD, ZD, a24):
    return montgomery.xdbladd(XP, ZP, XQ, ZQ, XD, ZD, a24)


def test_a_whole_binding_covers_only_if_it_is_to_be_proved():
    assert gaps_with(montgomery.xdbladd, STEP) == []
    (gap,) = gaps_with(montgomery.xdbladd, STEP, expected="refuted")
    assert gap.startswith("formulas.montgomery.xdbladd (no claim")


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ([{"formula": calls_the_step}], "no claim"),
        ([{"returns": "_, _, X, Z"}], "leaves return.0, return.1 unchecked"),
        ([{"returns": "X2, Z2"}], "leaves return.2, return.3 unchecked"),
        ([{"returns": "X2, Z2"}, {"returns": "_, _, X, Z"}], "unchecked"),
        ([{"inputs": "a24=(a+2)/4, XD=xD, ZD=1"}], "gives ZD a constant"),
        ([{"assume": "a=6"}], "gives a24 a constant"),
        ([{"assume": "ZQ=ZP"}], "the same value"),
        ([{"inputs": "a24=(a+2)/4, ZP=2*C, ZQ=2*C"}], "the same value"),
    ],
)
def test_a_partial_binding_covers_nothing(changes, reason):
    (gap,) = gaps_with(montgomery.xdbladd, *(replace(STEP, **change) for change in changes))
    assert gap.startswith("formulas.montgomery.xdbladd (") and reason in gap


def test_the_tracers_version_of_a_function_does_not_cover_its_body():
    dispatcher = Binding(field.parts, spec="fp2", returns="re, im")
    (gap,) = gaps_with(field.parts.__wrapped__, dispatcher)
    assert gap.startswith("formulas.field.parts (")


@pytest.mark.parametrize("old", ["a24 * cross", "X"])
def test_a_misprint_is_one_place_outside_a_functions_source(old):
    with pytest.raises(ValueError, match="exactly once"):
        STEP.misread(old=old, new="1")


#: A file, a slip in it, the claims that must then fail, and a call whose value must change.
SLIPS = [
    (
        "scalars.py",
        ("third * inverse", "third * unit"),
        ["compress.normalise"],
        "normalise((5, 3, 2, 7), 3, 27)",
    ),
    (
        "scalars.py",
        ("t * (b0 + k * b1)", "t * (b0 - k * b1)"),
        ["decompress.scalar", "decompress.two", "decompress.three", "validate.combined"],
        "fold((5, 3, 2, 7), 6, 3, 27)",
    ),
    (
        "scalars.py",
        ("-d0 * inverse", "d0 * inverse"),
        ["compress.reverse"],
        "Decomposer(three).scalars([F.unitary_power(three.pairing, n) for n in (5, 3, 2, 7)])",
    ),
    ("affine.py", ("x + 2, y", "x - 2, y"), ["mont.e6_weierstrass"], "two.pairing_basis"),
    ("affine.py", ("-x, times_i(y)", "-x, -times_i(y)"), ["affine.triple.psi"], "three.basis"),
]
CALLS = """
from sage_sidh import Parameters
from sage_sidh.protocol.compression.pullback import Decomposer
from sage_sidh.protocol.compression.scalars import fold, normalise
two, three = Parameters(431).torsions.values()
F = two.field
"""


def test_a_slip_changes_both_the_verdict_and_what_the_package_computes(formulas, tmp_path):
    def values():
        script = CALLS + "".join(f"print({call})\n" for *_, call in SLIPS)
        # A slip that keeps a file's size must not be hidden by its cached bytecode.
        shutil.rmtree(formulas / "__pycache__", ignore_errors=True)
        return subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).splitlines()

    before = values()
    for file, (old, new), _, _ in SLIPS:
        text = (formulas / file).read_text()
        assert text.count(old) == 1
        (formulas / file).write_text(text.replace(old, new))
    assert [old != new for old, new in zip(before, values())] == [True] * len(SLIPS)
    ids = [name for _, _, names, _ in SLIPS for name in names]
    status, claims = audited(tmp_path, *ids)
    assert status == 1 and [claims[name]["verdict"] for name in ids] == ["refuted"] * len(ids)
