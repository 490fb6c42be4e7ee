"""Verdicts on code that branches, against running that code on every input of small fields."""

from contextlib import suppress
from functools import cache
from itertools import product
from random import Random

import pytest
from branching import LIBRARY, OPERATORS, as_formula, in_c, run, statements
from sage.all import GF, EllipticCurve

from sage_sidh import prove, recheck
from sage_sidh._support.expression import parse
from sage_sidh.readers.llvm.compiler import compiling_once
from sage_sidh.verify.prover.limits import Deadline
from sage_sidh.verify.user_code import branches
from sage_sidh.verify.user_code.bound_formula import BoundFormula
from sage_sidh.verify.user_code.coverage import CaseCoverage

FIELDS = [GF(3), GF(5), GF(7), GF(9, "j"), GF(11), GF(13)]
#: These meet, touch and coincide in many ways, some of them only modulo 3, 5 or 7.
FACTORS = [
    *("x", "y", "x - 1", "x - 4", "x + 6", "y - 2", "x - y", "x + y", "x*y - 1", "3"),
    *("x*x + 1", "x*x - 2", "y*y - x", "x*x + y*y - 5", "x - 6*y"),
]


def computing(target, text):
    """Return statements that give ``target`` the value of an expression."""
    program = []

    def step(op, *operands):
        program.append((op, f"t{len(program)}", *operands))
        return program[-1][1]

    operators = {op: lambda a, b, op=op: step(op, a, b) for op in OPERATORS}
    last = parse(text).fold(lambda k: step("=", k) if isinstance(k, int) else k, operators)
    return [*program, ("=", target, last)]


def random_program(dice, depth=3, zeros=(), nonzeros=()):
    """Return a program that should give ``x + y``, and mostly does so only thanks to its tests."""
    if depth and (depth == 3 or dice.random() < 0.7):
        factors = dice.choices(FACTORS, k=dice.choice((1, 1, 2)))
        yes = random_program(dice, depth - 1, (*zeros, factors), nonzeros)
        no = random_program(dice, depth - 1, zeros, (*nonzeros, *factors))
        return [*computing("s", "*".join(f"({k})" for k in factors)), ("if", "s", yes, no)]
    text = "x + y"
    if zeros:
        factors = sorted(set(dice.choice(zeros)))
        if dice.random() < 0.25 * (len(zeros) - 1) + 0.1:
            factors = dice.choice([factors[:1], [dice.choice(FACTORS)], ["1"]])
        text += " + " + "*".join(f"({k})" for k in factors)
    if nonzeros and dice.random() < 0.3:
        divisor = dice.choice(nonzeros if dice.random() < 0.8 else FACTORS)
        text = f"({text}) * ({divisor}) / ({divisor})"
    return computing("r", text)


def outcome(program, x, y):
    try:
        return "right" if run(program, {"x": x, "y": y}, x.parent())["r"] == x + y else "wrong"
    except ZeroDivisionError:
        return "degenerate"


def is_listed(finding, x, y):
    """Return whether a point solves one of the equations under "may degenerate"."""
    operators = {**OPERATORS, "^": pow, "~": lambda a: -a}
    sides = [parse(line.removesuffix(" = 0")) for line in finding.degenerate]
    return any(k.fold(lambda t: {"x": x, "y": y}.get(t, t), operators) == 0 for k in sides)


@pytest.mark.parametrize(
    "seeds", [range(5), pytest.param(range(5, 25), marks=pytest.mark.exhaustive)], ids=str
)
def test_random_programs(seeds, tmp_path):
    programs = {f"f{seed}": random_program(Random(seed)) for seed in seeds}
    source, library = tmp_path / "f.c", tmp_path / "field.toml"
    source.write_text("".join(in_c(name, program, "xy") for name, program in programs.items()))
    library.write_text(LIBRARY)
    verdicts = set()
    with compiling_once():
        for name, program in programs.items():
            options = {"function": name, "library": library, "certificate": True}
            result = prove(source, "free:x,y", "x, y", "out=x+y", **options)
            finding = result.finding
            verdicts.add(result.verdict)
            if result.verdict == "refuted":
                assert outcome(program, *finding.counterexample.inputs.values()) != "right", name
                continue
            assert result.verdict == "proved", (name, finding.note)
            for field in FIELDS:
                if field.characteristic() not in finding.excluded_characteristics:
                    for x, y in product(field, repeat=2):
                        found = outcome(program, x, y)
                        assert found != "wrong", (name, field, x, y)
                        assert found == "right" or is_listed(finding, x, y), (name, field, x, y)
            (tmp_path / "f.gp").write_text(result.certificate)
            assert recheck(tmp_path / "f.gp", jobs=1).ok, name
    assert verdicts == {"proved", "refuted"}


def block(text):
    """Return the statements of a text such as ``t = a * b; u = t``."""
    split = [line.split() for line in text.split(";")]
    return [(k[3], k[0], k[2], k[4]) if k[3:] else ("=", k[0], k[2]) for k in split]


#: The chord has the slope e/d, and so has the tangent once d and e are replaced.
TANGENT = block(
    "d = Y1 * Z1; d = d + d; t = a * Z1; t = t + X1; t = t + t; t = t + X1; t = t * X1;"
    "e = Z1 * Z1; e = e + t"
)
FINITE = [
    *block("u = X1 * Z2; X = X2 * Z1; v = Y1 * Z2; e = Y2 * Z1; d = X - u; e = e - v"),
    ("if", "d", [("if", "e", TANGENT, [])], []),
    *block(
        "Z = Z1 * Z2; t = a * Z; X = X + t; X = X + u; t = d * d; X = X * t; u = u * t; t = t * d;"
        "Y = e * e; Y = Y * Z; X = Y - X; Y = u - X; Y = Y * e; v = v * t; Y = Y - v; X = X * d;"
        "Z = Z * t"
    ),
]
FIRST, SECOND = (block(f"X = X{k}; Y = Y{k}; Z = Z{k}") for k in (1, 2))
ADDITION = [("if", "Z1", SECOND, [("if", "Z2", FIRST, FINITE)])]
INPUTS = {f"{c}{k}": f"{c}{point}" for k, point in ((1, "P"), (2, "Q")) for c in "XYZ"} | {"a": "a"}
NAMES = sorted({*INPUTS, *(statement[1] for statement in statements(ADDITION))})


def mutants(program):
    """Yield the program with each other name or operator in each place, and each test negated."""
    for k, (op, *rest) in enumerate(program):
        if op == "if":
            name, yes, no = rest
            changed = [("if", other, yes, no) for other in NAMES if other != name]
            changed.append(("if", name, no, yes))
            changed += [("if", name, other, no) for other in mutants(yes)]
            changed += [("if", name, yes, other) for other in mutants(no)]
        else:
            changed = [(other, *rest) for other in "+-*" if op not in ("=", other)]
            for place, other in product(range(len(rest)), NAMES):
                if other != rest[place]:
                    changed.append((op, *rest[:place], other, *rest[place + 1 :]))
        yield from ([*program[:k], statement, *program[k + 1 :]] for statement in changed)


@cache
def sums():
    """Return all pairs of points on some curves, scaled at random, with their sums by Sage."""
    dice, found = Random(0), []
    for field, a in ((GF(11), 0), (GF(11), 4), (GF(13), 1), (GF(13), 0), (GF(17), 6)):
        for P, Q in product(EllipticCurve(field, [0, a, 0, 1, 0]), repeat=2):
            s, t = (dice.randrange(1, field.order()) for _ in range(2))
            values = [*(s * k for k in P), *(t * k for k in Q), field(a)]
            found.append((field, dict(zip(INPUTS, values)), P + Q))
    return found


def is_wrong(program, inputs, field):
    """Return whether a program fails to add the two points in ``inputs``, by Sage's curve."""
    curve = EllipticCurve(field, [0, inputs["a"], 0, 1, 0])
    P, Q = (curve([inputs[f"{c}{k}"] for c in "XYZ"]) for k in (1, 2))
    with suppress(KeyError):  # It reads what it has not written.
        return not is_point(run(program, dict(inputs), field), P + Q)
    return True


def is_point(values, point):
    got = [values[name] for name in "XYZ"]
    return any(got) and all(
        got[j] * point[k] == got[k] * point[j] for j in range(3) for k in range(j)
    )


def judged(program):
    outputs = {name: name for name in "XYZ"}
    formula = as_formula(program, INPUTS, outputs)
    inputs, outputs = (
        {register: parse(item.value) for register, item in side.items()}
        for side in (formula.inputs, formula.outputs)
    )
    bound = BoundFormula(formula.listing, "homogeneous.add", (), inputs, outputs)
    return CaseCoverage(formula, bound.along(formula), [], Deadline(60))


def reads_unset(program, known):
    """Return whether some path reads a name before it is written. The reader of C refuses that."""
    for k, (op, target, *rest) in enumerate(program):
        if op == "if":
            sides = ([*side, *program[k + 1 :]] for side in rest)
            return target not in known or any(reads_unset(side, known) for side in sides)
        if not known.issuperset(rest):
            return True
        known = known | {target}
    return not known.issuperset("XYZ")


@pytest.mark.parametrize("step", [97, pytest.param(1, marks=pytest.mark.exhaustive)])
def test_each_mutant_of_an_addition_is_refuted_or_right(step, monkeypatch):
    monkeypatch.setattr(branches, "isolated", lambda function, deadline: function())
    programs = [k for k in mutants(ADDITION) if not reads_unset(k, set(INPUTS))]
    rare = 0
    for program in [ADDITION, *programs[::step]]:
        coverage = judged(program)
        finding = coverage.finding()
        if finding.verdict == "refuted":
            assert program != ADDITION
            inputs = finding.counterexample.inputs
            assert is_wrong(program, inputs, inputs["a"].parent()), program
            rare += coverage.cases[0].is_proved
            continue
        assert finding.verdict == "proved", (finding.note, program)
        assert len(coverage.proved) == len(coverage.cases)
        for field, inputs, total in sums():
            values = run(program, dict(inputs), field)
            is_excused = finding.degenerate and not any(values[name] for name in "XYZ")
            assert is_point(values, total) or is_excused, (program, inputs)
    assert rare
