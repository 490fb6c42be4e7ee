"""Whatever text it is given, the reader of IR ends with a result or a refusal."""

import random
import re
from contextlib import suppress

import pytest

from sage_sidh import InputError
from sage_sidh.readers.llvm.clang import Clang
from sage_sidh.readers.llvm.debug_info import DebugInfo
from sage_sidh.readers.llvm.interpreter import Machine
from sage_sidh.readers.llvm.module import LinkedProgram, Module

SOURCE = """
typedef struct node { long limbs[3]; struct node *next; unsigned flag : 1; } fe;
static const struct { char name[3]; int rows[2][2]; } table = {"ab", {{1, 2}, {3, 4}}};
static const int *const row = table.rows[1];
static fe twice(fe a) { a.limbs[0] *= 2; return a; }
int f(void) {
    fe a = {{1, 2, 3}}, b = twice(a);
    int total = 0;
    for (int k = 0; k < 2 && total < 99; k++)
        switch (row[k]) { case 3: total += b.limbs[k] << 2; break; default: total -= !k ? 7 :
        row[k]; }
    return total;
}
"""
ODD = [
    "",
    "[",
    "{",
    "<",
    "(",
    ")",
    '"',
    "!",
    "%",
    "@",
    "*",
    "-1",
    "9" * 30,
    "i0",
    "i9999",
    "²",
    "\n",
]


def read(text):
    """Use every part of a module, and return the value of its function ``f``."""
    module = Module(text)
    debug = DebugInfo(module, {"fe": "fp"})
    with suppress(InputError):
        assert isinstance(module.target, str)
        debug.element_types()
    for name in module.global_names:
        with suppress(InputError):
            module.variable(name)
    for name in module.function_names:
        with suppress(InputError):
            str(debug.signature(module.function(name)))
    with suppress(InputError):
        function = module.function("f")
        return function and Machine(LinkedProgram([module]), limit=2000).run(function, [])


def test_mutated_ir():
    text = Clang().compile(SOURCE).text
    assert read(text) == 4
    tokens, dice, outcomes = re.findall(r"[%@!]?[\w.]+|\s+|.", text), random.Random(1), []
    for _ in range(600):
        changed = list(tokens)
        for k in dice.sample(range(len(tokens)), dice.choice([1, 3, 20])):
            changed[k] = dice.choice(dice.choice([tokens, ODD]))
        outcomes.append(read("".join(changed)))
    assert outcomes.count(4) > 50 and outcomes.count(None) > 50


def body(*lines):
    return "define i32 @f() {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


@pytest.mark.parametrize(
    "text",
    [
        body("%a = alloca " + "[1 x " * 5000),
        body("%a = alloca " + "(" * 5000),
        body("%a = alloca [999999999999 x i64]"),
        body("ret [999999999999 x {}] zeroinitializer", "ret i32 0"),
        body("ret [999999999999 x i8] zeroinitializer"),
        body("%a = shl i64 1, 999999999999", "ret i32 0"),
        body("br label %0"),
        body("%a = call i32 @f()", "ret i32 %a"),
        body("ret i32 " + "9" * 10000),
        body("call void @llvm.dbg.declare(" * 5000 + '"'),
        "%t = type { %t }\n" + body("%a = alloca %t", "ret i32 0"),
        "".join(f"%t{k} = type {'{' * 45} %t{k + 1} {'}' * 45}\n" for k in range(99))
        + "@g = constant %t0 zeroinitializer\n",
        "@g = constant ptr @g\n" + body("%a = load i32, ptr @g"),
        '!1 = !DIDerivedType(tag: DW_TAG_typedef, name: "fe", baseType: !1)\n',
        "}\ndefine\n}\ndefine @f\n}\n",
    ],
    ids=range(15),
)
def test_ir_that_is_deep_or_endless(text):
    assert read(text) is None
