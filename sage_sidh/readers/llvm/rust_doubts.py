"""
Rust that compiles here, but that may mean something else in the user's real build.

A file that stands alone lacks its crate, its environment and the real declarations of its field.
What depends on those is refused.
"""

import re
from collections.abc import Mapping
from pathlib import Path

from sage_sidh.readers.library import Library, Primitive
from sage_sidh.readers.llvm.compiler import CompileError
from sage_sidh.readers.llvm.debug_info import SourceType
from sage_sidh.readers.llvm.rust_instances import code_of, trait_bodies

_SURROUNDINGS = re.compile(
    r"\b(option_env|module_path|type_name(_of_val)?|include_str|include_bytes|Location)\b"
    r"|\b(env|file|include)\s*!|(?<=[:{,])\s*(env|file|include)\s+as\b"
    r"|#\s*\[[^\]]*\bpath\s*="
)
_LAYOUT = re.compile(
    r"\b(size|align)_of(_val)?\b(?!::<[ui](\d+|size)>)|\b(offset_of|needs_drop|Layout)\b"
)


def _refuse(path: Path, code: str, found: re.Match[str] | None, reason: str) -> None:
    if found:
        line = code.count("\n", 0, found.end()) + 1
        raise CompileError(f"{path.name}:{line}: error: {found[0].strip()} {reason}")


def check_alone(texts: Mapping[Path, str], prelude_of: Library | None) -> None:
    """Refuse files that ask about their build, or about what a library's prelude has invented."""
    codes = {path: code_of(text) for path, text in texts.items()}
    for path, code in codes.items():
        _refuse(path, code, _SURROUNDINGS.search(code), "needs the real build")
    if prelude_of is None:
        return
    # Whether a trait's method hides the field's depends on whether that takes self or &self.
    traits = " ".join(body for code in codes.values() for body in trait_bodies(code))
    methods = set(re.findall(r"\bfn\s+(?:r#)?(\$?\w+)", traits))
    contested = set(prelude_of.functions)
    if not any(name.startswith("$") for name in methods):
        contested &= methods
    for path, code in codes.items():
        _refuse(path, code, _LAYOUT.search(code), "needs the real build")
        for name in sorted(contested):
            call = re.search(rf"\.\s*(r#)?{re.escape(name)}\s*(?=\(|::)", code)
            _refuse(path, code, call, "may be the field's or your trait's; it needs the real build")


def may_define_unseen(code: str, name: str) -> bool:
    """Return whether a function may get a name from ``use``, a macro or a trait's default."""
    is_alias = re.search(rf"(\bas\s+|\bpub\b[\w\s()]*\buse\b[^;]*\b){name}\s*[,;}}]", code)
    is_argument = re.search(rf"\w\s*!\s*[(\[{{][\w\s,;:=>]*\b{name}\s*[,;=)\]}}]", code)
    default = re.compile(rf"\bfn\s+{name}\b(\[[^\]{{]*\]|[^;{{\[])*\{{")
    return bool(
        is_alias
        or (is_argument and re.search(r"\bfn\s+\$", code))
        or any(map(default.search, trait_bodies(code)))
    )


def disagreement(primitive: Primitive, types: list[SourceType]) -> str | None:
    """Return how the types of a primitive's parameters contradict the library file, if they do."""
    for name, kind in zip(primitive.parameters, types):
        integer = primitive.integers.get(name)
        if integer and kind.values and (integer.least < 0) != (kind.values.start < 0):
            return f"takes {name} as {kind.name}, but the library file says {integer.name}"
        if name in primitive.writes and not kind.name.startswith(("&mut ", "*mut ")):
            return f"cannot write to {name}, but the library file says that it does"
        if name not in primitive.writes and kind.name.startswith("&mut "):
            return f"may write to {name}, but the library file says that it does not"
    return None
