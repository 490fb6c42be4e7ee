"""What ``emit`` writes compiles cleanly, computes the formulas, and is proved again."""

import ctypes
import random
import re
import sys
from itertools import product
from textwrap import dedent

import pytest
from sage.all import GF
from support import ROOT, STRICT, cli, refusal, run, tool

from sage_sidh import emit, prove_manifest
from sage_sidh.emitter.selection import all_formulas
from sage_sidh.program.model import Algebra, evaluate
from sage_sidh.readers.library import load_library
from sage_sidh.readers.llvm.prelude import prelude
from sage_sidh.verify.catalogue.coverage import defined_formulas

P = 2**31 - 1
#: Without zig's driver, its clang has no system headers.
WORDS = """
typedef __UINT64_TYPE__ uint64_t; typedef __UINT32_TYPE__ uint32_t; typedef __SIZE_TYPE__ size_t;
#ifndef __cplusplus
#define bool _Bool
#endif
"""
#: The default interface, on one word.
FIELD = f"""
{WORDS}
typedef struct {{ uint64_t v; }} fp_t;
typedef struct {{ fp_t re, im; }} fp2_t;
#define P {P}
#define FP(name, value) void fp_##name(fp_t *r, const fp_t *a) {{ r->v = (value) % P; }}
#define BOTH(name) void fp2_##name(fp2_t *r, const fp2_t *a) \\
    {{ fp_##name(&r->re, &a->re); fp_##name(&r->im, &a->im); }}
#define BINARY(name, value) \\
    void fp_##name(fp_t *r, const fp_t *a, const fp_t *b) {{ r->v = (value) % P; }}
static uint64_t power(uint64_t a, int n)
    {{ return n ? power(a * a % P, n / 2) * (n % 2 ? a : 1) % P : 1; }}
BINARY(add, a->v + b->v) BINARY(sub, a->v + P - b->v) BINARY(mul, a->v * b->v)
FP(sqr, a->v * a->v) FP(neg, P - a->v) FP(half, a->v * (P / 2 + 1)) FP(inv, power(a->v, P - 2))
BOTH(neg) BOTH(half)
void fp_set_one(fp_t *r) {{ r->v = 1; }}
void fp2_set_one(fp2_t *r) {{ r->re.v = 1; r->im.v = 0; }}
void fp2_add(fp2_t *r, const fp2_t *a, const fp2_t *b)
    {{ fp_add(&r->re, &a->re, &b->re); fp_add(&r->im, &a->im, &b->im); }}
void fp2_sub(fp2_t *r, const fp2_t *a, const fp2_t *b)
    {{ fp_sub(&r->re, &a->re, &b->re); fp_sub(&r->im, &a->im, &b->im); }}
void fp2_mul(fp2_t *r, const fp2_t *a, const fp2_t *b) {{
    uint64_t w = a->re.v, x = a->im.v, y = b->re.v, z = b->im.v;
    r->re.v = (w * y + (P - x) * z) % P; r->im.v = (w * z + x * y) % P;
}}
void fp2_sqr(fp2_t *r, const fp2_t *a) {{ fp2_mul(r, a, a); }}
void fp2_inv(fp2_t *r, const fp2_t *a) {{
    uint64_t x = a->re.v, y = a->im.v, n = power((x * x + y * y) % P, P - 2);
    r->re.v = x * n % P; r->im.v = (P - y) * n % P;
}}
#undef P
"""
INTERFACES = {
    "default": {"formats": "c"},
    "pqcrypto-sidh": {"formats": "c", "library": "pqcrypto-sidh"},
    "sqisign": {"formats": "c", "library": "sqisign"},
    "rust": {"formats": "rust"},
}


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    """Return the folder of all the formulas, for each interface."""
    folders = {name: tmp_path_factory.mktemp(name) for name in INTERFACES}
    for name, options in INTERFACES.items():
        emitted = emit(**options)
        assert not emitted.notes
        emitted.write(folders[name])
    return folders


def assert_proved(folder):
    report = prove_manifest(folder / "proofs.toml", jobs=1)
    assert report.ok, [(result, result.finding.note, result.failures) for result in report]


def test_every_public_formula_is_emitted_under_a_listed_signature():
    public = {name for name in defined_formulas().values() if "._" not in name}
    emitted = {f"formulas.{k.module}.{k.function.__name__}" for k in all_formulas().values()}
    no_formulas = {name for name in public if name.startswith("formulas.field.")}
    assert public - emitted == no_formulas | {"formulas.precomputed.double_and_add"}
    assert [k.name for k in all_formulas().values() if "result0" in k.signature.text] == []


def test_native_c_agrees_with_sage_whichever_outputs_are_inputs(everything, tmp_path):
    source = f'{FIELD}#define static\n#define inline\n#include "formulas.h"\n'
    flags = ["-shared", "-fPIC", f"-I{everything['default']}", "-xc", "-"]
    run(tool("cc"), *flags, "-o", tmp_path / "all.so", input=source)
    compiled, rng = ctypes.CDLL(str(tmp_path / "all.so")), random.Random(0)
    field = GF((P, 2), "i", modulus=[1, 0, 1])
    algebra = Algebra(field, field.gen(), lambda z: z.conjugate())

    def words(arguments, values, kinds):
        """Return the words of each argument, and what tells its type."""
        pairs = iter(zip(values, kinds))
        for argument in arguments:
            own = [next(pairs) for _ in argument.slots]
            flat = [int(z[k]) for z, kind in own for k in range(1 if kind == "Fp" else 2)]
            yield flat, (argument.shape, own[0][1])

    for name, formula in all_formulas().items():
        program, signature = formula.binding.program, formula.signature
        kinds = [step.kind for step in program.steps if step.op == "input"]
        values = [field([rng.randrange(P), rng.randrange(P) * (k == "Fp2")]) for k in kinds]
        inputs = list(words(signature.inputs, values, kinds))
        result_kinds = [program.steps[index].kind for _, index in program.outputs]
        outputs = list(words(signature.outputs, evaluate(program, values, algebra), result_kinds))
        choices = [
            [None, *(k for k, (_, other) in enumerate(inputs) if other == kind)]
            for _, kind in outputs
        ]
        for placement in product(*choices):
            shared = [k for k in placement if k is not None]
            if len(set(shared)) == len(shared):
                given = [(ctypes.c_uint64 * 32)(*flat) for flat, _ in inputs]
                places = [(ctypes.c_uint64 * 32)() if k is None else given[k] for k in placement]
                getattr(compiled, f"formula_{name}")(*places, *given)
                got = [place[: len(flat)] for place, (flat, _) in zip(places, outputs)]
                assert got == [flat for flat, _ in outputs], (name, placement)


@pytest.mark.parametrize("interface", ["default", "pqcrypto-sidh", "sqisign"])
def test_c_has_no_warnings(interface, everything, tmp_path):
    # Before C23, a pedantic compiler objects to adding const to any array of arrays.
    flags = [*STRICT, "-Wshadow", "-Wconversion"]
    declarations = FIELD
    if interface != "default":
        declarations = WORDS + re.sub("#include .*", "", prelude(load_library(interface), 7))
        flags.remove("-Wpedantic")
    source = tmp_path / "all.c"
    source.write_text(f'{declarations}#include "formulas.h"\n#include "formulas.h"\n')
    flags += [f"-I{everything[interface]}", "-fsyntax-only", source]
    run(tool("cc"), "-std=c99", *flags)
    run(sys.executable, "-m", "ziglang", "clang", "-std=c99", *flags)
    if interface == "default":
        run(tool("c++"), "-xc++", *flags)
    assert max(map(len, (everything[interface] / "formulas.h").read_text().splitlines())) <= 100


def test_rust_is_no_std_and_passes_clippy_rustdoc_and_rustfmt(everything):
    folder = everything["rust"]
    (folder / "lib.rs").write_text("#![no_std]\npub mod formulas;\n")
    flags = ["--crate-type=lib", "--edition=2021", "-Dwarnings", "lib.rs"]
    run(tool("clippy-driver"), "--emit=metadata", *flags, cwd=folder)
    run(tool("rustdoc"), *flags, cwd=folder)
    for edition in ("2021", "2024"):
        run(tool("rustfmt"), "--check", "--edition", edition, folder / "formulas.rs")


def test_the_manual_shows_what_is_written(everything):
    page = (ROOT / "docs" / "emit.rst").read_text()
    shown = re.findall(r"(?ms)^\.\. code-block:: (?:c|rust)\n\n(.*?)\n\n(?=\S)", page)
    assert dedent(shown[0]) in (everything["default"] / "formulas.h").read_text()
    assert dedent(shown[1]) in (everything["rust"] / "formulas.rs").read_text()
    manifest = (everything["rust"] / "proofs.toml").read_text()
    assert f"all {len(all_formulas())} functions" in page
    assert manifest.count("# The same function") == 13 and "Thirteen entries" in page


def test_comments_are_plain_text(everything):
    text = (everything["default"] / "formulas.h").read_text()
    assert text.isascii() and re.findall(r".*[\\$].*|.*:func:.*", text) == []


@pytest.mark.parametrize(
    ("interface", "formulas"),
    [
        ("default", ["xadd", "twisted_doubling_step", "iso3_ratio"]),
        ("pqcrypto-sidh", ["xtpl", "dual4_point"]),
        ("sqisign", ["j_invariant"]),
        ("rust", ["line_values"]),
    ],
)
def test_the_manifest_proves_them_again(interface, formulas, tmp_path):
    emit(formulas, **INTERFACES[interface]).write(tmp_path)
    assert_proved(tmp_path)


@pytest.mark.exhaustive
@pytest.mark.parametrize("interface", INTERFACES)
def test_every_formula_is_proved_again_in_one_interface(interface, tmp_path):
    share = list(all_formulas())[list(INTERFACES).index(interface) :: len(INTERFACES)]
    emit(share, **INTERFACES[interface]).write(tmp_path)
    assert_proved(tmp_path)


@pytest.mark.parametrize(
    ("library", "old", "new", "verdict"),
    [
        (None, "fp2_sub(&cross, &plus, &minus)", "fp2_sub(&cross, &minus, &plus)", "refuted"),
        ("pqcrypto-sidh", "cross", "my_own_name", "proved"),
    ],
)
def test_the_manifest_judges_an_edit(library, old, new, verdict, tmp_path):
    header, *_, manifest = emit("xdbl", formats="c", library=library).write(tmp_path)
    assert old in header.read_text()
    header.write_text(header.read_text().replace(old, new))
    assert [result.verdict for result in prove_manifest(manifest, jobs=1)] == [verdict]


def test_no_reduction_is_left_that_could_be_lazy(tmp_path):
    """The ranges are judged by prove, which shares no search with the emitter."""
    header, manifest = emit("xtpl", formats="c", library="pqcrypto-sidh").write(tmp_path)
    text = header.read_text()
    # PQCrypto-SIDH's own tripling has two.
    assert re.findall(r"\bfp2(?:add|sub)\(", text) == ["fp2sub("]
    header.write_text(text.replace("fp2sub(", "mp2_sub_p2("))
    assert "may overflow" in prove_manifest(manifest, jobs=1)[0].finding.note


@pytest.mark.parametrize(
    ("library", "formulas"),
    [
        ("examples/libraries/csidh.toml", ["iso4_origin", "odd_curve_5"]),
        ("examples/doubling/field.toml", ["iso4_curve_plus", "determinant"]),
        ("tests/verify/user_code/small_field/library.toml", ["xdbl"]),
    ],
)
def test_other_libraries(library, formulas, tmp_path):
    emit(formulas, formats="c", library=ROOT / library, prefix="my_").write(tmp_path / "a" / "b")
    assert_proved(tmp_path / "a" / "b")


def test_what_a_library_cannot_do_is_left_out_unless_it_is_named(tmp_path):
    options = ["--format", "c", "--library", ROOT / "examples/doubling/field.toml", "--out"]
    outcome = cli("emit", "xdbl", "j_*", *options, tmp_path)
    assert "left out: j_invariant in C, for want of an inversion" in outcome.out
    assert "Left out: j_invariant" in (tmp_path / "formulas.h").read_text()
    assert "needs an inversion" in refusal("emit", "xdbl", "j_invariant", *options, tmp_path)
    assert "can do none" in refusal("emit", "j_*", *options, tmp_path)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["xdlb"], "did you mean xdbl"),
        (["--format", "go"], "unknown format"),
        (["--format", ""], "unknown format"),
        (["--library", "isogeny_rs"], "C cannot be written over"),
        (["--library", "missing.toml"], "cannot read"),
        (["--library", "sqisign", "--format", "rust"], "go with C"),
        (["--prefix", "a b"], "must be a name in C"),
    ],
)
def test_bad_input_writes_nothing(arguments, message, tmp_path):
    assert message in refusal("emit", *arguments, "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_only_our_own_unedited_files_are_replaced(tmp_path):
    def texts():
        return {path: path.read_text() for path in tmp_path.rglob("*") if path.is_file()}

    command = ["emit", "xdbl", "--out", tmp_path]
    assert cli("emit", "xadd", "--out", tmp_path).status == cli(*command).status == 0
    first = texts()
    for path, text in first.items():
        for foreign, message in ((text + "mine\n", "was edited"), ("mine\n", "is not a file that")):
            path.write_text(foreign)
            assert message in refusal(*command) and texts() == first | {path: foreign}
        assert cli(*command, "--force").status == 0 and texts() == first


def test_a_library_file_adds_no_code_and_is_never_overwritten(tmp_path):
    text = (ROOT / "examples/doubling/field.toml").read_text()
    library = tmp_path / "a*" / "*b.toml"
    library.parent.mkdir()
    library.write_text(text)
    header = emit("xdbl", formats="c", library=library).files["formulas.h"]
    assert header.index("*/") > header.index("CH2017")
    library.write_text(text.replace("point =", '"p; int q" ='))
    assert "is not a name in C" in refusal("emit", "--library", library, "--out", tmp_path)
    (tmp_path / "proofs.toml").write_text(text)
    options = ["--library", tmp_path / "proofs.toml", "--out", tmp_path, "--force"]
    assert "may read it" in refusal("emit", "xdbl", *options)
