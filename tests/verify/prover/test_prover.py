"""The prover's core: conjugation, the last trial, and agreement with PARI/GP."""

import random

import pytest
from support import gp_accepts

from sage_sidh import prove
from sage_sidh.program.listing import Instruction, Listing, Register
from sage_sidh.verify.prover.certificate import certificate
from sage_sidh.verify.prover.decision import decide
from sage_sidh.verify.prover.evidence import describe
from sage_sidh.verify.prover.finding import Finding
from sage_sidh.verify.prover.goals import Goals
from sage_sidh.verify.prover.limits import Deadline
from sage_sidh.verify.prover.obligation import Obligation, bindings
from sage_sidh.verify.prover.sampling import LARGE_PRIMES, trials
from sage_sidh.verify.prover.symbolic import SymbolicRun
from sage_sidh.verify.report.facts import finding_facts
from sage_sidh.verify.specs import specification

#: Specifications with a solved relation, a quadratic one, symbols of GF(p), or none of these.
SITUATIONS = {
    "iso2.curve": ["a", "xK"],
    "iso3.curve": ["a", "XK"],
    "point": ["x", "y", "a"],
    "cyclo.square": ["z", "re"],
    "xmul:1": ["X", "a"],
}


class Writer:
    """Builds a listing in the inputs s0, s1, ..., and an obligation that its last value is zero."""

    def __init__(self, spec):
        self.spec, self.listing = spec, Listing()
        self.inputs = [Register(f"s{k}") for k in range(len(SITUATIONS[spec]))]

    def __call__(self, op, *sources):
        return self.listing.compute(op, sources, "line 1")

    def vanishes(self, value):
        listing = Listing([*self.listing, Instruction("copy", Register("out"), (value,), "line 2")])
        given = ", ".join(f"s{k}={name}" for k, name in enumerate(SITUATIONS[self.spec]))
        return Obligation.of(listing, specification(self.spec), bindings(given), bindings("out=0"))


def invisible_in_the_fixed_fields(write, value):
    return write("mul", value, LARGE_PRIMES[0] * LARGE_PRIMES[1])


@pytest.mark.parametrize("spec", ["iso2.curve", "iso3.curve"])
def test_a_solved_symbol_is_not_its_own_conjugate(spec):
    write = Writer(spec)
    difference = write("sub", write("conj", write.inputs[0]), write.inputs[0])
    obligation = write.vanishes(invisible_in_the_fixed_fields(write, difference))
    assert not Goals(SymbolicRun(obligation, lambda: None)).all_vanish()
    assert decide(obligation, Deadline(30)).verdict == "refuted"


def test_the_conjugate_of_a_relation_holds():
    write = Writer("point")
    x, y, a = (write("conj", symbol) for symbol in write.inputs)
    cubic = write("mul", x, write("add", write("mul", x, write("add", x, a)), 1))
    assert (
        decide(write.vanishes(write("sub", write("sqr", y), cubic)), Deadline(30)).verdict
        == "proved"
    )


@pytest.mark.parametrize("spec", SITUATIONS)
def test_a_slip_in_the_symbolic_prover_does_no_harm(spec, monkeypatch):
    monkeypatch.setattr(Goals, "all_vanish", lambda self: True)
    write = Writer(spec)
    obligation = write.vanishes(invisible_in_the_fixed_fields(write, write.inputs[0]))
    assert decide(obligation, Deadline(30)).verdict == "refuted"


def random_tree(dice, leaves, depth):
    if not depth:
        return dice.choice(leaves)
    op = dice.choice(["add", "sub", "mul", "div", "conj", "conj", "times_i", "re", "im", "cancel"])
    if op == "cancel":
        inverse = "div", dice.choice(leaves), dice.choice(leaves)
        return "sub", ("add", random_tree(dice, leaves, depth - 1), inverse), inverse
    if op == "div":
        return op, random_tree(dice, leaves, depth - 1), dice.choice(leaves)
    arity = 2 if op in ("add", "sub", "mul") else 1
    return op, *(random_tree(dice, leaves, depth - 1) for _ in range(arity))


def conjugated(tree, slips):
    """Push a conjugation down to the leaves, but forget it at those for which ``slips`` says so."""
    if isinstance(tree, Register):
        return tree if slips() else ("conj", tree)
    op, *operands = tree
    if op in ("re", "im"):
        return tree
    inner = op, *(conjugated(operand, slips) for operand in operands)
    return ("neg", inner) if op == "times_i" else inner


def emit(write, tree):
    if isinstance(tree, Register):
        return tree
    return write(tree[0], *(emit(write, operand) for operand in tree[1:]))


@pytest.mark.parametrize("spec", SITUATIONS)
def test_the_prover_and_gp_agree_on_random_programs(spec, tmp_path):
    """Each program is right at the witness, so that only the symbolic halves can decide."""
    dice, verdicts = random.Random(spec), []
    for _ in range(16):
        write = Writer(spec)
        tree = random_tree(dice, write.inputs, depth=dice.randint(1, 3))
        other = conjugated(tree, slips=lambda: dice.random() < 0.4)
        difference = emit(write, ("sub", ("conj", tree), other))
        obligation = write.vanishes(invisible_in_the_fixed_fields(write, difference))
        verdicts.append(decide(obligation, Deadline(30)).verdict)

        witness = describe(obligation, next(trials(obligation, LARGE_PRIMES[0])))
        script = certificate("random", [(obligation, Finding("proved", witness=witness))])
        (tmp_path / "random.gp").write_text(script)
        assert gp_accepts(tmp_path / "random.gp") == (verdicts[-1] == "proved"), (tree, other)
        is_identity = Goals(SymbolicRun(obligation, lambda: None)).all_vanish()
        assert is_identity == (verdicts[-1] == "proved"), (tree, other)
    assert set(verdicts) == {"proved", "refuted"}


def test_constants_do_not_pile_up_in_a_long_sum_of_fractions():
    write = Writer("xmul:1")
    total = fraction = write("div", write.inputs[0], write("mul", write.inputs[1], 4))
    for _ in range(60):
        total = write("add", total, total)
    obligation = write.vanishes(write("sub", total, write("mul", fraction, 2**60)))
    assert decide(obligation, Deadline(30), isolate=True).verdict == "proved"


def test_a_formula_may_exclude_both_fixed_characteristics():
    factor = LARGE_PRIMES[0] * LARGE_PRIMES[1]
    finding = prove(f"U = {factor}*X; V = {factor}*Z", "xmul:1", "X, Z", "U=X, V=Z").finding
    assert (finding.verdict, finding.excluded_characteristics) == ("proved", [2, factor])


def test_a_number_that_is_not_factored_is_not_shown_as_a_characteristic():
    result = prove(
        "t = 65537*65539; U = t*X; V = t*Z", "xmul:1", "X, Z", "U=X, V=Z", certificate=True
    )
    words = f"any prime that divides {65537 * 65539}"
    assert words in result.certificate and words in str(list(finding_facts(result.finding)))


@pytest.mark.parametrize("denominator", ["1", "431*re + 1", "re + 431", "(431*re + 1)^2"])
def test_a_denominator_does_not_hide_a_characteristic(denominator):
    text = f"t = (re^2 + im^2 + 430)/({denominator}); u = (re^2 - im^2)*t/t; v = 2*re*im"
    finding = prove(text, "cyclo.square", "re, im", "u=re, v=im").finding
    assert (finding.verdict, finding.excluded_characteristics) == ("proved", [2, 431])


@pytest.mark.parametrize(
    "text",
    [
        "m = 1/Z; U = ((X + m) + (X - m))/2; V = Z",
        "n = X/(X + Z); m = X/(X - Z); U = n*(X + Z) + m - m; V = Z",
    ],
)
def test_gp_accepts_an_inverse_that_cancels(text, tmp_path):
    result = prove(text, "xmul:1", "X, Z", "U=X, V=Z", certificate=True)
    (tmp_path / "c.gp").write_text(result.certificate)
    assert result.verdict == "proved" and gp_accepts(tmp_path / "c.gp")


def test_gp_accepts_the_conjugate_of_a_constant(tmp_path):
    result = prove(lambda x: x.conjugate(), "xmul:1", "", "x", assume="x=3", certificate=True)
    (tmp_path / "c.gp").write_text(result.certificate)
    assert result.verdict == "proved" and gp_accepts(tmp_path / "c.gp")
