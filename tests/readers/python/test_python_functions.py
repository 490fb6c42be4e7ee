"""A Python function is proved only if it does to Sage's elements what it does to symbols."""

import copy
import functools
import itertools
import operator
import sys
from collections import namedtuple

import pytest
from sage.all import GF, ZZ
from sage.structure.element import Element

from sage_sidh import InputError, prove
from sage_sidh.formulas import montgomery
from sage_sidh.formulas.field import Fp, join

ONE = GF(431).one()
FIELD = GF(431**2)
Swapped = namedtuple("Swapped", "Z X")


def doubled(X, Z, k):
    s, d = (X + Z) ** 2, (X - Z) ** 2
    return s * d, (s - d) * (d + k * (s - d))


def caches_the_constant(X, Z, a, cache={}):  # noqa: B006
    return doubled(X, Z, cache.setdefault("k", (a + 2) / 4))


def counts_its_calls(X, Z, a, calls=itertools.count(2)):  # noqa: B008
    return doubled(X, Z, (a + next(calls)) / 4)


def catches_the_refusal(X, Z, a):
    try:
        k = (a - 2) / 4 if Z == 1 else (a + 2) / 4
    except ValueError:
        k = (a + 2) / 4
    return doubled(X, Z, k)


def probes_for_a_method(X, Z, a):
    if hasattr(Z, "is_one") and Z.is_one():
        a = -a
    return doubled(X, Z, (a + 2) / 4)


def branches_on_sages_elements(X, Z, a):
    return doubled(X, Z, a if isinstance(Z, Element) and Z == 1 else (a + 2) / 4)


def computes_with_the_type(X, Z, a):
    return doubled(X, Z, (a + 2 + isinstance(Z, Element)) / 4)


def compares_text(X, Z, a):
    return doubled(X, Z, a if str(Z) == "1" else (a + 2) / 4)


def looks_up_a_table(X, Z, a):
    try:
        k = {6: 3}[a]
    except (KeyError, TypeError, ValueError):
        k = (a + 2) / 4
    return doubled(X, Z, k)


def hides_behind_copy(X, Z, a):
    try:
        k = (a.copy() + 2) / 4
    except AttributeError:
        k = a
    return doubled(X, Z, k)


def updates_in_place(X, Z, a):
    s, d = (X + Z) ** 2, (X - Z) ** 2
    e = s
    e -= d
    return s * d, e * (d + (a + 2) / 4 * e)


def uses_a_constant_of_one_field(X, Z, a):
    return doubled(X, Z, (a + GF(431)(2)) / 4)


def tries_a_conversion(X, Z, a):
    try:
        k = FIELD(a)
    except TypeError:
        k = (a + 2) / 4
    return doubled(X, Z, k)


def takes_integers(X: int, Z: int, a: int):
    return doubled(X, Z, (a + 2) / 4)


def never_ends(X, Z, a):
    while True:
        pass


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (caches_the_constant, "from one call to the next"),
        (counts_its_calls, "other values"),
        (catches_the_refusal, "branches"),
        (probes_for_a_method, "is_one"),
        (branches_on_sages_elements, "another way"),
        (computes_with_the_type, "other values"),
        (compares_text, "into text"),
        (looks_up_a_table, "as a key"),
        (hides_behind_copy, "another way"),
        (updates_in_place, "in place"),
        (uses_a_constant_of_one_field, "rational"),
        pytest.param(never_ends, "limit", marks=pytest.mark.exhaustive),
        (lambda X, Z, a: (X ^ 2, Z), "exclusive or"),
        (lambda X, Z, a: (X * (1 / 4), Z), "float"),
        (lambda X, Z, a: ((X,), Z), "stray comma"),
        (lambda X, Z, a: (X, Z) if Z is a else doubled(X, Z, (a + 2) / 4), "one object"),
        (lambda X, Z, a: doubled(X, Z, a if a in ZZ else (a + 2) / 4), "_integer_"),
        (lambda X, Z, a: doubled(X, Z, a if a in FIELD else (a + 2) / 4), "'in' may branch"),
        (tries_a_conversion, "an error is caught"),
        (
            lambda X, Z, a, same=operator.is_: doubled(X, Z, (a + 2 + same(X, Z)) / 4),
            "other values",
        ),
        (takes_integers, "declared a number"),
        (lambda X, Z, a: (((X,), Z),), "stray comma"),
        (lambda X, Z, a: (X, Z) if Z is ONE else doubled(X, Z, (a + 2) / 4), "one object"),
        (lambda X, Z, a: Swapped(*doubled(X, Z, (a + 2) / 4)), "another order"),
        (lambda X, Z, a: sys.exit(0), "SystemExit"),
        (lambda X, Z, a: ([X], Z), "stray comma"),
        (lambda X, Z, a: (X, Z) if id(Z) == id(ONE) else (Z, X), "one object"),
        (lambda X, Z=1, a=None: (X, Z), "could keep its default"),
        (lambda X, Z, a: [Swapped(X, Z), a], "another order"),
        (lambda X, Z, a: X[0], r"P\[0\]=X"),
        (lambda X, Z, a: undefined, "NameError"),  # noqa: F821
    ],
)
def test_refusals(function, cause):
    with pytest.raises(InputError, match=cause):
        prove(function, "xdbl", "", "X, Z")


def copies_before_updating(X, Z, a):
    s, d = (X + Z) ** 2, (X - Z) ** 2
    e = s.copy()
    e -= d
    return s * d, e * (d + (a + 2) / 4 * e)


def imports_and_loops(X, Z, a, halvings=2):
    import colorsys  # noqa: F401

    k = copy.deepcopy(a) + ZZ(2)
    for _ in range(halvings):
        k = ZZ(1) / 2 * k
    return doubled(X, Z, k)


def with_a_flag(X, Z, a, *, normalised: bool):
    return doubled(X, Z, (a + 2) / 4 if normalised else a)


@pytest.mark.parametrize(
    ("function", "inputs", "assumption"),
    [
        (copies_before_updating, "", "copy() returns an equal element"),
        (imports_and_loops, "", "halvings = 2"),
        (with_a_flag, "normalised=true", "normalised = True"),
        (montgomery.xdbl, "A24plus=A+2*C, C24=4*C", "on every call"),
        (lambda P, k: doubled(*P.copy(), k), "P[0]=X, P[1]=Z, k", "P is a list"),
        (lambda P, k: doubled(*(P + (k,))), "P[0]=X, P[1]=Z, k", "P is a tuple"),  # noqa: RUF005
        (lambda T: doubled(*T[0], T[1]), "T[0][0]=X, T[0][1]=Z, T[1]", "T is a list"),
    ],
)
def test_right_functions_are_proved(function, inputs, assumption):
    finding = prove(function, "xdbl", inputs, "X, Z").finding
    assert finding.verdict == "proved" and any(assumption in text for text in finding.assumptions)


def test_a_function_of_real_parts():
    def square(re: Fp, im: Fp):
        return join(re * re - im * im, 2 * re * im)

    assert prove(square, "cyclo.square", "", "z").verdict == "proved"


def test_a_list_may_be_changed_only_as_an_output():
    def in_place(P, k):
        P[:] = doubled(*P, k)
        return tuple(P)

    given = "P[0]=X, P[1]=Z, k=(a+2)/4"
    assert prove(in_place, "xdbl", given, "P[0]=X, P[1]=Z").verdict == "proved"
    assert prove(in_place, "xdbl", given, "X, Z").verdict == "refuted"
    assert prove(in_place, "xdbl", given, "X, Z", clobbers="P").verdict == "proved"


def test_a_wrapper_is_called_by_its_own_parameters():
    def inner(X, Z):
        return X, Z

    @functools.wraps(inner)
    def swapped(Z, X):
        return inner(Z, X)

    @functools.wraps(inner)
    def transparent(*arguments):
        return inner(*arguments)

    assert prove(swapped, "xmul:1", "X, Z", "X, Z").verdict == "refuted"
    assert prove(transparent, "xmul:1", "X, Z", "X, Z").ok


def test_a_dictionary_is_bound_by_its_keys():
    def swapped(X, Z):
        return {"Z": X, "X": Z}

    assert prove(swapped, "xmul:1", "", "X, Z").verdict == "refuted"
    assert prove(swapped, "xmul:1", "", "Z=X, X=Z").verdict == "proved"


def test_a_result_that_the_next_call_overwrites_is_refused():
    shared = [None, None]

    def double(X, Z, a):
        shared[:] = doubled(X, Z, (a + 2) / 4)
        return shared

    with pytest.raises(InputError, match="overwrites what the call before"):
        prove(double, "xdbl", "", "X, Z")


def test_a_module_may_have_the_name_of_a_standard_one():
    namespace = {"__name__": "code", "Element": Element}
    exec("f = lambda X, Z: (Z, Z) if isinstance(X, Element) and X == 0 else (X, Z)", namespace)
    with pytest.raises(InputError, match="another way"):
        prove(namespace["f"], "xmul:1", "", "X, Z")


def test_a_default_is_not_silently_replaced_by_a_symbol():
    with pytest.raises(InputError, match="C could keep its default"):
        prove(lambda X, Z, C=None: (X, Z), "xmul:1", "X, Z", "X, Z")
