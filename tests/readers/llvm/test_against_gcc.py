"""Random C programs mean to the interpreter what they mean to gcc."""

import random

from sage.all import GF
from support import run, tool

from sage_sidh import InputError
from sage_sidh._support.assignments import Assignment
from sage_sidh.readers.library import load_library
from sage_sidh.readers.llvm.c_build import c_build
from sage_sidh.readers.llvm.clang import Clang
from sage_sidh.readers.llvm.flags import BuildOptions
from sage_sidh.readers.llvm.interpreter import Machine
from sage_sidh.readers.llvm.module import LinkedProgram
from sage_sidh.readers.llvm.paths import read_call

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
        self.helper, self.name = f"g{seed}_", f"f{seed}_"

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


def test_overlapping_arguments(tmp_path):
    generators = [Generator(seed) for seed in range(24)]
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
    (tmp_path / "alone.c").write_text("".join(sources))
    build = c_build(tmp_path / "alone.c", load_library("sqisign"), BuildOptions())
    inputs = [Assignment(cell, "X") for cell in CELLS]
    for generator, source, line in zip(generators, sources, printed, strict=True):
        call = read_call(build, [generator.name], inputs, inputs)
        memory = call.listing.run(dict(zip(call.inputs, map(field, start))), field)
        assert [memory[cell] for cell in call.outputs] == list(map(int, line.split())), source
    assert len(set(printed)) > 18


TYPES = [f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)]
EDGES = [0, 1, 2, 7, 31, 32, 63, 127, 128, 255, 2**15, 2**31 - 1, 2**31, 2**63, 2**64 - 1]
OPERATORS = ["+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "<", "<=", "==", "&&", "||"]


def integer_function(seed):
    """Return a function of a few statements, each with one operation on integers of any types."""
    dice = random.Random(seed)
    lines = [f"{dice.choice(TYPES)} v{k} = {dice.choice(EDGES)}ull;" for k in range(3)]
    for k in range(3, 6):
        a, b, c = (f"v{dice.randrange(k)}" for _ in range(3))
        forms = [f"{a} {sign} {b}" for sign in OPERATORS]
        forms += [f"-{a}", f"~{a}", f"{a} ? {b} : {c}", f"SUM({a}, {b})", f"HIGH({a}, {b})"]
        # The variable keeps gcc from narrowing an operation, which would hide its overflow.
        form = dice.choice(forms)
        lines.append(
            f"volatile __typeof__({form}) t{k} = {form}; {dice.choice(TYPES)} v{k} = t{k};"
        )
    return f"uint64_t f{seed}(void) {{ {' '.join(lines)} return v3 + 3ull * v4 + 5ull * v5; }}\n"


def test_integers_at_their_edges(tmp_path):
    """Each function has gcc's value, or is refused if gcc's sanitiser finds it undefined."""
    seeds = range(400)
    source = (
        "#include <stdint.h>\n#define SUM(a, b) a + b\n"
        "#define HIGH(a, b) ((unsigned __int128)(a) * (b) >> 64)\n"
    ) + "".join(map(integer_function, seeds))
    (tmp_path / "all.c").write_text(
        f"{source}#include <setjmp.h>\n#include <signal.h>\n#include <stdio.h>\n"
        "static sigjmp_buf back; static void stop(int k) { siglongjmp(back, 1); }"
        "static void show(uint64_t f(void)) {"
        'if (sigsetjmp(back, 1)) puts("undefined"); else printf("%llu\\n", 0ull + f()); }'
        "int main(void) { signal(SIGILL, stop); signal(SIGTRAP, stop);"
        f"{''.join(f'show(f{seed});' for seed in seeds)} }}"
    )
    checks = ["-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"]
    run(tool("gcc"), *checks, "all.c", "-o", "all", cwd=tmp_path)
    printed, module = run(tmp_path / "all").split(), Clang().compile(source)
    for seed, expected in zip(seeds, printed, strict=True):
        try:
            got = str(Machine(LinkedProgram([module])).run(module.function(f"f{seed}"), []))
        except InputError as error:
            assert "undefined" in str(error) or "by zero" in str(error)
            got = "undefined"
        assert got == expected, integer_function(seed)
    assert 40 < printed.count("undefined") < 300


def test_real_limbs_with_nothing_intercepted():
    module = Clang().compile(
        """
        void multiply(unsigned long *c, const unsigned long *a, const unsigned long *b) {
            for (int i = 0; i < 8; i++) c[i] = 0;
            for (int i = 0; i < 4; i++) {
                unsigned __int128 sum = 0;
                for (int j = 0; j < 4; j++, sum >>= 64)
                    c[i + j] = sum += (unsigned __int128)a[i] * b[j] + c[i + j];
                c[i + 4] = sum;
            }
        }"""
    )
    machine = Machine(LinkedProgram([module]))
    for factors in ((2**256 - 1, 2**256 - 1), (3**160, 5**110)):
        product, *pointers = (machine.memory.allocate(64) for _ in range(3))
        for pointer, factor in zip(pointers, factors):
            machine.memory.write(pointer, list(factor.to_bytes(32, "little")))
        machine.run(module.function("multiply"), [product, *pointers])
        assert int.from_bytes(machine.memory.read(product, 64), "little") == factors[0] * factors[1]
