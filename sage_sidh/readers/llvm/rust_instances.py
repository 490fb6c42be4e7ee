r"""
Making rustc compile the functions that a user names.

rustc leaves out a function that nothing uses, and has no code for a generic one until its types are
chosen. So beside each definition we add a *probe*: a function that returns its address. The probe
goes on a line that exists already, so no line number changes.

The text is only skimmed for brackets. If that goes wrong, the probe does not compile, or points to
a function of another name: it is rustc that says what the probe means.

EXAMPLES::

    sage: from sage_sidh.readers.llvm.rust_instances import instances
    sage: text = "impl<F: Field> Curve<F> { fn walk<const N: u8>(&self) { /* } */ } }"
    sage: list(instances(text, "walk", "Fp2", {"N": 3}))
    [(67, '<Curve<Fp2>>::walk::<3>')]
"""

import re
from collections.abc import Iterable, Iterator, Mapping

from sage_sidh._support.errors import InputError

_NOT_CODE = re.compile(
    r"""//[^\n]*|/\*|\b[bc]?r(#*)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\.[^']*|[^'\\])'""", re.DOTALL
)
_IMPL = re.compile(r"(?:^|[\]\s])impl\b(.*?)(?:\bwhere\b.*)?$", re.DOTALL)


def _comment_end(text: str, start: int) -> int:
    """Return where a block comment ends. In Rust it may hold others."""
    depth = 0
    for bracket in re.compile(r"/\*|\*/").finditer(text, start):
        depth += 1 if bracket[0] == "/*" else -1
        if not depth:
            return bracket.end()
    return len(text)


def code_of(text: str) -> str:
    """Return a source with its comments and strings blanked out."""
    parts, end = [], 0
    while match := _NOT_CODE.search(text, end):
        parts.append(text[end : match.start()])
        end = _comment_end(text, match.start()) if match[0] == "/*" else match.end()
        parts.append(re.sub(r"[^\n]", " ", text[match.start() : end]))
    return "".join(parts) + text[end:]


def probe(name: str, address: str) -> str:
    """Return an item, of one line, which makes rustc emit a function that returns an address."""
    function = f"fn sage_sidh_{name}() -> *const () {{ {address} as *const () }}"
    kept = f"#[used] static KEPT: fn() -> *const () = sage_sidh_{name};"
    return f" const _: () = {{ {function} {kept} }};"


def blocks(code: str) -> Iterator[tuple[range, range]]:
    """Yield where the heading and the body of each pair of braces lie, the inner ones first."""
    opened, start = [], 0
    for match in re.finditer(r"[][(){};]", code):
        if match[0] in "[({":
            opened.append((start, match.start()))
            start = match.end()
        elif match[0] == ";" or not opened:
            start = match.end()
        else:
            start, bracket = opened.pop()
            if match[0] == "}":
                yield range(start, bracket), range(bracket, match.end())
                start = match.end()


def trait_bodies(code: str) -> Iterator[str]:
    """Yield what stands between the braces of each trait."""
    for heading, body in blocks(code):
        if re.search(r"\btrait\b", code[heading.start : heading.stop]):
            yield code[body.start : body.stop]


def _generics(text: str, field: str, given: Mapping[str, object]) -> tuple[dict[str, str], str]:
    """Return a value for each generic parameter that a text opens with, and what follows."""
    text, depth, outermost = text.replace("->", "  ").strip(), 0, ""
    if not text.startswith("<"):
        return {}, text
    for end, letter in enumerate(text, 1):  # noqa: B007
        depth += (letter in "<([") - (letter in ">)]")
        if not depth:
            break
        outermost += letter if depth == 1 else ""
    values = {}
    for keyword, name in re.findall(r"[<,]\s*(const\s+)?('?\w+)", outermost):
        if keyword and given.get(name) is None:
            raise InputError(f"{name} is a generic parameter; give it a value with --define")
        values[name] = "'_" if name[0] == "'" else str(given.get(name, field))
    return values, text[end:]


def instances(
    text: str, name: str, field: str, given: Mapping[str, object]
) -> Iterator[tuple[int, str]]:
    """
    For each definition of a function, yield where a probe can go and how it names the function.
    A generic parameter is the ``field``, unless it is ``given`` another value.
    """
    code = code_of(text)
    pairs = list(blocks(code))
    for heading, body in pairs:
        found = re.search(
            rf"\bfn\s+{re.escape(name)}\b(.*)", code[heading.start : body.start], re.S
        )
        if not found:
            continue
        arguments = [k for k in _generics(found[1], field, given)[0].values() if k != "'_"]
        path = f"{name}::<{', '.join(arguments)}>"
        around = (pair for pair in pairs if heading.start in pair[1])
        outer_heading, outer_body = next(around, (range(0), body))
        outer = code[outer_heading.start : outer_heading.stop]
        if re.search(r"\bfn\s+\w", outer) or not (impl := _IMPL.search(outer)):
            if not re.search(r"\btrait\b", outer):
                yield body.stop, path
            continue
        values, rest = _generics(impl[1], field, given)
        rest = "".join(values.get(word, word) for word in re.split(r"('?\w+)", rest))
        owner = " as ".join(reversed(" ".join(rest.split()).split(" for ", 1)))
        yield outer_body.stop, f"<{owner}>::{path}"


def with_probes(text: str, names: Iterable[str], field: str, given: Mapping[str, object]) -> str:
    """Return a source with a probe for each definition of some functions."""
    found = [place for name in sorted(names) for place in instances(text, name, field, given)]
    for number, (position, path) in enumerate(sorted(found, reverse=True)):
        text = text[:position] + probe(f"function_{number}", path) + text[position:]
    return text
