r"""
The functions that a file of C or Rust defines, found by skimming its text.

This is only for saying what a manifest leaves out, and no proof depends on it. The compiler would
miss a function that is switched off, unused or generic, and those count too. One that only a macro
defines is missed here.

EXAMPLES::

    sage: from sage_sidh.readers.llvm.definitions import c_functions, rust_functions
    sage: c_functions("int f(int); static int g(int (*h)(void)) { if (h()) { } } // k() {}")
    ['g']
    sage: rust_functions("impl<F> Neg for Point<F> { fn neg(self) {} } fn free() {}")
    ['Point::neg', 'free']
"""

import re

from sage_sidh.readers.llvm.rust_instances import blocks, code_of

_NOT_C = re.compile(r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""", re.DOTALL)
_C_TOKEN = re.compile(r"(?m)^[ \t]*#[ \t]*(\w*)(?:\\\r?\n|[^\n])*|\w+|\S")


def c_functions(text: str) -> list[str]:
    """Return the name of each function that is defined, under any ``#if``."""
    names, heading, depth = [], list[str](), 0
    depths_at_if = []
    for match in _C_TOKEN.finditer(_NOT_C.sub(" ", text)):
        token, directive = match[0], match[1]
        if directive is not None:
            # Two branches may each open the same brace.
            if directive.startswith("if"):
                depths_at_if.append(depth)
            elif directive in ("else", "elif") and depths_at_if:
                depth = depths_at_if[-1]
            elif directive == "endif" and depths_at_if:
                depths_at_if.pop()
        elif token == "{" and heading != ["extern"]:
            if not depth and heading[-1:] == [")"] and "=" not in heading:
                names.append(_called(heading))
            depth, heading = depth + 1, []
        elif token in ("{", "}", ";"):
            depth, heading = max(0, depth - (token == "}")), []
        else:
            heading.append(token)
    return [name for name in dict.fromkeys(names) if re.match(r"[^\W\d]", name)]


def _called(heading: list[str]) -> str:
    """
    Return the word before the brackets that a heading ends with. If a macro makes the name, return
    its call, such as ``NAMESPACE(add)``.
    """
    depth = 0
    for position in reversed(range(1, len(heading))):
        depth += (heading[position] == ")") - (heading[position] == "(")
        if depth:
            continue
        before = heading[:position]
        if before[-1] == "__attribute__":
            return _called(before[:-1])
        if before[-3:-2] == ["("] and before[-1] == ")":
            return "".join(before[-4:]) if before[-4:-3] and before[-4].isupper() else before[-2]
        return before[-1]
    return ""


def _owner(heading: str) -> str | None:
    """Return the type of an ``impl``, or the name of a trait or a module."""
    while (plainer := re.sub(r"<[^<>]*>", " ", heading)) != heading:
        heading = plainer
    plain = re.sub(r"\bwhere\b.*", "", heading, flags=re.DOTALL)
    if re.search(r"\bfn\b", plain):
        return None
    if re.search(r"\bimpl\b", plain):
        return re.findall(r"\b[^\W\d]\w*", plain)[-1]
    found = re.search(r"\b(?:trait|mod)\s+(\w+)", plain)
    return found[1] if found else None


def rust_functions(text: str) -> list[str]:
    """Return each function that has a body, after its type or module. Tests are left out."""
    code = code_of(text)
    found = sorted((body.start, body, code[k.start : k.stop]) for k, body in blocks(code))
    names = []
    for start, _, heading in found:
        if function := re.search(r"\bfn\s+(?:r#)?(\w+)", heading):
            around = [outer for _, body, outer in found if start in body]
            if not any(re.search(r"#\[\s*(cfg\(\s*test\s*\)|test)\s*\]", k) for k in around):
                names.append("::".join([*filter(None, map(_owner, around)), function[1]]))
    return names
