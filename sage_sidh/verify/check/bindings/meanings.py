r"""
The five things that a binding can say of its words, and how each is judged.

``integer``, ``element`` and ``search`` fix every value, so the words are compared. A ``basis`` and
a ``strategy`` are judged by their properties, so any valid one passes.

A fault in the bindings file is an ``InputError``, and a fault in a constant is a remark on it.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from sage.all import ZZ, EllipticCurve

from sage_sidh._support.errors import InputError, quote, shorten, unknown
from sage_sidh.verify.check.base_field import BaseField, ceiling
from sage_sidh.verify.check.bindings import expressions
from sage_sidh.verify.check.bindings.file import NAME, ConstantBinding
from sage_sidh.verify.check.bindings.words import MAX_BOUND_WORDS, BoundArray, Found
from sage_sidh.verify.check.decoded import LimbLayout
from sage_sidh.verify.check.remarks import Misshapen, Unjudged
from sage_sidh.verify.check.sqisign_basis import sqisign_basis
from sage_sidh.verify.check.strategies import SIKE_WEIGHTS, Weights, judge_strategy, walk_strategy

_MAX_RADIX = 128
#: About every second k suits a search. It gives up after this many in a row that do not.
_SEARCH_PATIENCE = 1000


def depth_constant(binding: ConstantBinding) -> str | None:
    """Return the constant of the source that gives a strategy's depth, if it is not a number."""
    depth = binding.keys.get("depth")
    return depth if isinstance(depth, str) and NAME.fullmatch(depth) else None


class BoundConstant:
    """A binding with the words that were ``found`` for it. ``find`` looks up another constant."""

    def __init__(
        self, binding: ConstantBinding, found: Found, field: BaseField, find: Callable[[str], Found]
    ) -> None:
        self._keys, self._found, self._field, self._find = binding.keys, found, field, find
        self._binding = binding
        self._names = {"p": field.p}

    def judge(self) -> BoundArray:
        """Return the words with the remarks on them."""
        judges = {
            "integer": self._integer,
            "element": self._element,
            "basis": self._basis,
            "strategy": self._strategy,
            "search": self._search,
        }
        self._lay_out(limbs=1)
        try:
            if self._found.is_gmp and self._binding.meaning != "integer":
                raise Misshapen("it is an integer of GMP, and can be bound only as an integer")
            judges[self._binding.meaning]()
        except Misshapen as reason:
            self.array.remark("wrong", str(reason))
        except Unjudged as reason:
            self.array.remark("unjudged", str(reason))
        self.array.finish()
        return self.array

    # The keys and the layout.

    def _positive(self, key: str, value: object, greatest: int = MAX_BOUND_WORDS) -> int:
        number = expressions.integer(str(value), self._names)
        if not 1 <= number <= greatest:
            raise InputError(f"{key} must be between 1 and {shorten(str(ZZ(greatest)))}")
        return number

    def _texts(self, key: str) -> list[str]:
        value = self._keys[key]
        if value == []:
            raise InputError(f"{key} is an empty list")
        return list(map(str, value)) if isinstance(value, list) else [str(value)]

    def _element_of(self, text: str) -> Any:
        try:
            return expressions.element(text, self._names, self._field)
        except ZeroDivisionError:
            raise InputError(f"{quote(text)} divides by zero") from None

    @property
    def _word_bits(self) -> int:
        return min(word.bits or _MAX_RADIX for word in self._found.words)

    @property
    def _radix(self) -> int:
        if "radix" in self._keys and not self._found.is_gmp:
            return self._positive("radix", self._keys["radix"], _MAX_RADIX)
        return self._word_bits

    def _lay_out(self, limbs: int) -> None:
        layout = LimbLayout(
            self._word_bits, self._radix, limbs, self._keys.get("montgomery", False)
        )
        self.array = BoundArray(self._found.place, self._found.words, layout, self._field)

    def _lay_out_elements(self) -> None:
        limbs = self._keys.get("limbs", ceiling(self._field.bits, self._radix))
        self._lay_out(self._positive("limbs", limbs, 2 * self._field.bits + 64))
        self._names["R"] = self.array.layout.R

    def _require_wide_words(self) -> None:
        widths = {word.bits for word in self._found.words}
        if "radix" not in self._keys and (None in widths or len(widths) > 1):
            raise InputError("it needs a radix, since no one type gives the width of its words")
        if self._radix > self._word_bits:
            raise Misshapen(
                f"its words have {self._word_bits} bits, and the radix is {self._radix}"
            )

    def _expect_words(self, wanted: list[int], meanings: list[str]) -> None:
        for k, (stored, value) in enumerate(zip(self.array.values, wanted, strict=True)):
            if stored != value:
                should = shorten(str(ZZ(value)))
                self.array.wrong(k, f"it is {stored}, and should be {should}, {meanings[k]}")

    # The meanings.

    def _integer(self) -> None:
        wanted, meanings = [], []
        for text in self._texts("integer"):
            values = expressions.integers(text, self._names)
            wanted += values
            meanings += [f"by {quote(text)}"] * len(values)
        words = len(self._found.words)
        limbs = self._positive("limbs", self._keys.get("limbs", max(words // len(wanted), 1)))
        if self._found.is_gmp and len(wanted) > 1:
            raise Misshapen(f"it is one integer, and should be {len(wanted)}")
        if limbs == 1:
            self.array.declare("unsigned", len(wanted))
            self._expect_words(wanted, meanings)
            return
        self._require_wide_words()
        self._lay_out(limbs)
        self.array.declare("integer", len(wanted))
        self.array.expect(wanted, self._shown("integer"))

    def _shown(self, key: str) -> str:
        texts = self._texts(key)
        listed = quote(", ".join(texts))
        return listed if len(texts) == 1 else f"its entry of the list {listed}"

    def _element(self) -> None:
        self._lay_out_elements()
        wanted = list(map(self._element_of, self._texts("element")))
        self._require_wide_words()
        has_i = self._field.p % 4 == 3
        is_real = not has_i or all(self._field.parts(z)[1] == 0 for z in wanted)
        is_long = len(self._found.words) == 2 * len(wanted) * self.array.layout.limbs
        self.array.declare("fp2" if has_i and (is_long or not is_real) else "fp", len(wanted))
        meaning, R = self._shown("element"), self.array.layout.R
        if not self._keys.get("montgomery") and self.array.values == [R * z for z in wanted]:
            meaning += ", but that in Montgomery form; if that is meant, set montgomery = true"
        self.array.expect(wanted, meaning)

    def _require_i(self) -> None:
        if self._field.p % 4 != 3:
            raise InputError(f"{self._binding.meaning} needs a prime that is 3 mod 4")

    def _basis(self) -> None:
        self._require_i()
        self._lay_out_elements()
        field, rule = self._field, self._keys.get("rule")
        order = self._positive("basis", self._keys["basis"], field.p + 1)
        ells = [ell for ell in field.exponents if order % ell == 0]
        if order == 1 or ZZ.prod(field.order(ell) for ell in ells) % order:
            raise InputError("basis must be a divisor of p + 1, made of primes below 2^20")
        if "curve" not in self._keys and not rule:
            raise InputError("a basis needs curve, the A of y^2 = x^3 + A*x^2 + x")
        A = self._element_of(str(self._keys.get("curve", 0)))
        if A**2 == 4:
            raise InputError("the curve is singular")
        above = self._keys.get("above_origin")
        if above is not None and (above not in ("P", "Q") or order % 2 or rule):
            raise InputError("above_origin must be P or Q, for a basis of even order and no rule")
        if rule not in (None, "sqisign"):
            raise unknown("rule", rule, ["sqisign"])
        if rule and (A != 0 or order != field.order(2)):
            raise InputError("SQIsign's rule is for the curve 0, and the whole power of 2 in p + 1")
        self._require_wide_words()
        is_pair = len(self._found.words) == 4 * self.array.layout.limbs
        if is_pair and not rule:
            raise InputError("two abscissas need a rule, since a wrong one is often valid too")
        self.array.declare("fp2", 2 if is_pair else 3)
        if rule:
            P, Q = sqisign_basis(field)
            wanted = [P.x(), Q.x()] if is_pair else [P.x(), Q.x(), (P - Q).x()]
            self.array.expect(wanted, "the abscissa that SQIsign's rule gives")
        else:
            self._any_basis(EllipticCurve(field.sage, [0, A, 0, 1, 0]), ZZ(order), ells, above)

    def _any_basis(self, curve: Any, order: Any, ells: list[int], above: str | None) -> None:
        """Judge `x(P), x(Q), x(P - Q)` for a basis of this order, whose primes are ``ells``."""
        array, points = self.array, []
        for k, x in enumerate(array.values):
            y = self._field.square_root(((x + curve.a2()) * x + 1) * x)
            point = curve(0) if y is None else curve(x, y)
            if order * point or not all(order // ell * point for ell in ells):
                shown = quote(str(self._keys["basis"]))
                array.wrong(k, f"it is not the abscissa of a point of order {shown}")
            points.append(point)
        if not array.is_sound:
            return
        P, Q, difference = points
        pairing = P.weil_pairing(Q, order)
        if any(pairing ** (order // ell) == 1 for ell in ells):
            array.wrong(0, "the two points are dependent", array.at(0), array.at(1))
        elif difference not in (P - Q, Q - P, P + Q, -P - Q):
            message = "the third point is not the difference of the others"
            array.wrong(2, message, *map(array.at, range(3)))
        elif above and (order // 2 * points["PQ".index(above)]).x() != 0:
            array.wrong("PQ".index(above), "the point does not lie above (0, 0)")

    def _strategy(self) -> None:
        leaves = self._positive("strategy", self._keys["strategy"])
        weights = self._keys.get("weights", SIKE_WEIGHTS)
        if len(weights) != 2:
            raise InputError("weights must be two numbers: for a step down, and for a step across")
        weights = Weights(*(self._positive("a weight", weight, 10**9) for weight in weights))
        depth, places = leaves, []
        if name := depth_constant(self._binding):
            found = self._find(name)
            if len(found.words) != 1:
                raise InputError(f"the depth {name} is not one number")
            depth, places = found.words[0].value, [self._found.place, found.place]
        elif "depth" in self._keys:
            depth = self._positive("depth", self._keys["depth"])
        self.array.declare("unsigned", leaves - 1)
        judge_strategy(self.array, weights)
        if self.array.is_sound and (kept := walk_strategy(self.array)) > depth:
            message = f"the strategy keeps {kept} points, and there is room for {depth}"
            self.array.remark("wrong", message, *places)

    def _suitable_k(self, text: str, square: bool) -> Iterator[int]:
        """Yield the `k` for which an expression is a nonzero square, or is no square."""
        k = last = 0
        while (k := k + 1) <= last + _SEARCH_PATIENCE:
            try:
                value = expressions.element(text, {**self._names, "k": k}, self._field)
            except ZeroDivisionError:
                continue
            real, imaginary = self._field.parts(value)
            # An element is a square exactly if its norm is one.
            if ZZ(real**2 + imaginary**2).kronecker(self._field.p) == (1 if square else -1):
                last = k
                yield k

    def _search(self) -> None:
        self._require_i()
        if "square" not in self._keys:
            raise InputError("a search needs square = true or square = false")
        text, square, count = self._keys["search"], self._keys["square"], len(self._found.words)
        kind = "a square" if square else "a non-square"
        wanted = list(islice(self._suitable_k(text, square), count))
        if len(wanted) < count:
            raise Unjudged(f"only {len(wanted)} values of k were found that give {kind}")
        self.array.declare("unsigned", count)
        self._expect_words(wanted, [f"the next k that makes {quote(text)} {kind}"] * count)
