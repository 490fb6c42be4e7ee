"""Random C programs, with overlapping arguments, mean to the reader what they mean to gcc."""

import random

from sage.all import GF
from support import run, tool

from sage_sidh._support.assignments import Assignment
from sage_sidh.readers.c_and_rust.entry import read_call
from sage_sidh.readers.library import load_library

P = 2**31 - 1
CELLS = [f"{point}->{part}" for point in "PQR" for part in "xz"]
PRELUDE = f"""
#include <stdio.h>
#include <string.h>
typedef struct {{ long long v; }} fp2_t;
typedef struct {{ fp2_t x, z; }} ec_point_t;
#define OP(name, value) \\
    static void name(fp2_t *c, const fp2_t *a, const fp2_t *b) {{ c->v = (value) % {P}; }}
OP(fp2_add, a->v + b->v) OP(fp2_sub, a->v + {P} - b->v) OP(fp2_mul, a->v * b->v)
"""


class Generator:
    """Writes a helper and a caller. Every statement may overlap its operands."""

    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.helper, self.name = f"g{seed}", f"f{seed}"

    def point(self, index):
        return self.dice.choice(["P", "Q", "R", "S", f"&T[{index}]", f"T + {index}", "&V"])

    def element(self, index):
        return f"&({self.point(index)})->{self.dice.choice('xz')}"

    def statement(self, may_call, index="1", depth=0):
        def point():
            return self.point(index)

        def inner(index=index):
            return " ".join(self.statement(may_call, index, depth + 1) for _ in range(2))

        kind = self.dice.randrange(7 if depth > 1 else 12)
        if kind == 0:
            return f"*({point()}) = *({point()});"
        if kind == 1:
            return f"S = {point()};"
        if kind == 2 and may_call:
            return f"{self.helper}({point()}, {point()}, {point()}, *({point()}), ({index}) + n);"
        if kind < 7:
            operands = ", ".join(self.element(index) for _ in range(3))
            return f"fp2_{self.dice.choice(['add', 'sub', 'mul'])}({operands});"
        if kind == 7:
            return f"for (int k = 2; k >= 0; k -= {self.dice.randint(1, 2)}) {{ {inner('k')} }}"
        if kind == 8:
            return f"if ((n + {index}) % 2 || !n) {{ {inner()} }} else {{ {inner()} }}"
        if kind == 9:
            return f"{{ ec_point_t W = *S, V = W, *Q = &V, *S = P; {inner()} *R = V; }}"
        if kind == 10:
            jump = self.dice.choice(["break", "continue"])
            return f"{{ int j = 0; do {{ if (j++ == 1) {jump}; {inner()} }} while (j < 3); }}"
        return f"if (n++ > 2) return; *({self.element(index)}) = *({self.element(index)});"

    def source(self):
        def body(may_call):
            start = "ec_point_t T[3], *S = P; T[0] = *P; T[1] = *Q; T[2] = *R;"
            return "\n".join([start, *(self.statement(may_call) for _ in range(8))])

        points = "ec_point_t *P, ec_point_t *Q, ec_point_t *R"
        return (
            f"void {self.helper}({points}, ec_point_t V, int n) {{\n{body(False)}\n}}\n"
            f"void {self.name}({points}) {{\nint n = 1; ec_point_t V = *R;\n{body(True)}\n}}\n"
        )


def test_the_readers_meaning_is_gccs(tmp_path):
    generators = [Generator(seed) for seed in range(150)]
    sources = [generator.source() for generator in generators]
    start = [random.Random(k).randrange(P) for k in range(6)]
    calls = "".join(f"show({generator.name});" for generator in generators)
    (tmp_path / "all.c").write_text(
        PRELUDE
        + "".join(sources)
        + "static void show(void f(ec_point_t*, ec_point_t*, ec_point_t*)) {"
        f"long long v[6] = {{{str(start)[1:-1]}}}; ec_point_t s[3]; memcpy(s, v, sizeof v);"
        "f(s, s + 1, s + 2); memcpy(v, s, sizeof v);"
        'for (int k = 0; k < 6; k++) printf("%lld ", v[k]); puts(""); }'
        f"int main(void) {{ {calls} }}"
    )
    run(tool("cc"), "all.c", "-o", "all", cwd=tmp_path)
    printed, field = run(tmp_path / "all").splitlines(), GF(P)
    for generator, source, line in zip(generators, sources, printed, strict=True):
        inputs = [Assignment(cell, "X") for cell in CELLS]
        call = read_call(
            "c", load_library("sqisign"), {"f.c": source}, [generator.name], inputs, inputs, {}
        )
        memory = call.listing.run(dict(zip(call.inputs, map(field, start))), field)
        assert [memory[cell] for cell in call.outputs] == list(map(int, line.split())), source
    assert len(set(printed)) > 120
