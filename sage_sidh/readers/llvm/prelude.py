r"""
The declarations for a C file that stands alone, made from the library file.

The library file does not say how large an element is, so the prelude has to invent a size. No proof
may depend on it. So ``sizeof``, and the library's count of words, are multiplied by a variable that
the compiler cannot fold away, and the product may be used only as the length of a copy.

EXAMPLES::

    sage: from sage_sidh.readers.library import load_library
    sage: from sage_sidh.readers.llvm.prelude import prelude
    sage: [line for line in prelude(load_library("sqisign"), 3).splitlines() if "fp2_sqr(" in line]
    ['void fp2_sqr(fp2_t *, const fp2_t *);']
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from sage_sidh._support.errors import InputError, quote
from sage_sidh.readers.library import Library, Primitive
from sage_sidh.readers.llvm.values import Symbolic, Unknown, Value

#: The variable that is a factor of every size.
UNIT = "sage_sidh_unit"

_HEADERS = ("assert", "stdbool", "stddef", "stdint", "stdlib", "string")
#: Takes the place of ``<assert.h>``, since glibc's has a ``sizeof`` that the prelude would change.
ASSERT_HEADER = """
#include_next <assert.h>
#ifndef NDEBUG
#undef assert
#define assert(...) ((__VA_ARGS__) ? (void)0 : __assert_failed())
void __assert_failed(void) __attribute__((noreturn));
#endif
"""
_DECLARATOR = re.compile(r"\s*([\w ]+?)\s*(\[\s*[0-9]{1,5}\s*\])?\s*", re.ASCII)


@dataclass(frozen=True)
class Length(Symbolic):
    """A number that is right only for the size of element that the prelude has invented."""

    count: int
    unknown = Unknown(
        "a size or a count of words, which is not known without the library's own headers"
    )

    def operate(self, op: str, operands: tuple[Value, ...], bits: int) -> Value:
        """Keep track of multiples of a length, and of nothing else."""
        factors = [operand for operand in operands if isinstance(operand, int)]
        if op == "mul" and factors and self.count * factors[0] < 2**15:
            return Length(self.count * factors[0])
        return self if op in ("zext", "sext", "trunc") and bits >= 16 else self.unknown


def _name(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z_]\w*", text, re.ASCII):
        raise InputError(f"the library file's {quote(text)} is not a name in C")
    return text


def _declaration(text: Any, name: str) -> tuple[str, str]:
    """Return the type that ``text`` is built on, and the declaration of ``name`` as a ``text``."""
    match = _DECLARATOR.fullmatch(str(text))
    if not match:
        raise InputError(f"the library file's {quote(str(text))} is not a type")
    base = re.sub(r"^u([0-9]+)$", r"uint\1_t", re.sub(r"^i([0-9]+)$", r"int\1_t", match[1]))
    base = {"usize": "size_t", "isize": "ptrdiff_t", "fp": "sage_fp", "fp2": "sage_fp2"}.get(
        base, base
    )
    return base, f"{base} {_name(name)}{match[2] or ''}"


def _types(types: Mapping[str, Any], name: str, done: set[str]) -> Iterator[str]:
    """Yield the definition of a type, after those that it needs."""
    if name in done or name not in types:
        return
    done.add(name)
    is_struct = isinstance(types[name], Mapping)
    members = types[name] if is_struct else {name: types[name]}
    declarations = [_declaration(text, member) for member, text in members.items()]
    for base, _ in declarations:
        yield from _types(types, base, done)
    text = " ".join(f"{declaration};" for _, declaration in declarations)
    yield f"typedef struct {_name(name)} {{ {text} }} {name};" if is_struct else f"typedef {text}"


def _truth_type(library: Library) -> str:
    """Return a type that a predicate may return, and that holds the library's true value."""
    value = library.true_value or 1
    return "int" if value < 0 else "uint64_t" if value >> 32 else "uint32_t"


def _prototype(name: str, primitive: Primitive, library: Library, returns: str | None) -> str:
    element = next(
        (key for key, kind in library.types.items() if kind == primitive.kind),
        f"sage_{primitive.kind}",
    )
    if primitive.target is None:  # Nothing says whether it takes addresses or values.
        return f"{returns or element} {name}();"
    passed = element if library.elements_are_arrays else f"{element} *"
    types = dict.fromkeys(primitive.parameters, f"const {passed}")
    types |= dict.fromkeys(primitive.writes, passed)
    types |= {k: "long long" if n.bits <= 64 else "__int128" for k, n in primitive.integers.items()}
    if primitive.choice:  # All ones is a mask only at its own width.
        mask = primitive.choice.mask
        types[mask], _ = _declaration(primitive.integers[mask].name, mask)
    returned = _truth_type(library) if primitive.returns_true else "void"
    return f"{returned} {name}({', '.join(types.values())});"


def prelude(library: Library, words: int) -> str:
    """Return a header in which an element of GF(p) has ``words`` limbs."""
    lines = [f"#include <{name}.h>" for name in _HEADERS]
    limb = "digit_t" if "digit_t" in library.types else "uint64_t"
    done: set[str] = set()
    lines += _types(library.types, limb, done)
    if library.elements_are_arrays:
        lines.append(f"typedef {limb} sage_fp[{words}]; typedef sage_fp sage_fp2[2];")
    else:
        lines.append(f"typedef struct {{ {limb} sage_limbs[{words}]; }} sage_fp;")
        halves = ", ".join(map(_name, library.halves))
        lines.append(f"typedef struct {{ sage_fp {halves}; }} sage_fp2;")
    for name in library.types:
        lines += _types(library.types, name, done)
    lines += [f"extern const sage_{kind} {_name(k)};" for k, (_, kind) in library.constants.items()]
    for name, primitive in library.functions.items():
        returns = _truth_type(library) if name in library.predicates else None
        lines.append(_prototype(name, primitive, library, returns))
    lines.append(f"extern const size_t {UNIT}; enum {{ sage_limb_bytes = sizeof({limb}) }};")
    if library.element_words:
        lines.append(f"#define {_name(library.element_words)} ({UNIT} * {words})")
    for name, (source, target, length) in library.block_copies.items():
        copy = f"__builtin_memcpy(_{target}, _{source}, (_{length}) * sage_limb_bytes)"
        lines.append(f"#define {name}(_0, _1, _2) {copy}")
    return "\n".join([*lines, f"#define sizeof {UNIT} * sizeof", "#undef offsetof", ""])
