r"""
A compiled file, and a program made of several.

A real library's IR has megabytes, of which a proof needs a few functions. So a module only indexes
its lines, and parses each thing when it is first asked for.

EXAMPLES::

    sage: from sage_sidh.readers.llvm.module import Module
    sage: module = Module("define i32 @same(i32 %k) {\n  ret i32 %k\n}\n")
    sage: same = module.function("same")
    sage: [step.op for step in same.block(same.entry)]
    ['ret']
"""

import re
from collections.abc import Callable, Iterable
from copy import copy
from functools import cached_property
from typing import NamedTuple

from sage_sidh._support.errors import quote
from sage_sidh.readers.llvm.instructions import IRInstruction, parse_instruction
from sage_sidh.readers.llvm.syntax import Operand, Tokens, Type, Typed
from sage_sidh.readers.llvm.values import Refusal

_MAX_TYPE_DEPTH = 12
_NAME = r'("[^"]*"|[-\w$.]+)'
_SYMBOL = re.compile("@" + _NAME)
_OPERAND = re.compile(r"[@%][-\w$.]+")
_LABEL = re.compile(_NAME + ":")
_LOCAL = {"internal", "private"}
_REPLACEABLE = {"weak", "linkonce", "common", "extern_weak"}


def _symbols_in(text: str) -> list[str]:
    return [name.strip('"') for name in dict.fromkeys(_SYMBOL.findall(text))]


class Global(NamedTuple):
    """A global variable. It has no initialiser if another file defines it."""

    module: "Module"
    name: str
    type: Type
    initialiser: Operand | None
    keywords: frozenset[str]

    @property
    def symbols(self) -> list[str]:
        """The functions and the global variables that its definition names."""
        return _symbols_in(self.module.globals[self.name])


def _declared_after_zeroing(steps: list[IRInstruction]) -> list[IRInstruction]:
    """
    Clang gives a variable a sparse initial value by zeroing it, and then storing the other entries.
    A const variable may be written only once, so we declare it when those stores are done.
    """
    for position in range(len(steps) - 1):
        step, first = steps[position], steps[position + 1]
        if step.op == "declare" and first.op == "call" and "llvm.memset" in str(first.operands[0]):
            end = position + 2
            while (
                end < len(steps)
                and steps[end].op in ("getelementptr", "store")
                and steps[end].location == first.location
                and not steps[end].access_type
            ):
                end += 1
            if end > position + 2:
                steps[position:end] = [*steps[position + 1 : end], step]
    return steps


class Function:
    """A function that has a body."""

    def __init__(self, module: "Module", name: str, lines: list[str]) -> None:
        self.module, self.name, self._text = module, name, lines
        tokens = Tokens(lines[0], module.named_type)
        self.keywords = tokens.keywords()
        self.returns = tokens.type()
        tokens.take()
        tokens.expect("(")
        self.parameters: list[Typed] = tokens.until(")", tokens.typed)
        self.debug = module.descriptions[name]
        # An entry block without a label has the first number that no parameter has.
        numbered = sum(str(parameter.operand)[1:].isdigit() for parameter in self.parameters)
        first = _LABEL.match(lines[1]) if len(lines) > 1 else None
        self.entry = f"%{first[1] if first else numbered}"
        self._lines: dict[str, list[str]] = {self.entry: []}
        self._blocks: dict[str, list[IRInstruction]] = {}
        current = self._lines[self.entry]
        for line in lines[1:]:
            if label := _LABEL.match(line):
                current = self._lines.setdefault(f"%{label[1]}", [])
            elif current and line.startswith(("    i", "  ]")):  # The cases of a switch.
                current[-1] += line
            elif line.strip() and not line.lstrip().startswith(";"):
                current.append(line)

    @property
    def locations(self) -> set[str]:
        """The metadata nodes of its own place in the source, and of its instructions' places."""
        lines = (line for block in self._lines.values() for line in block)
        return {self.debug, *re.findall(r"!dbg (![0-9]+)", "\n".join(lines))}

    @cached_property
    def symbols(self) -> list[str]:
        """The functions and the global variables that it names."""
        return _symbols_in("\n".join(self._text))

    @property
    def labels(self) -> list[str]:
        """The labels of its blocks."""
        return list(self._lines)

    def with_blocks(self, blocks: dict[str, list[IRInstruction]]) -> "Function":
        """Return this function with other instructions."""
        other = copy(self)
        other._blocks = blocks
        return other

    def block(self, label: str) -> list[IRInstruction]:
        """Return the instructions that follow a label."""
        if label not in self._blocks:
            if not self._lines.get(label):
                raise Refusal(f"{self.name} has no code at {quote(label)}")
            named_type = self.module.named_type
            steps = [parse_instruction(k, named_type) for k in self._lines[label]]
            self._blocks[label] = _declared_after_zeroing(steps)
        return self._blocks[label]


class Module:
    """The IR of one translation unit or crate."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._lines = text.split("\n")
        #: Whether it is only a header. Code that includes that can write its static variables.
        self.is_header = False
        #: The text of each metadata node, by its name, such as ``!12``.
        self.metadata: dict[str, str] = {}
        #: The comment above each function, in which rustc gives the name that the source uses.
        self.comments: dict[str, str] = {}
        #: The metadata node of each function that is defined or declared.
        self.descriptions: dict[str, str] = {}
        self._bodies: dict[str, slice] = {}
        #: The line that defines or declares each global variable.
        self.globals: dict[str, str] = {}
        self._types: dict[str, str | Type] = {}
        self._functions: dict[str, Function] = {}
        self._type_depth = 0
        self._index()

    def _index(self) -> None:
        name, start, comment = "", 0, ""
        for number, line in enumerate(self._lines):
            if line.startswith(("!", "@", "%")):
                key, _, rest = line.partition(" = ")
                if line[0] == "!":
                    self.metadata[key] = rest
                elif line[0] == "@":
                    self.globals[key[1:].strip('"')] = rest
                else:
                    self._types[key] = rest.removeprefix("type")
            elif line.startswith(("define ", "declare ")) and (symbol := _SYMBOL.search(line)):
                name, start = symbol[1].strip('"'), number
                self.comments[name], comment = comment, ""
                self.descriptions[name] = "".join(re.findall(r"!dbg (![0-9]+)", line))
            elif line == "}" and name:
                self._bodies[name], name = slice(start, number), ""
            elif line.startswith("; ") and not line.startswith("; Function Attrs"):
                comment = line[2:]
            elif not line:
                comment = ""

    @cached_property
    def target(self) -> str:
        """The machine that it was compiled for, which must be one that we can follow."""
        found = dict(re.findall(r'^target (\w+) = "(.*)"$', self.text[:10_000], re.MULTILINE))
        layout = found.get("datalayout", "e")
        if not layout.startswith("e") or re.search("-p0?:(?!64)", layout):
            raise Refusal("the compiler's target must be little-endian, with 64-bit pointers")
        return found.get("triple", "")

    @property
    def function_names(self) -> list[str]:
        """The symbols of the functions that have a body."""
        return list(self._bodies)

    @property
    def global_names(self) -> list[str]:
        """The symbols of the global variables."""
        return list(self.globals)

    def named_type(self, name: str) -> Type:
        """Return a type such as ``%struct.point``."""
        found = self._types.get(name, "")
        if isinstance(found, str):
            if self._type_depth >= _MAX_TYPE_DEPTH:
                raise Refusal(f"the type {quote(name)} is nested too deeply")
            self._type_depth += 1
            try:
                found = self._types[name] = Tokens(found, self.named_type).type()
            finally:
                self._type_depth -= 1
        return found

    def function(self, name: str) -> Function | None:
        """Return the function with a symbol, if its body is here."""
        if name in self._bodies and name not in self._functions:
            self._functions[name] = Function(self, name, self._lines[self._bodies[name]])
        return self._functions.get(name)

    def variable(self, name: str) -> Global | None:
        """Return the global variable with a symbol, if it is defined or declared here."""
        if name not in self.globals:
            return None
        tokens = Tokens(self.globals[name], self.named_type)
        keywords = tokens.keywords()
        if not keywords & {"global", "constant"}:
            raise Refusal(f"{name} is an alias, which is not followed")
        kind = tokens.type()
        is_declared = bool(keywords & {"external", "extern_weak"})
        return Global(self, name, kind, None if is_declared else tokens.operand(kind), keywords)

    def is_only_read(self, name: str) -> bool:
        """Return whether a variable is static, is never written, and lends its address to none."""
        if not self.globals[name].startswith("internal global") or f'@"{name}"' in self.text:
            return False
        if self.is_header:
            return False
        addresses = {f"@{name}"}
        for line in self._lines:
            if line == "}":  # Registers end with their function.
                addresses = {f"@{name}"}
            use = line.strip().split(" = ", 1)[-1]
            if any(k in use for k in addresses) and addresses & set(_OPERAND.findall(use)):
                if use.startswith("getelementptr"):
                    addresses.add(line.split()[0])
                elif not re.match("load (?!volatile)", use):
                    return False
        return True

    def definition(self, name: str) -> Function | Global | None:
        """Return the function or the variable that is defined here with a symbol."""
        variable = self.variable(name)
        return variable if variable and variable.initialiser is not None else self.function(name)


class LinkedProgram:
    """Modules that are linked by name. ``more`` compiles others, if a symbol is still missing."""

    def __init__(
        self, modules: Iterable[Module], more: Callable[[], Iterable[Module]] = tuple
    ) -> None:
        self.modules, self._more = list(modules), more
        self._found: dict[tuple[str, Module | None], Function | Global | None] = {}

    def definition(self, name: str, user: Module | None = None) -> Function | Global | None:
        """Return what a symbol means in the module ``user``: its own, or the one exported."""
        if (name, user) not in self._found:
            self._found[name, user] = self._link(name, user)
        return self._found[name, user]

    def _link(self, name: str, user: Module | None) -> Function | Global | None:
        own = user.definition(name) if user else None
        if own and own.keywords & _LOCAL:
            return own
        definitions = [module.definition(name) for module in self.modules]
        found = [item for item in definitions if item and not item.keywords & _LOCAL]
        if not found and self._more is not tuple:
            self.modules += self._more()
            self._more = tuple
            return self._link(name, user)
        if any(item.keywords & _REPLACEABLE for item in found):
            raise Refusal(f"{name} is weak, so the linker may put another in its place")
        # Every file that uses an inline function has a copy, and must agree with the others.
        copies = {"available_externally", "linkonce_odr", "weak_odr"}
        if len(found) > 1 and not (own and all(item.keywords & copies for item in found)):
            raise Refusal(f"{name} is defined more than once")
        return own or (found[0] if found else None)
