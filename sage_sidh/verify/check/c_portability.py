"""
The parts of C whose meaning depends on the processor, the compiler or the code around them.

We compile for x86-64 alone. Elsewhere ``long`` has 32 bits, ``char`` has no sign, and C++ gives
``sizeof`` other answers. So a table or a constant may not be made of such things.

EXAMPLES::

    sage: from sage_sidh.verify.check.c_portability import is_portable, loose_text
    sage: is_portable("uint64_t"), is_portable("size_t")
    (True, False)
    sage: loose_text("(A + 1) * F(B)").split()
    ['0', '*', 'F', 'B']
"""

import re

_VARYING = re.compile(
    r"long|char|u_?long|sizeof|alignof|typeof\w*|mode|vector_size|float|double|_[A-Z][a-z]\w*"
    r"|struct|union"
)
_FIXED_WIDTH = re.compile(r"u?int(_least)?(8|16|32|64)_t")
_SYSTEM_TYPE = re.compile(r"(s?size|ptrdiff|u?intptr|wchar|u?int_fast[0-9]+)_t")
#: Other names that start with two underscores belong to one compiler or target.
_COMMON_EXTENSION = re.compile(
    r"__(attribute__|extension__|unused__|aligned__|declspec|int128|u?int128_t|VA_ARGS__)"
)
#: The macros of system headers that are the same everywhere.
STANDARD_MACRO = re.compile(r"U?INT(8|16|32|64)_(C|MIN|MAX)|CHAR_BIT|true|false")
#: A number whose type varies: it has the suffix of ``long``, or is a decimal too large for a sign.
_VARYING_NUMBER = re.compile(r"(?:\b[0-9]\w*?|\b)(?<![lL])[uU]?[lL][uU]?\b|\b[1-9][0-9]{18,}\b")
_FLOATING_NUMBER = re.compile(r"(?<![\w$])(?:[0-9]+[eE]|0[xX]\w*[pP]|[0-9]\w*\.|\.[0-9])")
#: A cast to a pointer, or an enumeration that is used as a type. Neither has a fixed width.
_VARYING_TYPE = re.compile(r"\*[\s*]*(?:const\s*)?\)|(?:\(|\btypedef\b)[\w\s]*\benum\b")
#: A list of hexadecimal numbers. It has none of these faults, and is nearly all of a table's text.
_PLAIN_LIST = re.compile(r"\{(?:\s*+0x[0-9A-Fa-f]++(?:ULL)?\s*+(?:,|(?=\})))++\s*+\}")
_PARENTHESES = re.compile(r"(?:([\w$])\s*)?\(([^()]*)\)")
_LOOSE_OPERATOR = re.compile(r"[\w$\]]\s*[-+*/%<>&|^?=!,]|[()]")


def is_portable(name: str, is_declared: bool = False) -> bool:
    """Return whether a name, which the files may declare, means the same in every build."""
    if name.startswith("__"):
        return bool(_COMMON_EXTENSION.fullmatch(name))
    if name.endswith("_t"):
        return (is_declared and not _SYSTEM_TYPE.fullmatch(name)) or bool(
            _FIXED_WIDTH.fullmatch(name)
        )
    return not _VARYING.fullmatch(name)


def varying_code(texts: list[str]) -> str:
    """Return why the value of some code may differ between builds, whatever its names mean."""
    texts = [_PLAIN_LIST.sub("{}", text) for text in texts]
    has_arithmetic = any(sign in text for text in texts for sign in "-+*/%~<>")
    if has_arithmetic and any(map(_VARYING_NUMBER.search, texts)):
        return "it computes with a long number, whose width differs between builds; use ULL"
    if any(map(_FLOATING_NUMBER.search, texts)):
        return "it uses floating point, whose rounding differs between builds"
    if any(map(_VARYING_TYPE.search, texts)):
        return "it uses a pointer or an enum type, whose width differs between builds"
    return ""


def loose_text(body: str) -> str:
    """Return what parentheses do not protect of a macro. Those of a call protect nothing."""

    def flattened(group: re.Match[str]) -> str:
        return f"{group[1]} {group[2].replace(',', ' ')} " if group[1] else " 0 "

    count = 1
    while count:
        body, count = _PARENTHESES.subn(flattened, body)
    return body


def has_loose_operator(body: str) -> bool:
    """Return whether the code around a macro can split it, as ``2 * N`` splits ``8 - 1``."""
    return bool(_LOOSE_OPERATOR.search(loose_text(body)))
