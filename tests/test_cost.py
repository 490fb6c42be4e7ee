"""A cost counts whole operations."""

import pytest
from sage.all import QQ, RR, ZZ

from sage_sidh import InputError
from sage_sidh.program.cost import parse_cost


def test_a_cost_is_multiplied_only_by_an_integer():
    cost = parse_cost("4M+2S")
    assert cost * ZZ(3) == 3 * cost == parse_cost("12M+6S")
    for factor in (1.5, RR(1.5), QQ(3) / 2):
        with pytest.raises(InputError, match="factor of a cost must be an integer"):
            cost * factor
