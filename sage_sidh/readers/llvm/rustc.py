"""
The Rust compiler: the user's rustc, on files that stand alone or, through cargo, on a crate.

rustc alone runs nothing of the user's: it is given no other crate, so there is no procedural macro.
Cargo does run build scripts and procedural macros, so it is started only with ``--build``.
"""

import fcntl
import filecmp
import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from sage_sidh._support.errors import InputError
from sage_sidh.readers.llvm.compiler import CompileError, once, run_compiler
from sage_sidh.readers.llvm.module import Module

MAX_CARGO_SECONDS = 600.0
MAX_CRATE_FILES = 50_000
MAX_CRATE_BYTES = 2**30

#: No pass runs and nothing is inlined, and every generic function that is used has its body here.
_TO_IR = (
    *("-Copt-level=0", "-Cno-prepopulate-passes", "-Zinline-mir=no", "-Zshare-generics=no"),
    *("-Ccodegen-units=1", "-Cpanic=abort", "-Zub-checks=no", "-Cdebuginfo=2"),
    "-Csymbol-mangling-version=v0",
)
#: Where the compiler's folder appears to be.
FOLDER = "/sage_sidh"
#: The edition in which a file that stands alone is read.
EDITION = 2021

_CHOSEN = re.compile("panic=|target_feature=")
_module = lru_cache(maxsize=4)(Module)


class Compiled(NamedTuple):
    """The result of a build."""

    module: Module
    #: How each of the user's files is named, by its path and by that of its copy.
    names: Mapping[str, str]
    #: The ``cfg`` options that are set, apart from those that name the target.
    cfg: Sequence[str]
    #: The file and the lines of each piece of ``unsafe`` code.
    unsafe: Sequence[tuple[str, range]] = ()


def _environment() -> dict[str, str]:
    kept = ("PATH", "HOME", "LD_LIBRARY_PATH", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN")
    found = {name: os.environ[name] for name in kept if name in os.environ}
    return found | {"RUSTC_BOOTSTRAP": "1", "RUSTUP_AUTO_INSTALL": "0"}


@cache
def _tool(name: str, path: str | None) -> str:
    """Return rustc or cargo itself, rather than rustup's proxy for it."""
    found = shutil.which(name, path=path)
    if not found:
        raise InputError(f"reading Rust needs {name}, which is not on the PATH; see rustup.rs")
    # A proxy obeys any rust-toolchain file in or above its folder, and that can name any program.
    command = [os.path.abspath(shutil.which("rustc", path=path) or "rustc"), "--print=sysroot"]
    sysroot = run_compiler(command, {}, _environment(), folder=Path("/")).strip()
    return shutil.which(name, path=os.path.join(sysroot, "bin")) or os.path.abspath(found)


def _rustc(flags: Sequence[str], files: Mapping[str, str]) -> str:
    command = [_tool("rustc", os.environ.get("PATH")), *flags]
    return run_compiler(command, files, _environment(), folder=None if files else Path("/"))


def _checks(is_debug: bool) -> list[str]:
    return [f"-C{k}={'on' if is_debug else 'off'}" for k in ("debug-assertions", "overflow-checks")]


def compile_alone(files: Mapping[str, str], flags: Sequence[str], is_debug: bool) -> Module:
    """Return the IR of the crate whose root is ``lib.rs`` among ``files``."""
    command = [
        *("lib.rs", "--crate-type=lib", "--crate-name=user", f"--edition={EDITION}"),
        "--emit=llvm-ir=-",
        *("--error-format=short", "-Zallow-features=", f"-Zremap-cwd-prefix={FOLDER}"),
        *("-Funsafe_code", "-Funexpected_cfgs", "--check-cfg=cfg(test)"),
    ]
    return _module(_rustc([*command, *_TO_IR, *_checks(is_debug), *flags], files))


def target_options() -> list[str]:
    """Return the ``cfg`` options that rustc sets itself, and that flags can change."""
    return list(filter(_CHOSEN.match, _rustc(["--print=cfg", *_TO_IR], {}).splitlines()))


def package_of(file: Path) -> Path | None:
    """Return the folder of the package that a file lies in."""
    return next((k for k in file.resolve().parents if (k / "Cargo.toml").is_file()), None)


def _digest(*things: object) -> str:
    return hashlib.sha256(repr(things).encode()).hexdigest()[:24]


def _files(root: Path, cache_folder: Path) -> Iterator[Path]:
    """Yield the files of a workspace, without its history and what was built from it."""
    count = size = 0
    for folder, subfolders, names in os.walk(root, followlinks=True):
        is_built = "CACHEDIR.TAG" in names and folder != str(root)
        if is_built or Path(folder).name == ".git" or Path(folder) == cache_folder:
            subfolders.clear()
            continue
        paths = [path for name in names if (path := Path(folder, name)).is_file()]
        count, size = count + len(paths) + 1, size + sum(path.stat().st_size for path in paths)
        if count > MAX_CRATE_FILES or size > MAX_CRATE_BYTES:
            limit = f"{MAX_CRATE_FILES} files and {MAX_CRATE_BYTES >> 20} MiB"
            raise InputError(f"{root} is larger than the limit of {limit}")
        yield from paths


def _update_copy(root: Path, copy: Path, edits: Mapping[Path, str]) -> list[Path]:
    """Make a copy equal to the edited workspace. Write only what differs, for cargo's dates."""
    files = [path.relative_to(root) for path in _files(root, copy.parent.parent)]
    for stale in {k.relative_to(copy) for k in copy.rglob("*") if k.is_file()} - set(files):
        if stale != Path("Cargo.lock"):
            (copy / stale).unlink()
    for name in files:
        source, target = root / name, copy / name
        content = edits[source].encode() if source in edits else source.read_bytes()
        if not target.is_file() or target.read_bytes() != content:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
            target.chmod(source.stat().st_mode | 0o200)
    return files


def _unsafe(messages: str, copy: Path) -> Iterator[tuple[str, range]]:
    """Yield where rustc has warned of unsafe code, and where the macros that hold it are used."""
    for line in messages.splitlines():
        message: Any = json.loads(line)["message"] if '"code":"unsafe_code"' in line else {}
        for span in message.get("spans", ()):
            while span:
                lines = range(span["line_start"], span["line_end"] + 1)
                yield os.path.normpath(copy / span["file_name"]), lines
                span = (span["expansion"] or {}).get("span")


def _ir_of(messages: str) -> str:
    """
    Return the IR that lies beside the last thing that cargo built, or found to be fresh. It keeps
    one build for each choice of features and flags, so a file that we named could be of another.
    """
    built = [line for line in messages.splitlines() if '"reason":"compiler-artifact"' in line]
    for product in map(Path, json.loads(built[-1])["filenames"] if built else ()):
        deps = product.parent if product.parent.name == "deps" else product.parent / "deps"
        beside = {
            path: ir
            for ir in deps.glob("*.ll")
            for prefix in ("lib", "")
            if (path := deps / f"{prefix}{ir.stem}{product.suffix}").is_file()
        }
        # Cargo links the product to its original or, on some systems, copies it.
        originals = [path for path in beside if path.samefile(product)]
        originals = originals or [path for path in beside if filecmp.cmp(path, product)]
        if len(originals) == 1:
            return beside[originals[0]].read_text(errors="replace")
    raise InputError("cargo has left no IR of the crate; delete ~/.cache/sage_sidh/cargo")


def compile_crate(
    package: Path,
    edits: Mapping[Path, str],
    features: Sequence[str],
    flags: Sequence[str],
    is_debug: bool,
) -> Compiled:
    """Build a package with some files edited, in a copy that is kept for the next time."""
    cargo, rustc = (_tool(name, os.environ.get("PATH")) for name in ("cargo", "rustc"))
    environment = {**os.environ, **_environment(), "RUSTC": rustc, "CARGO_INCREMENTAL": "0"}
    profile, checked = ("dev", "true") if is_debug else ("release", "false")
    settings = {"OPT_LEVEL": "0", "DEBUG": "false", "LTO": "off"}
    settings |= {"DEBUG_ASSERTIONS": checked, "OVERFLOW_CHECKS": checked}
    environment |= {f"CARGO_PROFILE_{profile.upper()}_{k}": v for k, v in settings.items()}
    locate = [cargo, "locate-project", "--workspace", "--message-format=plain"]
    locate += ["--manifest-path", str(package / "Cargo.toml")]
    root = Path(run_compiler(locate, {}, environment, folder=Path("/")).strip()).parent
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").resolve()
    folder = home / "sage_sidh" / "cargo" / _digest(str(root))
    copy = folder / "source"
    probes = re.findall(r"fn sage_sidh_.*", "".join(edits.values()))
    key = _digest(package, sorted(edits), probes, features, flags, is_debug)
    environment["CARGO_BUILD_BUILD_DIR"] = str(folder / "target")

    def run(*arguments: str) -> str:
        command = [cargo, "rustc", "--quiet", "--color=never", f"--profile={profile}"]
        command += [f"--target-dir={folder / 'target'}", f"--features={','.join(features)}"]
        manifest = (package / "Cargo.toml").read_text(errors="replace")
        if (package / "src/lib.rs").exists() or "[lib]" in manifest:
            command.append("--lib")
        command += [*arguments, *_TO_IR, *_checks(is_debug), *flags]
        inside = copy / package.relative_to(root)
        return run_compiler(command, {}, environment, MAX_CARGO_SECONDS, folder=inside)

    build = ["--", "--emit=llvm-ir", "--force-warn=unsafe_code", "--cap-lints=warn"]
    build.append(f"-Cmetadata={key}")
    try:
        copy.mkdir(parents=True, exist_ok=True)
        with (folder / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            files = _update_copy(root, copy, edits)
            try:
                messages = run("--message-format=json", *build)
            except CompileError:
                run("--message-format=short", *build)  # This time the errors are in words.
                raise
            module = _module(once(["IR", key], lambda: _ir_of(messages)))
            cfg = run("--", "--print=cfg", f"-Cmetadata={key}").splitlines()
    except OSError as error:
        raise InputError(f"cannot build in {folder}: {error.strerror}: {error.filename}") from None
    if {"debug_assertions" in cfg, "overflow_checks" in cfg} != {is_debug}:
        raise InputError("cargo's rustflags fix debug assertions or overflow checks; remove that")
    usual = _rustc(["--print=cfg", *_TO_IR, *_checks(is_debug)], {}).splitlines()
    names = {str(top / name): str(name) for name in files for top in (root, copy)}
    own = [option for option in cfg if option not in usual or _CHOSEN.match(option)]
    return Compiled(module, names, own, list(_unsafe(messages, copy)))
