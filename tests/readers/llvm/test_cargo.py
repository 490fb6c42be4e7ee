"""A crate is built only on request, in a copy, and never from a stale one."""

import os
import tempfile

import pytest
from support import tool

from sage_sidh import InputError, prove, prove_manifest

FIELD = """
use core::ops::Add;
pub trait Field: Copy + Add<Output = Self> { fn mul2(self) -> Self; }
#[derive(Clone, Copy)] pub struct Fp([u64; 4]);
impl Fp { fn mul2(self) -> Fp { self + self } }
impl Add for Fp { type Output = Fp; fn add(self, b: Fp) -> Fp { Fp([self.0[0] + b.0[0]; 4]) } }
impl Field for Fp { fn mul2(self) -> Fp { Fp::mul2(self) } }
"""
CURVE = """use crate::field::Field;
fn right<F: Field>(X: F, Z: F) -> (F, F) { (X.mul2(), Z + Z) }
fn mul2<F: Field>(X: F) -> F { X }
fn namesake<F: Field>(X: F, Z: F) -> (F, F) { (mul2(X), Z + Z) }
fn debug<F: Field>(X: F, Z: F) -> (F, F) { if cfg!(debug_assertions) { (Z, X) } else { (X, Z) } }
macro_rules! unchecked { ($e:expr) => { unsafe { $e } } }
fn raw<F: Field>(X: F, Z: F) -> (F, F) { let p = &raw const X; (unchecked!(*p), Z) }
fn chosen<F: Field>(X: F, Z: F) -> (F, F) { if cfg!(feature = "swap") { (Z, X) } else { (X, Z) } }
"""
NAMES = {"in": "X, Z", "out": "return.0=X, return.1=Z"}


@pytest.fixture
def crate(tmp_path, monkeypatch):
    """Return a crate with no dependencies."""
    tool("cargo")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("CARGO_NET_OFFLINE", "true")
    manifest = 'file = "src/curve.rs"\nlibrary = "field.toml"\nfield = "crate::field::Fp"\n'
    for name in ("right", "namesake", "debug", "raw", "chosen"):
        manifest += f'[[function]]\nname = "{name}"\nspec = "xmul:1"\n'
        manifest += "".join(f'{key} = "{value}"\n' for key, value in NAMES.items())
    files = {
        "Cargo.toml": '[package]\nname = "c"\nedition = "2021"\n[features]\nswap = []\n',
        "src/lib.rs": "mod curve; mod field;",
        "src/field.rs": FIELD,
        "src/curve.rs": CURVE,
        "field.toml": '[types]\nFp = "fp"\n[fp]\n"mul2(a)" = "2 * a"',
        "proofs.toml": manifest,
    }
    (tmp_path / "c/src").mkdir(parents=True)
    for name, text in files.items():
        (tmp_path / "c" / name).write_text(text)
    return tmp_path / "c"


def judge(crate, function, **options):
    options |= {"function": function, "library": crate / "field.toml", "field": "crate::field::Fp"}
    return prove(crate / "src/curve.rs", "xmul:1", *NAMES.values(), **options)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_manifest_is_proved_without_touching_the_crate(crate):
    before = contents(crate)
    right, namesake, debug, raw, chosen = prove_manifest(crate / "proofs.toml", build=True, jobs=1)
    assert [k.verdict for k in (right, namesake, chosen)] == ["proved", "refuted", "proved"]
    assert "c::curve::right::<c::field::Fp>" in right.to_json()
    assert debug.verdict == "undecided" and "depends on debug assertions" in debug.to_json()
    assert raw.verdict == "undecided" and "line 7: unsafe" in raw.to_json()
    assert contents(crate) == before


def test_the_cache_follows_the_source_whatever_its_date(crate):
    assert judge(crate, "right", build=True).verdict == "proved"
    field = crate / "src/field.rs"
    field.write_text(FIELD.replace("Fp::mul2(self)", "self"))
    os.utime(field, (1, 1))
    assert judge(crate, "right", build=True).verdict == "refuted"
    field.write_text(FIELD + "oops")
    with pytest.raises(InputError, match=r"src/field\.rs:8:1: error"):
        judge(crate, "right", build=True)


@pytest.mark.parametrize("root", ["lib.rs", "main.rs"])
def test_the_cache_follows_a_change_that_is_undone(crate, root):
    (crate / "src/lib.rs").unlink()
    (crate / "src" / root).write_text("mod curve; mod field; fn main() {}")
    manifest = crate / "Cargo.toml"
    plain = manifest.read_text()
    swapped = plain + 'default = ["swap"]'
    for text, verdict in [(swapped, "refuted"), (plain, "proved"), (swapped, "refuted")]:
        manifest.write_text(text)
        assert judge(crate, "chosen", build=True).verdict == verdict


def test_the_verdict_names_the_options_of_cargo(crate):
    assert judge(crate, "chosen", build=True, features="swap").verdict == "refuted"
    (crate / ".cargo").mkdir()
    config = crate / ".cargo/config.toml"
    config.write_text('[build]\nrustflags = ["--cfg", "from_config"]')
    assert "from_config" in judge(crate, "right", build=True).to_json()
    config.write_text('[build]\nrustflags = ["-Cdebug-assertions=off"]')
    with pytest.raises(InputError, match="rustflags"):
        judge(crate, "debug", build=True)


def test_nothing_of_the_users_runs_without_build(crate, monkeypatch, tmp_path):
    ran = tmp_path / "ran"
    (crate / "build.rs").write_text(f'fn main() {{ std::fs::write("{ran}", "").unwrap(); }}')
    program = crate / "toolchain/bin/rustc"
    program.parent.mkdir(parents=True)
    program.write_text(f"#!/bin/sh\ntouch {ran}\n")
    program.chmod(0o755)
    (crate / "rust-toolchain.toml").write_text(f'[toolchain]\npath = "{crate}/toolchain"')
    monkeypatch.chdir(crate)
    monkeypatch.setattr(tempfile, "tempdir", str(crate))
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}:{tmp_path}")  # So rustc is looked up again.
    with pytest.raises(InputError, match="add --build"):
        judge(crate, "right")
    manifest = crate / "proofs.toml"
    manifest.write_text("build = true\n" + manifest.read_text())
    with pytest.raises(InputError, match="unknown key 'build'"):
        prove_manifest(manifest)
    assert not ran.exists()
