"""Random Rust programs, full of copies, macros and wrapping, do here what rustc's binaries do."""

import random

from sage.all import GF
from support import run, tool

from sage_sidh._support.assignments import Assignment
from sage_sidh.readers.library import load_library
from sage_sidh.readers.llvm.flags import BuildOptions
from sage_sidh.readers.llvm.paths import read_call
from sage_sidh.readers.llvm.rust_build import RustBuild

P = 2**31 - 1
CELLS = ["P.X", "P.Z", "T[0]", "T[1]", "T[2]"]
PLACES = [*CELLS, "Q.X", "Q.Z", "pair.0", "pair.1", "u", "v"]
PRELUDE = f"""
#![allow(warnings)]
#[derive(Clone, Copy)] struct Fq(u64);
#[derive(Clone, Copy)] struct PointX {{ X: Fq, Z: Fq }}
macro_rules! op {{ ($t:ident $f:ident $u:ident $g:ident |$a:ident, $b:ident| $e:expr) => {{
    impl std::ops::$t for Fq {{
        type Output = Fq;
        fn $f(self, o: Fq) -> Fq {{ let ($a, $b) = (self.0, o.0); Fq(($e) % {P}) }}
    }}
    impl std::ops::$u for Fq {{ fn $g(&mut self, o: Fq) {{ *self = std::ops::$t::$f(*self, o); }} }}
}} }}
op!(Add add AddAssign add_assign |a, b| a + b);
op!(Sub sub SubAssign sub_assign |a, b| a + {P} - b);
op!(Mul mul MulAssign mul_assign |a, b| a * b);
fn show(f: fn(&mut PointX, &mut [Fq; 3]), v: [u64; 5]) {{
    let (mut P, mut T) = (PointX {{ X: Fq(v[0]), Z: Fq(v[1]) }}, [Fq(v[2]), Fq(v[3]), Fq(v[4])]);
    f(&mut P, &mut T);
    println!("{{}} {{}} {{}} {{}} {{}}", P.X.0, P.Z.0, T[0].0, T[1].0, T[2].0);
}}
"""
HELPERS = """
macro_rules! twice { ($($s:tt)*) => {{ { $($s)* } { $($s)* } }} }
macro_rules! hygienic { ($a:expr, $b:expr) => {{ let u = $b; let v = $a; u * v - u }} }
fn total(all: &[Fq]) -> Fq { all[1..].iter().fold(all[0], |sum, next| sum * *next + sum) }
fn turn(mut P: PointX, k: &mut Fq) -> PointX { *k *= P.X; P.X += P.Z; PointX { Z: P.X, X: P.Z } }
impl PointX { fn mix(&mut self, k: Fq) -> [Fq; 2] { self.X -= k; [self.Z, self.X] } }
"""

#: Each @ is a place, each $ a value, each # an integer, each ? two more statements.
SIMPLE = [
    "@ = $;",
    "@ += $;",
    "@ *= $;",
    "(@, @) = ($, $);",
    "[@, _, @] = [$, $, $];",
    "[@, @, @] = *T;",
    "(@, @) = pair;",
    "(@, [@, @]) = ($, [$, $]);",
    "[@, @] = Q.mix(u);",
    "Q = turn(*P, &mut T[n % 3]);",
    "*P = turn(Q, &mut v);",
    "let PointX { Z: mut u, .. } = Q;",
    "let [mut v, _, mut u] = *T;",
    "let mut Q = *P;",
    "std::mem::swap(&mut Q, P);",
    "std::mem::swap(&mut T[n % 3], &mut pair.1);",
    "{ let r = &mut Q.X; *r -= u; }",
    "for r in &mut *T { *r += v; }",
    "n += 1;",
    "@ = hygienic!($, $);",
    "@ = total(&T[n % 2..]);",
    "T.swap(n % 3, 0);",
    "T.reverse();",
    "@ = { let mut all = vec![$, $]; all.push($); total(&all) };",
    "@ = match w % 5 { 0 => $, 1 | -1 => $, ..=-2 => $, _ => $ };",
    "@ = w.checked_mul(#).map_or($, |_| $);",
    "w = w.wrapping_mul(#) ^ (w >> 3);",
    "w = (w as i8 as i64).wrapping_sub(#);",
    "w = (w as u16 as i64).saturating_add(#);",
    "w = w.wrapping_shl(n as u32 + 61).wrapping_div(# | 1);",
    "w = ((w as u128).wrapping_mul(u128::MAX / 7) >> 70) as i64;",
    "w = w.rem_euclid(1000) - w.leading_zeros() as i64 + w.count_ones() as i64;",
    "w = w.rotate_left(n as u32 + 7).swap_bytes().wrapping_abs();",
]
NESTED = [
    "for n in (0..T.len() - 1).rev() { let mut n = n; ? }",
    "if n % 2 == 0 && n < 4 { ? } else { ? }",
    "{ let (mut u, mut v) = (v, u); ? }",
    "u = { ? $ };",
    "twice!(?);",
    "if (w as u32) < (# as u32) || w < # { ? }",
]


def filled(template, dice, depth=0):
    def piece(mark):
        if mark == "@":
            return dice.choice(PLACES)
        if mark == "$":
            return f" {dice.choice('+-*')} ".join(dice.sample(PLACES, dice.randint(1, 2)))
        if mark == "#":
            return dice.choice(
                ["i64::MIN", "i64::MAX", "(-1i64)", "0i64", "255i64", "(1i64 << 32)"]
            )
        if mark == "?":
            return filled(
                " ".join(dice.choices(SIMPLE + NESTED * (depth < 2), k=2)), dice, depth + 1
            )
        return mark

    return "".join(map(piece, template))


def source(seed):
    start = (
        "let (mut Q, mut pair, mut u, mut v) = (*P, (T[0], T[1]), P.Z, T[2]); let mut n: usize = 1;"
    )
    start += f" let mut w: i64 = {seed - 20} << 55 | 0x1234567;"
    end = "P.X += Q.X * u + pair.0; P.Z += Q.Z * v + pair.1;"
    end += " for k in 0..8 { P.X *= T[(w >> 8 * k) as u8 as usize % 3]; }"
    body = filled("?\n" * 5, random.Random(seed))
    return f"fn f{seed}(P: &mut PointX, T: &mut [Fq; 3]) {{\n{start}\n{body}{end}\n}}\n"


def test_the_readers_meaning_is_rustcs(tmp_path):
    sources, start = list(map(source, range(40))), random.Random(0).sample(range(P), 5)
    calls = "".join(f"show(f{seed}, {start});" for seed in range(len(sources)))
    (tmp_path / "all.rs").write_text(f"{PRELUDE}{HELPERS}{''.join(sources)}fn main() {{ {calls} }}")
    run(tool("rustc"), "--edition=2021", "all.rs", cwd=tmp_path)
    printed, field = run(tmp_path / "all").splitlines(), GF(P)
    inputs, library = [Assignment(cell, "X") for cell in CELLS], load_library("isogeny_rs")
    (tmp_path / "f.rs").write_text(HELPERS + "".join(sources))
    names = [f"f{seed}" for seed in range(len(sources))]
    build = RustBuild(tmp_path / "f.rs", library, BuildOptions(), names)
    for name, text, line in zip(names, sources, printed, strict=True):
        call = read_call(build, [name], inputs, inputs)
        memory = call.listing.run(dict(zip(call.inputs, map(field, start))), field)
        assert [memory[cell] for cell in call.outputs] == list(map(int, line.split())), text
    assert len(set(printed)) == len(sources)
