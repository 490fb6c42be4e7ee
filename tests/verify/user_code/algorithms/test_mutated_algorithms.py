"""
Every one-token mutant of the example's ladder and walk gets the verdict that it earns when it is
compiled by the system's compiler, and run on one of Sage's curves.
"""

import ctypes
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest
from sage.all import GF, EllipticCurve, seed
from support import ROOT, run, tool

from sage_sidh import prove
from sage_sidh._support.errors import InputError
from sage_sidh.readers.llvm import tracer
from sage_sidh.readers.llvm.compiler import compiling_once

EXAMPLE = ROOT / "examples" / "ladder"
SOURCE = (EXAMPLE / "curve.c").read_text().replace("const ", "")
F = GF((2**13 * 3**7 - 1, 2), "i", modulus=[1, 0, 1])
BITS, LENGTH = 10, 5

OPERATORS = [
    [" + ", " - "],
    [" >= ", " > ", " < "],
    ["++", "--"],
    [" >> ", " << "],
    [" & ", " ^ ", " | "],
]
TOKENS = {
    "ladder": [["&R0", "&R1", "P", "E"], ["R0", "R1"], ["x", "z"], ["i", "bit", "last", "bits"]],
    "walk": [["E", "P", "K"], ["i", "top", "half", "e"]],
}


def mutants(name):
    """Yield a function's text with each token of its statements replaced by each one like it."""
    head, body = re.search(rf"(void {name}\(.*?\{{\n.*?\n)(.*?\n}}\n)", SOURCE, re.DOTALL).groups()
    for token in re.finditer(r"&R\d(?=[,)])|\w+|\+\+|--| [-+<>=&^]+ ", body):
        old, before = token[0], body[: token.start()]
        others = [k for group in OPERATORS + TOKENS[name] if old in group for k in group]
        if old.isdigit():
            others = [str(int(old) + 1), str(abs(int(old) - 1))]
        for new in dict.fromkeys(others):
            is_out_of_scope = new in ("i", "bit", "half") and not re.search(
                rf"_t {new} =|int {new} =", before
            )
            if new != old and not is_out_of_scope and not before.endswith(("int ", "_t ")):
                yield head + before + new + body[token.end() :]


def compiled(name, folder):
    """Return the names of the mutants that compile, and a library that holds them."""
    shutil.copytree(EXAMPLE, folder, dirs_exist_ok=True)
    texts = {f"mutant{k:03}": text for k, text in enumerate(mutants(name))}
    texts = {k: f'#line 1 "{k}"\n{text.replace(name, k, 1)}' for k, text in texts.items()}
    source = folder / "curve.c"
    source.write_text(SOURCE + "".join(texts.values()))
    errors = run("sh", "-c", f'"{tool("cc")}" -fsyntax-only curve.c 2>&1; true', cwd=folder)
    kept = [k for k in texts if not re.search(rf"{k}:[0-9:]+ error", errors)]
    source.write_text(SOURCE + "".join(texts[k].partition("\n")[2] for k in kept))
    field = Path(__file__).with_name("native_field.c")
    run(tool("cc"), "-w", "-shared", "-fPIC", "-I.", "curve.c", field, "-o", "all.so", cwd=folder)
    return kept, ctypes.CDLL(str(folder / "all.so"))


def packed(X, Z):
    return (ctypes.c_uint64 * 8)(*(k for z in (X, Z) for part in z.list() for k in (int(part), 0)))


def unpacked(point):
    return F([point[0], point[2]]), F([point[4], point[6]])


def scaled(value):
    scale = F.random_element()
    return packed(value * scale, scale)


def is_right_ladder(function, E, P, multiples):
    for k, expected in enumerate(multiples):
        Q, given, curve = packed(F(0), F(0)), scaled(P.x()), scaled((E.a2() + 2) / 4)
        before = given[:], curve[:]
        function(Q, given, k.to_bytes(128, "little"), BITS, curve)
        X, Z = unpacked(Q)
        if before != (given[:], curve[:]) or not (X or Z) or (X / Z if Z else None) != expected:
            return False
    return True


def is_right_walk(function, E, P, K):
    curve, point, kernel = scaled((E.a2() + 2) / 4), scaled(P.x()), scaled(K.x())
    before = kernel[:]
    function(curve, point, kernel, LENGTH)
    (A24, C24), (X, Z) = unpacked(curve), unpacked(point)
    if kernel[:] != before or not (A24 and C24 and Z) or A24 == C24:
        return False
    isogeny, found = E.isogeny(K), EllipticCurve([0, 4 * A24 / C24 - 2, 0, 1, 0])
    return any(k(isogeny(P)).x() == X / Z for k in isogeny.codomain().isomorphisms(found))


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", ["ladder", "walk"])
def test_a_mutant_is_refuted_exactly_if_it_is_wrong(name, tmp_path, monkeypatch):
    monkeypatch.setattr(tracer, "MAX_INSTRUCTIONS", 30_000)  # Some mutants never end.
    names, library = compiled(name, tmp_path)
    curve = "P->x=X, P->z=Z, E->x=A+2*C, E->z=4*C"
    with seed(1):
        E = EllipticCurve(F, [0, 6, 0, 1, 0])
        P = E.random_point()
        points = (2 ** (13 - LENGTH) * 3**7 * E.random_point() for _ in range(100))
        K = next(K for K in points if K.order() == 2**LENGTH and (2 ** (LENGTH - 1) * K).x())
    multiples = [(k * P).x() if k else None for k in range(2**BITS)]
    claim, is_right = {
        "ladder": (
            (f"ladder:{BITS}", f"{curve}, k=k, bits={BITS}", "Q->x=X, Q->z=Z"),
            lambda function: is_right_ladder(function, E, P, multiples),
        ),
        "walk": (
            (f"walk2:{LENGTH}", f"{curve}, K->x=XK, K->z=ZK, e={LENGTH}", curve),
            lambda function: is_right_walk(function, E, P, K),
        ),
    }[name]
    verdicts, misjudged = Counter(), []
    with compiling_once():
        for mutant in [name, *names]:
            options = {"function": mutant, "library": tmp_path / "field.toml", "time_limit": 1000}
            try:
                verdict = prove(tmp_path / "curve.c", *claim, **options).verdict
            except InputError:
                # It is undefined, never ends, overwrites an input or mixes two elements' limbs.
                verdict = "refused"
            else:
                allowed = ("proved", "undecided") if is_right(library[mutant]) else ("refuted",)
                if verdict not in allowed:
                    misjudged.append((mutant, verdict))
            verdicts[verdict] += 1
    assert misjudged == []
    assert verdicts["proved"] >= 2 and verdicts["undecided"] <= 2 and verdicts["refuted"] >= 20
