"""The Rust reader refuses what it does not understand, and follows the language."""

from contextlib import nullcontext
from functools import partial

import pytest

from sage_sidh import InputError, prove

WRAPPERS = {
    "isogeny_rs": (
        "f.rs",
        "fn f(X: Fq, Z: Fq) -> (Fq, Fq) {\n%s\n}\n",
        "X, Z",
        "return.0=X, return.1=Z",
    ),
}
VERDICTS = ("proved", "refuted")


@pytest.fixture
def identity(tmp_path):
    """Judge the body of a function that should return its point."""

    def judge(library, body, before="", after="", **options):
        name, wrapper, inputs, outputs = WRAPPERS[library]
        (tmp_path / name).write_text(before + wrapper % body + after)
        options = {"inputs": inputs, "outputs": outputs, **options}
        return prove(tmp_path / name, "xmul:1", function="f", library=library, **options)

    return judge


@pytest.mark.parametrize(
    ("library", "body", "cause"),
    [
        ("isogeny_rs", "let n: u8 = 65; if n << 2 > 4 { (X, Z) } else { (Z, X) }", "wrap"),
        ("isogeny_rs", "let mut k = 0; k -= 1; if k < 0 { (X, Z) } else { (Z, X) }", "wrap"),
        ("isogeny_rs", "let k: usize = 0; if k - 1 < 0 { (X, Z) } else { (Z, X) }", "wrap"),
        ("isogeny_rs", "if { 1 } - 2 < 0 { (X, Z) } else { (Z, X) }", "wrap"),
        ("isogeny_rs", "let k: u8 = 1; if (64 << 2) > k { (X, Z) } else { (Z, X) }", "wrap"),
        ("isogeny_rs", "let k: u8 = 1; if k >> 8 == 0 { (X, Z) } else { (Z, X) }", "wrap"),
        ("isogeny_rs", "let k = 100; if 3 * k > 50 { (X, Z) } else { (Z, X) }", "wrap"),
        ("isogeny_rs", "let mut U = X; PointX { X: U, Z: U } = PointX { X, Z }; (U, Z)", "PointX"),
        ("isogeny_rs", "return (X, Z); fn g() {}", "fn g"),
        ("isogeny_rs", "swap!(X, Z); (X, Z)", "swap!"),
        ("isogeny_rs", "let t; (X * t, Z)", "read before it is written"),
    ],
)
def test_refusals_name_the_line(identity, library, body, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        identity(library, body)


@pytest.mark.parametrize(
    ("library", "body", "verdict"),
    [
        ("isogeny_rs", "let [mut U, mut V] = [X, Z]; [U, V] = [V, U]; (U, V)", "refuted"),
        ("isogeny_rs", "let k: u32 = 1 << 20; if k > 300 { (X, Z) } else { (Z, X) }", "proved"),
        ("isogeny_rs", "let t = [1, -1]; (X.mul_small(t[1]), -Z)", "proved"),
        ("isogeny_rs", "let k: i32 = 0; if k - 1 < 0 { (X, Z) } else { (Z, X) }", "proved"),
        ("isogeny_rs", "let mut t = (X, Z); (t.1, t.0) = t; (X * t.1, Z * t.0)", "refuted"),
        ("isogeny_rs", "let mut t = (X, Z); (t.1, t.0) = t; (t.1, t.0)", "proved"),
        ("isogeny_rs", "let b = true; let mut U = X; if !b { U = Z; } (U, Z)", "proved"),
        ("isogeny_rs", "let U = X; { let U = Z; } let mut V = U; V.set_neg(); (U, Z)", "proved"),
    ],
)
def test_meanings(identity, library, body, verdict):
    assert identity(library, body).verdict == verdict


def test_conditions_of_the_build(identity):
    with pytest.raises(InputError, match=r"only under #\[cfg"):
        identity("isogeny_rs", "(g(X), Z)", "#[cfg(test)]\nfn g(X: Fq) -> Fq { X }\n")


KEEP = "pub fn g(X: Fq) -> Fq { X }\n"
OWNED = f"pub struct H {{ a: Fq }} impl H {{ {KEEP} }}"


@pytest.mark.parametrize(
    ("body", "before", "name", "other", "defines", "outcome"),
    [
        ("(g(X), Z)", "use crate::{ops::{self, g}};", "ops.rs", KEEP, {}, "proved"),
        ("(g(X), Z)", "use crate::{params::g, ops};", "ops.rs", KEEP, {}, "from crate::params"),
        ("(g(X), Z)", "use crate::p751::ops::g;", "ops.rs", KEEP, {}, "from crate::p751::ops"),
        ("(g(X), Z)", "use crate::params::*;", "ops.rs", KEEP, {}, "from crate::params"),
        ("(H::g(X), Z)", "use crate::ops::H;", "ops.rs", OWNED, {}, "proved"),
        ("(H::g(X), Z)", "use crate::params::H;", "ops.rs", OWNED, {}, "from crate::params"),
        ("(H::g(X), Z)", "type H = Other;", "ops.rs", OWNED, {}, "an alias"),
        ("(g(X), Z)", "use crate::ops::h as g;", "ops.rs", KEEP, {}, "renamed"),
        ("(g(X), Z)", "use crate::ops::*;", "ops.rs", KEEP[4:], {}, "private"),
    ],
)
def test_what_other_files_give(identity, tmp_path, body, before, name, other, defines, outcome):
    (tmp_path / name).write_text(other)
    with nullcontext() if outcome in VERDICTS else pytest.raises(InputError, match=outcome):
        result = identity("isogeny_rs", body, before, sources=[tmp_path / name], defines=defines)
        assert result.verdict == outcome


@pytest.mark.parametrize(
    ("library", "body", "before", "cause"),
    [
        (
            "isogeny_rs",
            "(g(X), Z)",
            "const N: i32 = 1; fn g<const N: i32>(X: Fq) -> Fq { X.mul_small(N) }",
            "generic parameter",
        ),
        (
            "isogeny_rs",
            "let mut P = PointX { X, Z }; (&mut P).flip(); (P.X, P.Z)",
            "impl Flip for &mut PointX { fn flip(self) { self.X = -self.X; } }",
            "flip is neither",
        ),
        (
            "isogeny_rs",
            "let mut U = X; { let guard = Wipe { x: &mut U }; } (U, Z)",
            "struct Wipe<'a> { x: &'a mut Fq } impl Drop for Wipe<'_> { fn drop(&mut self) {} }",
            "destructor",
        ),
    ],
    ids=range(3),
)
def test_helpers_that_mean_more_than_they_show(identity, library, body, before, cause):
    with pytest.raises(InputError, match=cause):
        identity(library, body, before)


def test_a_rust_item_is_followed_through_a_reexport(identity, tmp_path):
    sources = [tmp_path / "prelude.rs", tmp_path / "ops.rs"]
    for path, text in zip(sources, ("pub use crate::ops::g;", KEEP)):
        path.write_text(text)
    run = partial(identity, "isogeny_rs", "(g(X), Z)", "use crate::prelude::*;")
    assert run(sources=sources).verdict == "proved"
    with pytest.raises(InputError, match="from crate::prelude"):
        run(sources=sources[1:])
