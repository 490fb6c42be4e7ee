"""A fault in the generator cannot make ``check`` agree with it, and old files keep passing."""

import json
import re
import sys
from dataclasses import replace
from functools import cache

import pytest
from support import ROOT, run

from sage_sidh import Parameters, check, generate
from sage_sidh.params.tables.definitions import all_tables
from sage_sidh.params.tables.groups import ALL_GROUPS
from sage_sidh.params.tables.layout import Layout
from sage_sidh.params.tables.table import Table
from sage_sidh.params.targets.generic import constants_of
from sage_sidh.params.targets.pqcrypto_macros import macros
from sage_sidh.verify.check import registry
from sage_sidh.verify.check.base_field import BaseField
from sage_sidh.version import VERSION

STORED = ROOT / "tests" / "data" / "stored"

#: Between them these have every table: torus roots, shifted tables, and a prime above 3.
SIKE_SHAPED, THREE_TORSIONS = "2^4*3^3-1", "2^5*3^2*5-1"
ALL_FORMS = "signed,torus,unsigned"
#: One of the smallest primes that the pqcrypto-sidh target accepts.
LIBRARY_PRIME = "2^66*3^61-1"


@cache
def parameters(prime):
    return Parameters(prime, {3: 2} if prime == SIKE_SHAPED else {})


def plant(monkeypatch, function, change):
    """Pass a function's results through ``change``, in every module that has imported it."""
    for name, module in list(sys.modules.items()):
        if name.startswith("sage_sidh.") and vars(module).get(function.__name__) is function:
            monkeypatch.setattr(
                module, function.__name__, lambda *a, **k: change(function(*a, **k))
            )


def written(folder, output):
    folder.mkdir(exist_ok=True)
    for name, text in output.files.items():
        (folder / name).write_text(text)
    return [folder / name for name in output.files]


def generic_report(folder, prime, language="json"):
    output = generate(parameters(prime), formats=[language], name="t", logs=ALL_FORMS)
    return check(written(folder, output), prime)


def blamed(report, kind="wrong"):
    return {place.symbol for r in report.remarks if r.kind == kind for place in r.locations}


def library_files(folder):
    return written(folder, generate(parameters(LIBRARY_PRIME), "pqcrypto-sidh", name="t"))


def test_nothing_of_the_generator_is_loaded():
    script = (
        "import sys; from sage_sidh import check; assert check(sys.argv[1], 71).ok;"
        "print(*sys.modules)"
    )
    loaded = run(sys.executable, "-c", script, STORED / "v1.json").split()
    generator = {
        m for m in loaded if re.match(r"sage_sidh\.(params|arithmetic|formulas|protocol)\.", m)
    }
    assert generator == {
        f"sage_sidh.params.primes{m}" for m in ("", ".reading", ".presets", ".primality")
    }


@pytest.mark.parametrize("p", [7, 11, 19, 23])
def test_the_square_root_agrees_with_sage(p):
    field = BaseField(p)
    for z in field.sage:
        root = field.square_root(z)
        assert root**2 == z if z.is_square() else root is None


@pytest.mark.parametrize("prime", [SIKE_SHAPED, THREE_TORSIONS])
@pytest.mark.parametrize("language", ["c", "rust", "json"])
def test_all_that_is_generated_has_a_meaning(prime, language, tmp_path):
    report = generic_report(tmp_path, prime, language)
    assert report.ok and report.remarks == []


@pytest.mark.parametrize("step", [1, -1])
def test_a_fault_in_any_constant_is_named(step, tmp_path, monkeypatch):
    tables = all_tables(parameters(SIKE_SHAPED), Layout.choose(431), forms=[]).values()
    constants = constants_of(parameters(SIKE_SHAPED), Layout.choose(431), ALL_GROUPS, tables)
    for name, right, _ in constants:
        # Any positive length of message is a valid choice.
        wrong = 0 if name == "MESSAGE_BYTES" else right + step

        def change(rows, name=name, wrong=wrong):
            return [row._replace(value=wrong) if row.name == name else row for row in rows]

        with monkeypatch.context() as patch:
            plant(patch, constants_of, change)
            report = generic_report(tmp_path, SIKE_SHAPED, "c")
        named = f"T_{name}" in blamed(report) or f"T_{name}" in report.remarks[0].message
        assert not report.ok and named, (name, report)
    assert len(constants) >= 16


def _wrong_value(table):
    values = list(table.values)
    values[-1] += 1000 if table.entry == "unsigned" else 1
    return replace(table, compute=lambda: values)


def _wrong_shape(table):
    return replace(table, shape=(1, *table.shape), compute=lambda: table.values)


@pytest.mark.parametrize("prime", [SIKE_SHAPED, THREE_TORSIONS])
@pytest.mark.parametrize("fault", [_wrong_value, _wrong_shape, None])
def test_a_fault_in_any_table_is_named(prime, fault, tmp_path, monkeypatch):
    """The fault ``None`` leaves the table out."""
    tables = all_tables(parameters(prime), Layout.choose(parameters(prime).p), ALL_FORMS.split(","))
    names = [name for name, table in tables.items() if 0 not in table.shape]
    for name in names:

        def change(tables, name=name):
            table = tables.pop(name)
            return tables | {name: fault(table)} if fault else tables

        with monkeypatch.context() as patch:
            plant(patch, all_tables, change)
            report = generic_report(tmp_path, prime)
        assert name in blamed(report, "wrong" if fault else "missing"), (name, report)
    assert len(names) > 35


def test_a_whole_form_of_table_is_missed(tmp_path, monkeypatch):
    plant(monkeypatch, all_tables, lambda ts: {k: t for k, t in ts.items() if "torus" not in k})
    assert "ell2_log_torus" in blamed(generic_report(tmp_path, SIKE_SHAPED), "missing")


def test_a_form_that_the_prime_cannot_have_is_not_missed(tmp_path):
    assert check(generate("4*3^2*5-1", formats=["c"], logs="torus").write(tmp_path), 179).ok


@pytest.mark.parametrize(
    ("method", "change"),
    [
        ("split", lambda self, limbs: list(limbs)[::-1]),
        ("encode", lambda self, stored: 2 * stored % self.p),
    ],
)
def test_a_fault_in_the_limbs_is_caught(method, change, tmp_path, monkeypatch):
    right = getattr(Layout, method)
    monkeypatch.setattr(Layout, method, lambda self, value: change(self, right(self, value)))
    paths = generate(431, formats=["json"], word=8).write(tmp_path)
    assert "one" in blamed(check(paths, 431))


#: These describe arrays, which must be given too. The header is enough for the others.
NEED_ARRAYS = ("MAX_INT_POINTS", "TABLE_", "W_")


@pytest.mark.parametrize("step", [8, pytest.param(1, marks=pytest.mark.exhaustive)])
def test_a_fault_in_any_macro_is_named(step, tmp_path, monkeypatch):
    paths = library_files(tmp_path)
    assert blamed(check(paths, LIBRARY_PRIME), "note") == {"ph2_CT"}
    groups = macros(parameters(LIBRARY_PRIME), "t")
    planted = [(group, name) for group, values in groups._asdict().items() for name in values]
    for group, name in planted[::step]:

        def change(groups, group=group, name=name):
            # More room for points would do no harm.
            getattr(groups, group)[name] += -1 if name.startswith("MAX_INT_POINTS") else 1
            return groups

        with monkeypatch.context() as patch:
            plant(patch, macros, change)
            paths = library_files(tmp_path)
            report = check(paths if name.startswith(NEED_ARRAYS) else paths[0], LIBRARY_PRIME)
        # The length of a message is a choice, so the sizes that disagree with it name it.
        named = name in blamed(report) or (name == "MSG_BYTES" and name in repr(report))
        assert not report.ok and named, (group, name, report)
    assert len(planted) > 60


@pytest.mark.parametrize(
    ("file", "pattern", "replacement", "named"),
    [
        ("macros", "PRIME t", "PRIME tp1", "PRIME"),
        ("macros", "#define ELL2_TORUS", "", "ELL2_TORUS"),
        ("macros", "#define MASK_BOB .*", "", "MASK_BOB"),
        ("macros", "#define MASK_BOB .*", "#define MASK_BOB UNKNOWN", "MASK_BOB"),
        ("macros", r"\(MAXBITS_FIELD / RADIX", "(NBITS_FIELD / RADIX", "NWORDS_FIELD"),
        ("macros", r"\(OALICE_BITS / RADIX", "(OALICE_BITS / RADIX + 1", "t_ZERO_WORDS"),
        ("macros", "RADIX = 32", "RADIX = 64", "NWORDS_FIELD"),
        ("macros", "COMPRESS = 0", "COMPRESS = 1", "CRYPTO_SECRETKEYBYTES"),
        ("macros", r"!= -1\) \* \(", "!= -1) * (1 + ", "CRYPTO_SECRETKEYBYTES"),
        ("inv_chain", r"REGISTERS \d+", "REGISTERS 1", "INV_CHAIN_REGISTERS"),
        ("inv_chain", "PRODUCTS ", "PRODUCTS 1 + ", "INV_CHAIN_PRODUCTS"),
        ("inv_chain", "SQUARINGS ", "SQUARINGS 1 + ", "INV_CHAIN_SQUARINGS"),
        ("inv_chain", "STEPS ", "STEPS 1 + ", "INV_CHAIN_STEPS"),
        ("constants", r"const uint64_t tx8[^;]*;", "", "tx8"),
    ],
)
def test_a_fault_in_a_template_is_named(file, pattern, replacement, named, tmp_path):
    library_files(tmp_path)
    path = tmp_path / f"T_{file}.h"
    assert check(path, LIBRARY_PRIME).ok
    path.write_text(re.sub(pattern, replacement, path.read_text(), count=1))
    report = check(path, LIBRARY_PRIME)
    assert named in blamed(report) | blamed(report, "missing") | blamed(report, "unreadable")


def test_a_macro_that_could_not_be_judged_is_not_called_right(tmp_path):
    report = check(library_files(tmp_path)[0], LIBRARY_PRIME)
    lengths = {"TABLE_R_LEN", "TABLE_V_LEN", "TABLE_V3_LEN"}
    assert blamed(report, "note") == {"MAX_INT_POINTS_ALICE", "MAX_INT_POINTS_BOB", *lengths}


@pytest.fixture
def added_table(monkeypatch):
    """Add a table and its meaning, as the next release would."""
    major, minor, *_ = map(int, re.findall(r"\d+", VERSION))
    half = Table(name="one_half", entry="fp", description="The element 1/2.", compute=lambda: 36)
    plant(monkeypatch, all_tables, lambda tables: tables | {"one_half": half})
    monkeypatch.setitem(registry.MEANINGS, "one_half", registry.MEANINGS["one"])
    del registry.MEANINGS["one_half"]

    @registry.table("one_half", entry="fp", since=(major, minor + 1, 0))
    def _one_half(array, scope):
        array.expect([1 / scope.field.sage(2)], "1/2")

    return f"{major}.{minor + 1}.0"


@pytest.mark.parametrize(
    ("pattern", "prime"),
    [
        ("v1.json", 71),
        ("v1_outputs/p7.h", 71),
        ("v1_outputs/p7.rs", 71),
        ("v1_pqcrypto/*", LIBRARY_PRIME),
    ],
)
def test_released_files_pass_after_a_table_is_added(pattern, prime, added_table):
    report = check(sorted(STORED.glob(pattern)), prime)
    assert report.ok and report.arrays > 25


def test_a_file_needs_the_tables_of_its_own_release(added_table, tmp_path):
    (path,) = generate(71, formats=["json"]).write(tmp_path)
    later = json.loads(path.read_text()) | {"generator": f"sage_sidh {added_table}"}
    released = json.loads((STORED / "v1.json").read_text())
    for document, name in ((later, "one_half"), (released, "ell3_cofactor")):
        path.write_text(json.dumps(document))
        assert check(path, 71).remarks == []
        del document["tables"][name]
        path.write_text(json.dumps(document))
        assert blamed(check(path, 71), "missing") == {name}
