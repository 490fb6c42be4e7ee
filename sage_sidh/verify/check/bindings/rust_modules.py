r"""
The constants of each module in anybody's Rust, found without a compiler.

Such a file has imports, macros and functions, and we pass over them. That is sound because a module
cannot define a name twice: if the file compiles, a constant that it defines outright is what the
name means there. Only an attribute, on the item or on a module around it, can remove or rewrite it.

EXAMPLES::

    sage: from sage_sidh.verify.check.bindings.rust_modules import Modules
    sage: text = "use a::*; mod m { const N: u8 = 2; #[cfg(x)] const M: u8 = 3; } make!(N);"
    sage: found = Modules("t.rs", text)
    sage: [item.name for item in found.items["m::"]], list(found.unread)
    (['N'], ['m::M'])
"""

import re
from bisect import bisect_left
from collections import defaultdict
from typing import NamedTuple

from sage_sidh._support.errors import quote
from sage_sidh.verify.check.rust_items import (
    HARMLESS_ATTRIBUTE,
    ITEM,
    MODULE,
    RustItem,
    code_of,
    skip_space,
)
from sage_sidh.verify.check.stored import FileLine, StoredConstant, Unreadable

_ATTRIBUTE = re.compile(r"#\s*(!?)\s*(?=\[)")
_MARK = re.compile(r"[()\[\]{};]")
#: A constant anywhere. What follows ``<`` or a comma is a generic parameter instead.
_CONSTANT = re.compile(r"([<,]\s*)?\b(?:const|static)\s+(?:mut\s+)?(\w+)\s*:(?!:)")
#: An import or an alias that gives the name of an integer type to another type.
_RENAMING = re.compile(r"[^{]*?\b(?:use\b[^;]*\bas|type)\s+([ui](?:[0-9]+|size))\b")


class _Module(NamedTuple):
    #: Its path with ``::`` after it, or nothing for the file itself.
    prefix: str
    #: An attribute that may remove or rewrite all that it holds.
    doubt: str


class Modules:
    """The plain ``items`` of each module by its prefix, and the constants that stay ``unread``."""

    def __init__(self, file: str, text: str) -> None:
        self._file, self._code = file, code_of(file, text)
        self._line_ends = [end.start() for end in re.finditer("\n", self._code)]
        self.items: dict[str, list[RustItem]] = defaultdict(list)
        self.unread: dict[str, StoredConstant] = {}
        self._read()

    def _place(self, position: int) -> FileLine:
        return FileLine(self._file, 1 + bisect_left(self._line_ends, position))

    def _end(self, start: int, closers: str) -> int:
        """Return the end of the first of the ``closers`` that leaves no bracket open."""
        depth = 0
        for mark in _MARK.finditer(self._code, start):
            depth += (mark[0] in "([{") - (mark[0] in ")]}")
            if depth < 0:
                break
            if depth == 0 and mark[0] in closers:
                return mark.end()
        raise Unreadable(self._place(start), "the item that starts here never ends")

    def _read(self) -> None:
        code, position = self._code, 0
        # The doubt is that of an attribute before the next item.
        modules, doubt = [_Module("", "")], ""
        while (start := skip_space(code, position)) < len(code):
            module = modules[-1]
            if harmless := HARMLESS_ATTRIBUTE.match(code, start):
                position = harmless.end()
            elif attribute := _ATTRIBUTE.match(code, start):
                position = self._end(attribute.end(), "]")
                if attribute[1]:
                    modules[-1] = module._replace(doubt=code[start:position])
                else:
                    doubt = code[start:position]
            elif code[start] == "#":
                raise Unreadable(self._place(start), "a # starts no attribute")
            elif opening := MODULE.match(code, start):
                modules.append(_Module(f"{module.prefix}{opening[1]}::", doubt or module.doubt))
                position, doubt = opening.end(), ""
            elif code[start] == "}" and len(modules) > 1:
                modules.pop()
                position = start + 1
            else:
                position = self._end(start, ";}")
                self._take(start, position, module.prefix, doubt or module.doubt)
                doubt = ""
        if len(modules) > 1:
            raise Unreadable(self._place(len(code)), "a module never ends")

    def _take(self, start: int, end: int, prefix: str, doubt: str) -> None:
        """Keep an item if it is plain. Otherwise note each constant that it is or holds."""
        code = self._code
        if renaming := _RENAMING.match(code, start, end):
            raise Unreadable(self._place(start), f"{renaming[1]} already has a meaning")
        item = ITEM.match(code, start, end)
        if item and not doubt and not any(mark in code[item.end() : end] for mark in "{}!#="):
            value, line = code[item.end() : end - 1], self._place(item.end()).line
            if item[2] != "_":
                plain = RustItem(item[1], item[2], item[3] or "", value, self._place(start), line)
                self.items[prefix].append(plain)
            return
        for constant in _CONSTANT.finditer(code, start, end):
            if constant[1] or constant[2] == "_":
                continue
            place, name = self._place(constant.start()), prefix + constant[2]
            if re.search("[{!]", code[start : constant.start()]):
                # No binding can name a constant of a function, an impl or a macro.
                name = f"{constant[2]} (line {place.line})"
            trouble = "it is mutable, or has a macro or a block in it"
            if doubt:
                trouble = f"it stands under {quote(doubt)}, which may remove or change it"
            self.unread[name] = StoredConstant(place, trouble=trouble)
