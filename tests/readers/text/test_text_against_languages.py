"""Whatever the text reader accepts, and Python or GP can run, means the same to both."""

import random
import warnings
from fractions import Fraction

from sage.all import QQ, pari

from sage_sidh import InputError
from sage_sidh.program.listing import Register
from sage_sidh.readers.text import read_text_program

START = {"x": 101, "z": 37, "t": 11, "u": 59}
#: Defined for the languages only, as a modulus is in the file that a formula was copied from.
GLOBALS = {"q": 7, "modulus": 13}
TRAPS = [
    *[" % q", "%q*2", " % modulus", " % q = 5", " % 2", " // 2", " // q", "//z", " // the half"],
    *[" # z", " \\\\ u = z", " \\\\ z", " \\\\ a remark", " /* z */", " /* \n */"],
    *["\n", "\n ", " \\\n", "\r", "\f", ";", ",", " -", " +", "--", " = ", " <- ", " 2", "e1", "."],
    *["(", ")", "_1", "0", "'", "[0]", " if z else t", "\n\\\\ u = t;\n"],
]


def random_text(rng, power):
    def expression(depth):
        if not depth:
            return [rng.choice([*START, *START, "2", "3"])]
        left, right = expression(depth - 1), expression(rng.randrange(depth))
        return rng.choice(
            [[*left, sign, *right] for sign in (" + ", " - ", "*", "/")]
            + [["(", *left, ")"], ["-", *left], [*left, power, "2"]]
        )

    pieces = []
    for _ in range(rng.randint(1, 3)):
        pieces += [rng.choice("tu"), rng.choice([" = ", " = ", " += ", " *= "])]
        pieces += [*expression(rng.randint(0, 3)), rng.choice(["\n", "; ", ";\n"])]
    for _ in range(rng.randint(0, 2)):
        pieces.insert(rng.randint(1, len(pieces)), rng.choice(TRAPS))
    return "".join(pieces)


def ours(text):
    try:
        memory = read_text_program(text).run({k: QQ(v) for k, v in START.items()}, QQ)
    except (InputError, ZeroDivisionError):
        return None
    return [memory[Register(name)] for name in START]


def pythons(text):
    names = {name: Fraction(value) for name, value in (START | GLOBALS).items()}
    try:
        with warnings.catch_warnings(action="ignore"):
            exec(text, names)
    except (SyntaxError, NameError, TypeError, ZeroDivisionError):
        return None
    values = [names[name] for name in START]
    # Python divides integer constants inexactly, and a comma at the end of a line makes a tuple.
    return [QQ(v) for v in values] if all(isinstance(v, int | Fraction) for v in values) else None


def gps(text, path):
    # Local variables leave PARI as other tests expect it.
    names = ", ".join(f"{name} = {value}" for name, value in (START | GLOBALS).items())
    path.write_text(text + "\n")
    run = f'iferr(read("{path}"); [{", ".join(START)}], failure, [])'
    return list(pari(f"(() -> local({names}); {run})()"))


def compare(theirs, power, count):
    rng, compared = random.Random(1), 0
    for _ in range(count):
        text = random_text(rng, power)
        if (values := ours(text)) and (expected := theirs(text)):
            assert values == expected, text
            compared += 1
    assert compared > count // 4


def test_python_agrees():
    compare(pythons, "**", 1500)


def test_gp_agrees(tmp_path):
    compare(lambda text: gps(text, tmp_path / "text.gp"), "^", 800)
