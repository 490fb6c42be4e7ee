"""Rust that stands alone means what rustc says, and what is in doubt is refused."""

import pytest
from support import tool

from sage_sidh import InputError, prove

KEEP = "pub fn g(X: Fq) -> Fq { X }\n"
OWNED = f"pub struct H {{ a: Fq }} impl H {{ {KEEP} }}"
EITHER = "if %s { (X, Z) } else { (Z, X) }"
OWN_FIELD = """
#[derive(Clone, Copy)] pub struct Fq(u64);
impl Fq { const TWO: Fq = Fq(2); fn mul2(self) -> Fq { Fq(self.0 * 2 % 431) } }
impl core::ops::Mul for Fq {
    type Output = Fq;
    fn mul(self, b: Fq) -> Fq { Fq(self.0 * b.0 % 431) }
}
"""


@pytest.fixture
def judge(tmp_path):
    """Judge a source whose function should return its point."""
    tool("rustc")

    def run(text, inputs="X, Z", outputs="return.0=X, return.1=Z", **options):
        (tmp_path / "f.rs").write_text(text, newline="")
        options = {"function": "f", "library": "isogeny_rs", **options}
        return prove(tmp_path / "f.rs", "xmul:1", inputs, outputs, **options)

    return run


@pytest.fixture
def identity(judge):
    """Judge the body of such a function, which is on line 2."""

    def run(body, after="", **options):
        return judge(f"fn f(X: Fq, Z: Fq) -> (Fq, Fq) {{\n{body}\n}}\n{after}", **options)

    return run


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("let k: usize = 0; " + EITHER % "k - 1 < 0", "overflow"),
        ("let k: u8 = 1; " + EITHER % "k >> 8 == 0", "overflow"),
        ("let mut k = 250u8; for _ in 0..9 { k += 1; } " + EITHER % "k == 3", "overflow checks"),
        ("swap!(X, Z); (X, Z)", "cannot find macro"),
        ("let t: Fq; (X * t, Z)", "initialized"),
        ("blind(X, Z)", "cannot find function"),
        ("let t = [X, Z]; let mut k = 0; while t.len() >= k { k += 1; } (X, t[k])", "bounds"),
        ('debug_assert!(X.mul2().to_string() == ""); (X, Z)', "Display"),
        ("debug_assert!([X].is_empty()); (X, Z)", "debug assertions"),
        (EITHER % "size_of::<Fq>() < 1000", "needs the real build"),
        (EITHER % 'option_env!("FAST").is_none()', "needs the real build"),
        ('/* /* */ " */ option_env!("A"); (X, Z) // "', "needs the real build"),
        ("use std::env as e; (X, Z)", "needs the real build"),
        (EITHER % "module_path!().len() == 7", "needs the real build"),
        (EITHER % "std::alloc::Layout::new::<Fq>().size() != 64", "needs the real build"),
        (
            "trait Own: Sized { fn mul2(self) -> Self { self } } impl Own for Fq {} "
            "(X.mul2(), Z + Z)",
            "the field's or your trait's",
        ),
        ("todo!()", "panics"),
        ("f(X, Z)", "nested"),
        ("let mut U = X; let p = &raw mut U; unsafe { (*p, Z) }", "unsafe"),
        (EITHER % 'cfg!(not(feature = "fast"))', "say whether it is set"),
        (EITHER % "cfg!(not(fast))", "say whether it is set"),
        ("(X * Fq([1; 3]), Z)", "private"),
    ],
)
def test_refusals_name_the_line(identity, body, cause):
    with pytest.raises(InputError, match=f"(line 2|f.rs:2[:0-9]*): .*{cause}"):
        identity(body)


@pytest.mark.parametrize(
    "body",
    [
        EITHER % "cfg!(debug_assertions)",
        EITHER % "!cfg!(debug_assertions)",
        "let mut U = X; debug_assert!({ U = Z; true }); (U, Z)",
    ],
)
def test_a_result_that_depends_on_the_build_is_refused(identity, body):
    with pytest.raises(InputError, match="depends on debug assertions"):
        identity(body)


@pytest.mark.parametrize(
    ("body", "after", "verdict"),
    [
        ("let n: u8 = 65; " + EITHER % "n << 2 > 4", "", "refuted"),
        ("let k: u8 = 1; " + EITHER % "(64 << 2) > k", "", "refuted"),
        ("let mut k = 0; k -= 1; " + EITHER % "k < 0", "", "proved"),
        ("let k: u32 = 1 << 20; " + EITHER % "k > 300", "", "proved"),
        ("let mut U = X; PointX { X: U, Z: U } = PointX { X, Z }; (U, Z)", "", "refuted"),
        ("return (g(X), Z); fn g(X: Fq) -> Fq { -X }", KEEP, "refuted"),
        ("let [mut U, mut V] = [X, Z]; [U, V] = [V, U]; (U, V)", "", "refuted"),
        ("let t = [1, -1]; (X.mul_small(t[1]), -Z)", "", "proved"),
        ("let mut t = (X, Z); (t.1, t.0) = t; (X * t.1, Z * t.0)", "", "refuted"),
        ("let mut t = (X, Z); (t.1, t.0) = t; (t.1, t.0)", "", "proved"),
        ("let U = X; { let U = Z; } let mut V = U; V.set_neg(); (U, Z)", "", "proved"),
        ("(X * Fq::TWO + Fq::ZERO, Z.mul4() / (Fq::THREE + Fq::MINUS_ONE))", "", "proved"),
        ("(X * Fq::TWO, Z * Fq::THREE)", "", "refuted"),
        ("assert_eq!(X + X, X.mul2()); (X, Z)", "", "proved"),
        ("assert!(X == Z); (X, Z)", "", "refuted"),
        ("debug_assert!(Z != Fq::ZERO); (X, Z)", "", "proved"),
        ("(mul2(X), Z + Z)", "", "proved"),
        ("(mul2(X), Z + Z)", "fn mul2(X: Fq) -> Fq { X }", "refuted"),
        ("(X * TWO, Z + Z)", "const TWO: Fq = Fq::ONE;", "refuted"),
        (
            "(Own::mul2(X), Z + Z)",
            "trait Own: Sized { fn mul2(self) -> Self { self } } impl Own for Fq {}",
            "refuted",
        ),
        (
            "(X * 2u8, Z + Z)",
            "impl std::ops::Mul<u8> for Fq "
            "{ type Output = Fq; fn mul(self, _: u8) -> Fq { self } }",
            "refuted",
        ),
        (
            "(own::Fq(X).mul2().0, Z + Z)",
            "mod own { pub struct Fq(pub crate::Fq); "
            "impl Fq { pub fn mul2(self) -> Fq { self } } }",
            "refuted",
        ),
        (
            "(g::<2>(X), Z)",
            "const N: i32 = 1; fn g<const N: i32>(X: Fq) -> Fq { X.mul_small(N) }",
            "refuted",
        ),
        (
            "let mut P = PointX { X, Z }; (&mut P).flip(); (P.X, P.Z)",
            "trait Flip { fn flip(self); } "
            "impl Flip for &mut PointX { fn flip(self) { self.X = -self.X; } }",
            "refuted",
        ),
        (
            "let mut U = X; { let guard = Wipe { x: &mut U }; } (U, Z)",
            "struct Wipe<'a> { x: &'a mut Fq } "
            "impl Drop for Wipe<'_> { fn drop(&mut self) { self.x.set_neg() } }",
            "refuted",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_meanings(identity, body, after, verdict):
    assert identity(body, after).verdict == verdict


@pytest.mark.parametrize("item", ["const TWO: Fq = Fq::ONE;", "fn mul2(self) -> Fq { self }"])
def test_a_primitive_cannot_be_defined_again(identity, item):
    with pytest.raises(InputError, match="duplicate definitions"):
        identity("(X * Fq::TWO, Z.mul2())", f"impl Fq {{ {item} }}")


def test_a_field_of_the_users_own_must_be_named(identity, tmp_path):
    with pytest.raises(InputError, match="not one field element"):
        identity("(X * Fq::TWO, Z.mul2())", OWN_FIELD)
    library = tmp_path / "field.toml"
    library.write_text('[types]\nFq = "fp"\n[fp_constants]\nTWO = 2\n[fp]\n"mul2(a)" = "2*a"')
    options = {"library": library, "field": "Fq"}
    assert identity("(X * Fq::TWO, Z.mul2())", OWN_FIELD, **options).verdict == "proved"
    with pytest.raises(InputError, match="not an element that a primitive gave"):
        identity("(X * Fq(3), Z.mul2())", OWN_FIELD, **options)


def test_a_library_with_both_fields(identity, tmp_path):
    library = tmp_path / "field.toml"
    library.write_text(
        '[types]\nFq = "fp2"\nFp = "fp"\nRow = { cells = "Fq[2]", n = "u8" }\n'
        "[constants]\nONE = 1\n"
        '[fp2]\n"scale(c, a, n: u64)" = "c = n * a"\n[fp]\n"double(a)" = "2 * a"'
    )
    body = "let mut U = Z; scale(&mut U, &Z, 2u64); (Fq { re: X.re.double(), im: %s } * ONE, U)"
    assert identity(body % "X.im + X.im", library=library).verdict == "proved"
    assert identity(body % "X.im", library=library).verdict == "refuted"


def test_the_verdict_names_each_cfg_option(identity):
    body = EITHER % 'cfg!(all(fast, feature = "a", not(feature = "b")))'
    result = identity(body, defines={"fast": 1}, features="a")
    assert result.verdict == "proved"
    said = result.to_json().replace('\\"', '"')
    assert all(k in said for k in ('panic="abort"', "target_feature=", 'fast, feature="a"'))
    assert identity(body, defines={"fast": None}, features="a").verdict == "refuted"
    with pytest.raises(InputError, match="cannot find function `g`"):
        identity("(g(X), Z)", f"#[cfg(test)] {KEEP}")


@pytest.mark.parametrize(
    ("body", "imports", "other", "error"),
    [
        ("(g(X), Z)", "", KEEP, None),
        ("(g(X), Z)", "use crate::{ops::{self, g}};", KEEP, None),
        ("(H::g(X), Z)", "use crate::ops::H;", OWNED, None),
        ("(g(X), Z)", "use crate::{params::g, ops};", KEEP, "params"),
        ("(g(X), Z)", "use crate::p751::ops::g;", KEEP, "p751"),
        ("(g(X), Z)", "use crate::params::*;", KEEP, "params"),
        ("(H::g(X), Z)", "use crate::params::H;", OWNED, "params"),
        ("(H::g(X), Z)", "type H = Other;", OWNED, "Other"),
        ("(g(X), Z)", "use crate::ops::h as g;", KEEP, "ops::h"),
        ("(g(X), Z)", "use crate::ops::*;", KEEP[4:], "cannot find function"),
    ],
    ids=range(10),
)
def test_what_other_files_give(identity, tmp_path, body, imports, other, error):
    (tmp_path / "ops.rs").write_text(other)
    if error:
        with pytest.raises(InputError, match=error):
            identity(body, imports, sources=[tmp_path / "ops.rs"])
    else:
        assert identity(body, imports, sources=[tmp_path / "ops.rs"]).verdict == "proved"


def test_a_repair_shows_its_own_part_of_a_line(identity):
    repairs = identity("(X * X, X * X)").details["repairs"]
    assert "line 2: return.1 = X * X  ->  return.1 = X * Z" in repairs


def test_references_reach_one_object_and_slices_what_is_named(judge):
    nested = "fn f(T: &[[Fq; 2]; 2]) -> (Fq, Fq) { (T[0][1], T[1][0]) }"
    assert judge(nested, "T[0][1]=X, T[1][0]=Z").verdict == "proved"
    last = "fn f(T: &[Fq]) -> (Fq, Fq) { (T[0], T[T.len() - 1]) }"
    result = judge(last, "T[0]=X, T[2]=Z")
    assert result.verdict == "proved" and "T.len() = 3" in result.to_json()
    with pytest.raises(InputError, match="the length of k"):
        judge("fn f(X: Fq, Z: Fq, k: &[u8]) -> (Fq, Fq) { %s }" % (EITHER % "k.is_empty()"))
    with pytest.raises(InputError, match="has no entry 1"):
        judge("fn f(P: &PointX) -> (Fq, Fq) { (P.X, P.Z) }", "P[1].X=X, P[1].Z=Z")


def test_an_overwritten_input_needs_a_declaration(judge):
    text = "fn f(X: &mut Fq, mut Z: Fq) -> (Fq, Fq) { X.set_neg(); Z.set_neg(); (*X, Z) }"
    assert judge(text).verdict == "refuted"
    assert judge(text, clobbers="X").verdict == "proved"


def test_a_repair_names_its_line_in_a_macro(identity):
    macro = "macro_rules! m { ($a:expr) => {\n$a - $a } }\n"
    result = identity(macro + "(X.mul2(), m!(Z))")
    assert any(k.startswith("line 3") and "Z + Z" in k for k in result.details["repairs"])


def test_a_repair_has_the_names_of_the_source(identity):
    result = identity("let t = X.mul2();\nlet u = Z + X;\n(t, u)")
    assert "line 3: u = Z + X  ->  u = Z + Z" in result.details["repairs"]


def test_generic_functions_are_instantiated(judge):
    text = """
    struct S<'a, F>(&'a [F; 0]); // fn f( {
    impl<'a, F: FqTrait + Copy, const N: i32> Scale<F, N> for S<'a, F> where F: Sized {
        fn f(X: F, Z: F) -> (F, F) { (X.mul_small(N), Z + Z) }
    }
    trait Scale<F, const N: i32> { fn f(X: F, Z: F) -> (F, F); }
    """
    assert judge(text, defines={"N": 2}).verdict == "proved"
    assert judge(text, defines={"N": 3}).verdict == "refuted"
    with pytest.raises(InputError, match="N is a generic parameter"):
        judge(text)


def test_a_name_must_tell_one_function(judge):
    text = "macro_rules! m { ($n:ident, $k:expr) => { mod $n { use crate::*; %s } } }"
    text %= "fn f(X: Fq, Z: Fq) -> (Fq, Fq) { (X.mul_small($k), Z) }"
    text += " m!(good, 1); m!(bad, 2);"
    with pytest.raises(InputError, match="may be user::f::bad::f or user::f::good::f"):
        judge(text)
    assert judge(text, function="good::f").verdict == "proved"
    assert judge(text, function="bad::f").verdict == "refuted"


@pytest.mark.parametrize(
    "text",
    [
        "mod good { use crate::*; fn f RIGHT } fn g WRONG use self::g as f;",
        "mod good { use crate::*; fn f RIGHT } macro_rules! m { ($n:ident) => { fn $n WRONG } } "
        "m!(f);",
        "trait T { fn f WRONG } impl T for u8 {} impl T for u16 { fn f RIGHT }",
        "fn outer() { { fn f WRONG } { fn f RIGHT } }",
    ],
    ids=["use", "macro", "default", "blocks"],
)
def test_a_right_namesake_does_not_stand_for_a_wrong_function(judge, text):
    text = text.replace("RIGHT", "(X: Fq, Z: Fq) -> (Fq, Fq) { (X, Z) }")
    text = text.replace("WRONG", "(X: Fq, Z: Fq) -> (Fq, Fq) { (Z, X) }")
    with pytest.raises(InputError, match="say which"):
        judge(text)


def test_the_verdict_names_the_instance_and_the_edition(judge):
    said = judge("fn f<F>(X: F, Z: F) -> (F, F) { (X, Z) }").to_json()
    assert "the code is f::f::<Fq>" in said and "the edition of Rust is 2021" in said


@pytest.mark.parametrize(
    ("parameters", "condition", "inputs", "cause"),
    [
        ("b: Option<&u8>", "b.is_some()", "", "b, which has no known value"),
        ("a: &u8, b: &u8", "!std::ptr::eq(a, b)", "", "where an object lies"),
        ("a: ([&u8; 2],), m: u64, n: u64", "n == 1", ", m=1, n=0", "how the arguments"),
    ],
)
def test_nothing_is_made_up_about_an_argument(judge, parameters, condition, inputs, cause):
    text = f"fn f(X: Fq, Z: Fq, {parameters}) -> (Fq, Fq) {{ {EITHER % condition} }}"
    with pytest.raises(InputError, match=cause):
        judge(text, "X, Z" + inputs)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("let mut U = X; U.negate(); let mut V = Z; V.negate(); (U, V)", "cannot write to a"),
        ("let (mut U, mut V) = (X, Z); (U.twice(), V.twice())", "may write to a"),
        ("(X.times(255), Z.times(255))", "takes n as u8"),
        (EITHER % 'option_env!("SLOW").is_none()', "needs the real build"),
    ],
)
def test_a_field_of_the_users_own_is_held_to_its_declarations(identity, tmp_path, body, cause):
    field = """
    #[derive(Clone, Copy)] pub struct Fq([u64; 4]);
    impl Fq {
        fn negate(&self) -> Fq { todo!() }
        fn twice(&mut self) -> Fq { todo!() }
        fn times(self, n: u8) -> Fq { todo!() }
    }
    """
    library = tmp_path / "field.toml"
    library.write_text(
        '[types]\nFq = "fp"\n[fp]\n"negate(a)" = "a = -a"\n"twice(a)" = "2*a"\n'
        '"times(a, n: i32)" = "n*a"'
    )
    with pytest.raises(InputError, match=cause):
        identity(body, field, library=library, field="Fq")


def test_the_root_of_a_package_is_not_guessed(identity, tmp_path):
    assert identity("(crate::g(X), Z)", KEEP).verdict == "proved"
    (tmp_path / "Cargo.toml").touch()
    with pytest.raises(InputError, match="add --build"):
        identity("(crate::g(X), Z)", KEEP)
    (tmp_path / "ops.rs").write_text(KEEP)
    assert identity("(g(X), Z)", sources=[tmp_path / "ops.rs"]).verdict == "proved"


def test_a_name_cannot_add_code(identity, tmp_path):
    library = tmp_path / "field.toml"
    library.write_text('[types]\nFq = "fp"\nP = { "a: u8, b" = "Fq" }')
    with pytest.raises(InputError, match="not a name or a type"):
        identity("(X, Z)", library=library)
    with pytest.raises(InputError, match="not the name or the path"):
        identity("(X, Z)", function="f(X")


def test_a_function_that_a_macro_names(judge):
    text = "macro_rules! m { ($n:ident) => { fn $n(X: Fq, Z: Fq) -> (Fq, Fq) { (X, Z) } } } m!(f);"
    assert judge(text).verdict == "proved"


def test_a_file_as_it_is_really_saved(judge):
    text = (
        "\ufeff//! É\r\n#![allow(non_snake_case)]\r\nfn f(X: Fq, Z: Fq) -> (Fq, Fq) { (X, Z) } // }"
    )
    result = judge(text)
    assert result.verdict == "proved" and "on line 3" in result.to_json()


def test_without_rustc_the_message_says_so(identity, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="needs rustc"):
        identity("(X, Z)")


def test_a_reexported_function_is_not_taken_for_its_namesake(judge):
    text = """
    mod good { use crate::*; fn f(X: Fq, Z: Fq) -> (Fq, Fq) { (X, Z) } }
    pub use core::convert::identity as g; mod other { pub use super::g as r#f; } pub use other::f;
    """
    with pytest.raises(InputError, match="say which"):
        judge(text)
    assert judge(text, function="good::f").verdict == "proved"
