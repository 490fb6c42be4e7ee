"""Every specification can be read."""

import pytest
from latex2mathml.converter import convert

from sage_sidh.verify.specs import FAMILIES, explain, specification

NAMES = [f"{name}:{f.numbers[1]}" if f.numbers else name for name, f in FAMILIES.items()]


@pytest.mark.parametrize("name", [*NAMES, "free:u,v"])
def test_every_symbol_is_explained(name):
    explanation, spec = explain(name), specification(name)
    assert list(explanation.given) == list(spec.given)
    assert list(explanation.results) == list(spec.results)
    for text in (explanation.statement, *explanation.given.values(), *explanation.results.values()):
        assert text and text.count("$") % 2 == 0 and "`" not in text
        assert all("<math" in convert(formula) for formula in text.split("$")[1::2])
