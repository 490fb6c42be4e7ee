"""The formulas that the page shows are the ones that were checked."""

import random
import re
import sys

import pytest
from sage.all import GF, ZZ

from sage_sidh._support.expression import OPERATORS, parse
from sage_sidh.formulas.montgomery import xdbl
from sage_sidh.verify.catalogue import CATALOGUE
from sage_sidh.verify.catalogue.claims import Identity
from sage_sidh.verify.exposition import exposition
from sage_sidh.verify.report.assignments import of_function
from sage_sidh.verify.report.mathml import formula
from sage_sidh.verify.report.terms import from_expression, name_latex, to_latex

F = GF((2**61 - 1, 2), "i", modulus=[1, 0, 1])

FUNCTIONS = {
    r"\frac": lambda a, b: a / b,
    r"\overline": lambda z: z.conjugate(),
    r"\mathrm{Re}": lambda z: F(z[0]),
    r"\mathrm{Im}": lambda z: F(z[1]),
}
NAME = r"(?:\\mathrm\{\w+\}|\\[a-z]+|[A-Za-z])(?:_\{(?:\\mathrm\{[^}]*\}|[^}]*)\})?"
TOKEN = rf"\{{A_\{{24\}}\^\{{[+-]\}}\}}'+|{NAME}(?:\^\{{[+-]\}})?'*|\d+|\}}\{{|\S"
SIGNS = {"{": "(", "}": ")", "}{": ",", "^": "**", r"\cdot": "*"}


def read(latex, values):
    """Return the value of typeset arithmetic, by the rules that a person would read it with."""
    code, after_value = "", False
    for token in re.findall(TOKEN, re.sub(r"\\left|\\right", "", latex)):
        piece = SIGNS.get(token, token)
        if token in FUNCTIONS:
            piece = f"FUNCTIONS[{token!r}]"
        elif token.isdigit():
            piece = token if code.endswith("**(") else f"F({token})"
        elif re.search("[A-Za-z]", piece):
            piece = f"values[{token!r}]"
        if after_value and piece[0] in "(Fv":
            code += "*"
        code += piece
        after_value = piece[-1] in ")]" and token not in FUNCTIONS
    return eval(code, {"F": F, "FUNCTIONS": FUNCTIONS, "values": values})


def element(rng):
    return F([rng.getrandbits(60), rng.getrandbits(60)])


def random_expression(rng, depth):
    if not depth:
        return rng.choice(["x", "XK", "top", "alpha", "lx", "2", "35"])
    left, right = (random_expression(rng, rng.randrange(depth)) for _ in range(2))
    forms = ["({}) + ({})", "({}) - ({})", "({}) * ({})", "({}) / (x + ({}))", "-({})", "({})^3"]
    return rng.choice(forms).format(left, right)


def test_typeset_expressions_keep_their_values():
    rng = random.Random(1)
    values = {name: element(rng) for name in ("x", "XK", "top", "alpha", "lx")}
    typeset = {name_latex(name): value for name, value in values.items()}
    for _ in range(400):
        text = random_expression(rng, 9)
        python = re.sub(r"\b(2|35)\b", r"F(\1)", text).replace("^", "**")
        try:
            expected = eval(python, {"F": F, **values})
        except ZeroDivisionError:
            continue
        assert read(to_latex(from_expression(parse(text))), typeset) == expected, text


def compare_with_the_prover(binding, shown, rng):
    """Run the inputs and lines as shown, and return each output beside the one that was checked."""
    given = binding.input_bindings()
    names = {name for value in given.values() for name in value.names}
    # Some symbols have to lie in the prime field.
    real = {
        s.value for s in binding.obligation().program.steps if s.op == "input" and s.kind == "Fp"
    }
    real |= {"re", "im"}
    symbols = {
        name: F(rng.getrandbits(60)) if name in real else element(rng) for name in sorted(names)
    }
    symbols["i"] = F.gen()
    operators = {**OPERATORS, "^": lambda base, exponent: base ** ZZ(exponent)}
    inputs = {
        register: value.fold(lambda leaf: symbols[leaf] if leaf in symbols else F(leaf), operators)
        for register, value in given.items()
    }
    memory = binding.listing.run(inputs, F)

    typeset = {name_latex(name): value for name, value in symbols.items()}
    values = {"i": F.gen()}
    for row in shown.inputs:
        for equation in row.latex.split(", "):
            name, _, value = equation.partition(" = ")
            values[name] = read(value or name, typeset)
    for line in shown.lines:
        name, value = line.split(r" \gets ")
        values[name] = read(value, values)
    for line in shown.closed_forms:
        name, value = line.split(" = ")
        assert values[name] == read(value, typeset), line
    outputs = [
        name for check in shown.checks for name in check.split(" = ")[0].strip("()").split(" : ")
    ]
    return [values[name] for name in outputs], [memory[r] for r in binding.output_bindings()]


def test_every_formula_as_shown_computes_what_the_prover_was_given():
    rng, compared = random.Random(2), 0
    for claim in CATALOGUE.values():
        if isinstance(claim, Identity):
            for binding, shown in zip(claim.bindings, exposition(claim).formulas, strict=True):
                if not shown.code:
                    ours, checked = compare_with_the_prover(binding, shown, rng)
                    assert sorted(ours) == sorted(checked), claim.id
                    compared += 1
    assert compared > 180


def test_a_name_that_is_still_needed_is_not_overwritten():
    def swap(x, y):
        t = x + y
        old = t * t + t
        pair = (t,)
        t = old * y
        x = t - pair[0]
        return x

    lines = [line.latex() for line in of_function(swap, outputs={"return.0": "out"}).lines]
    assert lines[2:] == [r"t' \gets \mathrm{old} \cdot y", r"x' \gets t' - t"]


def test_a_debugger_is_given_back():
    def debugger(frame, event, argument):
        return None

    before = sys.gettrace()
    sys.settrace(debugger)
    try:
        of_function(xdbl, outputs={"return.0": "X"})
        assert sys.gettrace() is debugger
    finally:
        sys.settrace(before)


@pytest.mark.parametrize(
    ("printed", "corrected", "marked"),
    [
        ("a - b^2", "a + b^2", ["−"]),
        ("R_2^2", "R_3^2", ["2"]),
        ("3x", "3x + 1", []),
        (r"a + \frac{2}{4}", r"\frac{a + 2}{4}", ["a", "+"]),
    ],
)
def test_only_what_differs_is_marked(printed, corrected, marked):
    assert re.findall(r'class="changed"[^>]*>([^<]*)', formula(printed, corrected)) == marked


def test_an_index_is_not_taken_for_an_equal_exponent():
    assert '<mn class="changed">2</mn><mn>2</mn>' in formula("R_2^2", "R_3^2")


def test_a_long_formula_can_wrap_but_not_after_a_sign_of_its_own():
    pieces = [re.sub("<.*?>", "", piece) for piece in formula("y = -a + (-b)").split("<wbr>")]
    assert pieces == ["y=", "−a+", "(−b)"]


def test_a_wide_fraction_gets_a_slash_unless_a_factor_follows():
    top = "+".join("x" for _ in range(30))
    assert re.sub("<.*?>", "", formula(rf"\frac{{{top}}}{{2y}} + 1")) == f"({top})/(2y)+1"
    assert "<mfrac>" in formula(rf"\frac{{{top}}}{{2y}} z")


def test_the_bar_of_a_conjugate_covers_a_whole_sum():
    covered = re.search('class="overline">(.*)</mstyle>', formula(r"f \overline{x - y}"))[1]
    assert re.sub("<.*?>", "", covered) == "x−y"


def test_a_power_of_a_bracket_can_wrap_and_keeps_its_exponent():
    pieces = formula(r"\left(a + b\right)^2 c").split("<wbr>")
    assert [re.sub("<.*?>", "", piece) for piece in pieces] == ["(a+", "b)2c"]
    assert re.search(r"<msup><mo[^>]*>\)</mo><mn>2</mn></msup>", pieces[1])
