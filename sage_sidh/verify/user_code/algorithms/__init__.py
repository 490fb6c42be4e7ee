r"""
Proving whole algorithms in C and Rust: ladders, doublings and triplings, walks and Miller loops.

A formula is proved by expanding it, and no ladder can be expanded. So the function is run once with
an unknown scalar, and its field arithmetic is kept as a graph. Then we go through the graph and
prove, one step at a time, which multiple of the given points each pair of nodes is. No function is
trusted by its name, and the user writes no invariant.

What must be trusted
    ``claims`` says what each algorithm must compute, and ``laws`` what one step is.

The proof
    ``reading`` traces the function. ``steps`` finds the points in the graph, ``exact`` proves each
    step, and ``multiples`` keeps count for all scalars at once. ``results`` compares the outputs
    with the claim.

The verdict
    ``multiplication`` puts these together. ``samples`` gives real curves, on which a proof is
    confirmed or the code is refuted, and ``diagnosis`` says where a proof stopped.

Miller loops
    ``pairings`` has their claim and their verdict, and ``exponentiation`` those of the final power
    alone. ``products`` reads either as a product.
"""

import re
from functools import partial
from typing import Any, NamedTuple

from sage_sidh._support.errors import InputError
from sage_sidh.program.listing import Register
from sage_sidh.readers.llvm.graph import Graph
from sage_sidh.readers.user_formula import by_register
from sage_sidh.verify.prover.finding import Finding, LimitReached
from sage_sidh.verify.results import Result
from sage_sidh.verify.user_code.algorithms import claims, exponentiation, multiplication, pairings
from sage_sidh.verify.user_code.algorithms.reading import Request

__all__ = ["ALGORITHMS", "Request", "is_algorithm", "key_of", "prove_algorithm"]

MAX_LENGTH = 1024


class Algorithm(NamedTuple):
    """A specification of a whole algorithm, which is named with a number N, as ``walk3:137`` is."""

    #: Fills in a claim, or for a pairing gives the verdict. Its docstring is shown to users.
    describe: "partial[Any]"
    title: str
    given: str
    results: str
    least: int = 1

    @property
    def statement(self) -> str:
        """What it asks for, with LaTeX between dollar signs."""
        text = " ".join((self.describe.func.__doc__ or "").split()).replace("`", "$")
        return text.replace(r"\ell", str(self.describe.keywords.get("ell"))).replace("^n", "^N")


_CURVE, _POINT = "a A C", "x X Z"
_THREE = "x1 X1 Z1 x2 X2 Z2 x3 X3 Z3"
_BASIS = "k xP XP ZP xQ XQ ZQ xD XD ZD"


def _with_prime(ell: int) -> dict[str, Algorithm]:
    """Return the algorithms that go with the powers of 2, or of 3."""
    return {
        "doublings" if ell == 2 else "triplings": Algorithm(
            partial(claims.repeated, ell=ell),
            title=f"x([{ell}^N]P), for up to four points",
            given=f"{_CURVE} {_POINT} {_THREE}",
            results=f"{_POINT} {_THREE}",
        ),
        f"walk{ell}": Algorithm(
            partial(claims.walk, ell=ell),
            title=f"the isogeny whose kernel K has order {ell}^N",
            given=f"{_CURVE} xK XK ZK {_POINT} {_THREE}",
            results=f"{_CURVE} {_POINT} {_THREE}",
        ),
        f"keygen{ell}": Algorithm(
            partial(claims.key_generation, ell=ell),
            title=f"the isogeny with the kernel P + [k]Q of order {ell}^N, for every k",
            given=f"{_CURVE} {_BASIS} {_THREE}",
            results=f"{_CURVE} {_THREE}",
            least=2,
        ),
        f"tate{ell}": Algorithm(
            partial(pairings.judge, ell=ell),
            title=f"Tate pairings of order {ell}^N of fixed points S and T, from tables",
            given="a2 a4 a6 xS yS xT yT x1 y1 x2 y2",
            results="eS1 eS2 eT1 eT2",
        ),
        f"final{ell}": Algorithm(
            partial(exponentiation.judge, ell=ell),
            title=f"the final exponentiation x^((p^2 - 1)/{ell}^N), for up to four elements",
            given=f"{_POINT} {_THREE}",
            results="x x1 x2 x3",
        ),
    }


ALGORITHMS = {
    "ladder": Algorithm(
        partial(claims.ladder),
        title="x([k]P), for every k of N bits",
        given=f"{_CURVE} k {_POINT}",
        results=_POINT,
    ),
    "ladder3": Algorithm(
        partial(claims.three_point_ladder),
        title="x(P + [k]Q) given D = P - Q, for every k of N bits",
        given=f"{_CURVE} {_BASIS}",
        results=_POINT,
    ),
    **_with_prime(2),
    **_with_prime(3),
}


def key_of(spec: str) -> str:
    """Return a specification's name without its number."""
    return spec.partition(":")[0].strip().lower()


def is_algorithm(spec: str) -> bool:
    """Return whether a specification, such as ``walk3:137``, is that of an algorithm."""
    return key_of(spec) in ALGORITHMS and not spec.lower().endswith(".toml")


def _length(request: Request, key: str) -> str:
    """Return the number of a ladder that is named without one: that of its one integer input."""
    call = request.call(Graph())
    for item in request.inputs:
        if not multiplication.is_scalar(item) and call.is_integer(item.name):
            call.give_integer(item)
    counts = {value for value in call.integers.values() if value > 1}
    if len(counts) != 1:
        raise InputError(f"no one input gives the scalar's length; say it as in {key}:256")
    return str(counts.pop())


def prove_algorithm(spec: str, request: Request, certify: bool = False) -> Result:
    """Return the verdict on a function, for a specification that :func:`is_algorithm`."""
    key, colon, number = (part.strip() for part in spec.lower().partition(":"))
    algorithm = ALGORITHMS[key]
    if not colon and key.startswith("ladder"):
        number = _length(request, key)
    if not (re.fullmatch("[0-9]{1,4}", number) and algorithm.least <= int(number) <= MAX_LENGTH):
        raise InputError(f"{key}:N needs an integer from {algorithm.least} to {MAX_LENGTH}")
    by_register((Register(item.name), item) for item in request.outputs)  # Refuse a repeated one.
    name, describe = f"{key}:{int(number)}", partial(algorithm.describe, n=int(number))
    try:
        if algorithm.describe.func in (pairings.judge, exponentiation.judge):
            result = describe(request, name)
        else:
            result = multiplication.judge(request, name, describe)
    except LimitReached as limit:
        return Result(
            id=request.function,
            source=str(request.build.file),
            statement=name,
            expected="proved",
            finding=Finding("undecided", str(limit)),
            is_users=True,
        )
    if certify and result.verdict == "proved":
        result.finding.note += "; no certificate is written for a whole algorithm"
    return result
