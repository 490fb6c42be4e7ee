"""
What C leaves open, and clang's IR no longer shows.

C does not say in which order the arguments of a call, the two sides of most operators, or the
entries of an initialiser are evaluated. In ``both(set(&x, a), set(&x, b))`` clang goes from the
left and gcc from the right. So we ask clang for the syntax tree of each function that was run, and
refuse an expression in which one such operand writes what another may read or write.

A local variable whose address is never taken is told apart from all others. All remaining memory
counts as one place. A call writes to it if the run saw that callee have a side effect.

The IR also lacks the end of a compound literal's life, and of a variable's in a block with a label.
Nor does it name the type of a struct that is copied whole, or of a function that is cast.
"""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import permutations
from typing import Any, NamedTuple

from sage_sidh.readers.llvm.values import Refusal

Node = dict[str, Any]

_MEMORY = "memory"
_UNORDERED = (
    "CallExpr",
    "BinaryOperator",
    "CompoundAssignOperator",
    "ArraySubscriptExpr",
    "InitListExpr",
)
_BLOCKS = ("CompoundStmt", "IfStmt", "ForStmt", "WhileStmt", "DoStmt", "SwitchStmt")
_SCALAR = re.compile(r"\*|\b(char|short|int|long|_Bool|bool|__int128|enum)\b")
#: A call, an assignment or an increment in the length of an array. The tree has only its text.
_BUSY_LENGTH = re.compile(r"\[[^]]*(\+\+|--|\b(?!sizeof)\w+\(|[^=!<>]=[^=])")
_FUNCTION_POINTER = re.compile(r"\(\*[ a-z]*\)\(")
_LABELS = ("LabelStmt", "CaseStmt", "DefaultStmt")


class Unspecified(Refusal):
    """Something on a ``line`` that another compiler may treat in another way."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.line = line


class Structs(NamedTuple):
    """The types to which a function casts a pointer, and those that it copies through one."""

    cast: set[str]
    copied: set[str]


class _Effects(NamedTuple):
    """The places that an expression reads, that it writes itself, and that its calls write."""

    read: set[str]
    written: set[str]
    written_by_calls: set[str]


def _children(node: Node) -> list[Node]:
    return [child for child in node.get("inner", []) + node.get("array_filler", []) if child]


def _walk(node: Node) -> Iterator[Node]:
    yield node
    for child in _children(node):
        yield from _walk(child)


def _bare(node: Node) -> Node:
    """Return an expression without the brackets and conversions around it."""
    while node["kind"] in ("ParenExpr", "ImplicitCastExpr"):
        node = node["inner"][0]
    return node


def _declaration(node: Node) -> Node:
    """Return the variable or the function that an expression names, if it is just a name."""
    while node["kind"] == "ParenExpr":
        node = node["inner"][0]
    return node.get("referencedDecl", {})


def _reads(node: Node) -> bool:
    return node.get("castKind") == "LValueToRValue"


def _assigns(node: Node) -> bool:
    return node.get("kind") == "CompoundAssignOperator" or node.get("opcode") in ("=", "++", "--")


def _has_label(node: Node, labels: Collection[str] = _LABELS) -> bool:
    """Return whether a jump from outside may lead into a statement."""
    labels = ["LabelStmt"] if node.get("kind") == "SwitchStmt" else labels
    return node.get("kind") in labels or any(_has_label(k, labels) for k in _children(node))


def _own_variables(block: Node) -> Iterator[Node]:
    for child in _children(block):
        if child.get("kind") == "VarDecl" and child.get("storageClass") not in ("static", "extern"):
            yield child
        elif child.get("kind") not in _BLOCKS:
            yield from _own_variables(child)


def _structs(function: Node) -> Structs:
    def name(node: Node) -> str:
        return re.sub(r"\b(const|volatile|restrict|struct)\b|[ *]", "", node["type"]["qualType"])

    found = Structs(set(), set())
    for node in _walk(function):
        if node.get("opcode") not in ("==", "!=", "<", ">", "<=", ">="):
            casts = [child for child in _children(node) if child.get("castKind") == "BitCast"]
            found.cast.update(name(k) for k in casts if name(k) != name(k["inner"][0]))
        if _reads(node) or _assigns(node):
            is_pointee = _bare(node["inner"][0])["kind"] in ("UnaryOperator", "ArraySubscriptExpr")
            if is_pointee and not _SCALAR.search(str(node["type"])):
                found.copied.add(name(node))
    return found


def _check_casts_and_unions(function: Node, short_members: Collection[str]) -> None:
    for node in _walk(function):
        if node.get("castKind") == "BitCast" and _FUNCTION_POINTER.search(
            f"{node['type']} {node['inner'][0]['type']}"
        ):
            raise Unspecified("a function is cast to another type, which is not read", _line(node))
        # clang clears the rest of the union, and since version 15 gcc does not.
        member = node.get("field") if node.get("kind") == "InitListExpr" else None
        if member and member.get("name", "") in short_members:
            message = "an initialiser leaves the rest of a union unset; use memset"
            raise Unspecified(message, _line(node))


def _parse(dump: str) -> Iterator[Node]:
    """Yield the declarations of a dump, with a line for each node. clang omits one that repeats."""
    line = 0

    def located(node: Node) -> Node:
        nonlocal line
        if "offset" in node:
            line = node["line"] = node.get("line", line)
        return node

    decoder, position = json.JSONDecoder(object_hook=located), 0
    while (position := dump.find("{", position)) >= 0:
        node, position = decoder.raw_decode(dump, position)
        yield node


def _line(node: Node) -> int:
    start = node.get("range", {}).get("begin", {})
    return start.get("expansionLoc", start).get("line", 0)


class _Checker:
    def __init__(self, function: Node, harmless: Collection[str]) -> None:
        nodes = list(_walk(function))
        self._harmless = harmless
        self._private = {
            node["id"]
            for node in nodes
            if node.get("kind") in ("VarDecl", "ParmVarDecl")
            and node.get("storageClass") not in ("static", "extern")
        }
        # Any use other than reading or assigning, such as &k, may let a pointer reach it.
        uses = Counter(node["referencedDecl"]["id"] for node in nodes if "referencedDecl" in node)
        plain = (node for node in nodes if _reads(node) or _assigns(node))
        uses.subtract(_declaration(node["inner"][0]).get("id") for node in plain)
        self._private -= {variable for variable, count in uses.items() if count}

    def _place(self, node: Node) -> str:
        variable = _declaration(node).get("id", "")
        return variable if variable in self._private else _MEMORY

    def effects(self, node: Node) -> _Effects:
        """Return the effects of an expression or a statement, having checked all within it."""
        kind, op, children = node.get("kind"), node.get("opcode"), _children(node)
        if kind in ("VarDecl", "MemberExpr") and re.search(r"\b_*restrict\b", str(node["type"])):
            raise Unspecified("restrict is read only on a function's parameters", _line(node))
        parts = [self.effects(child) for child in children]
        if kind == "CompoundAssignOperator":
            parts[0].read.add(self._place(children[0]))
        is_unordered = kind in _UNORDERED and op not in ("&&", "||", ",")
        conflicts = is_unordered and any(
            (a.written | a.written_by_calls) & (b.read | b.written | b.written_by_calls)
            for a, b in permutations(parts, 2)
            if a.written or a.written_by_calls
        )
        # In k = k++ the two stores have no order. In a[0] = a[1] = 0 they store the same.
        if op == "=":
            last, written = children[1], parts[1].written
            while _bare(last).get("opcode") == "=":
                last = _bare(last)["inner"][1]
                written = self.effects(last).written
            conflicts |= self._place(children[0]) in written
        if conflicts or _BUSY_LENGTH.search(f"{node.get('type')} {node.get('argType')}"):
            raise Unspecified(
                "the result may depend on the order of evaluation, which C leaves open; give each "
                "side effect a statement of its own",
                _line(node),
            )
        whole = _Effects(*(set().union(*(part[k] for part in parts)) for k in range(3)))
        if _reads(node):
            whole.read.add(self._place(children[0]))
        elif _assigns(node):
            whole.written.add(self._place(children[0]))
        elif kind == "CallExpr":
            whole.read.add(_MEMORY)
            if self._may_write(_declaration(_bare(children[0]))):
                whole.written_by_calls.add(_MEMORY)
        return whole

    def check_lives(self, node: Node, is_nested: bool = False) -> None:
        """Refuse an object in an inner block, if we could not tell that it is used too late."""
        kind = node.get("kind")
        if kind == "CompoundLiteralExpr" and is_nested:
            message = "the life of a compound literal in an inner block is not followed; name it"
            raise Unspecified(message, _line(node))
        if kind in _BLOCKS and _has_label(node):
            for variable in _own_variables(node):
                if variable["id"] not in self._private or "init" not in variable:
                    raise Unspecified(
                        f"the scope of {variable['name']} is not followed, since its block has a "
                        "label or a case; declare it further out, or in a block of its own",
                        _line(variable),
                    )
        if _reads(node) and _bare(node)["kind"] == "CompoundLiteralExpr":
            node = _bare(node)  # Only its value is used.
        for child in _children(node):
            self.check_lives(child, is_nested or kind in _BLOCKS)

    def _may_write(self, callee: Node) -> bool:
        if callee.get("kind") != "FunctionDecl":
            return True
        name = callee["name"]
        if name.startswith("__builtin_"):
            return bool(re.search("mem|overflow|zero|addc|subc", name))
        return name not in self._harmless


def check_function(
    dump: str, name: str, harmless: Collection[str], short_members: Collection[str]
) -> Structs:
    """
    Check a function in a dump of syntax trees. ``harmless`` symbols had no side effect, and
    ``short_members`` do not fill their unions.
    """
    try:
        bodies = [
            node
            for node in _parse(dump)
            if node.get("name") == name
            and any(child["kind"] == "CompoundStmt" for child in _children(node))
        ]
        if len(bodies) != 1:
            raise Unspecified(f"the compiler gave no syntax tree for {name}")
        parts = {child["kind"]: child for child in _children(bodies[0])}
        if "RestrictAttr" in parts:
            raise Unspecified(
                f"{name} is declared to allocate, which is not read", _line(bodies[0])
            )
        checker = _Checker(bodies[0], harmless)
        effects = checker.effects(bodies[0])
        if "ConstAttr" in parts and _MEMORY in effects.read:
            raise Unspecified(f"{name} is declared const, but may read memory", _line(bodies[0]))
        for statement in _children(parts["CompoundStmt"]):
            checker.check_lives(statement)
        _check_casts_and_unions(bodies[0], short_members)
        return _structs(bodies[0])
    except RecursionError:
        raise Unspecified(f"{name} is nested too deeply") from None
