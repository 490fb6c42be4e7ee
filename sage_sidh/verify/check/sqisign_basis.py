r"""
SQIsign's basis of the `2^f`-torsion on `E_0: y^2 = x^3 + x`, where `2^f` exactly divides `p + 1`.

Signatures depend on this very basis, so another valid one would not do. It is fixed by a rule:

1. For `k = 1, 2, \ldots` take the point with `x = 1 + ki`, if there is one. Of its two ordinates
   take the one whose pair (real part, imaginary part) comes first in dictionary order.
2. Skip the point unless `2^f` divides its order. Multiply it by the odd part of its own order.
3. `P` is the first such point, and `Q` is the next one that is independent of `P`.
4. `Q` must lie above `(0, 0)`, which means that `[2^{f-1}]Q = (0, 0)`. If `P` does instead,
   exchange the two. If neither does, replace `Q` by `P + Q`.

We follow these words with Sage's group law, and take none of the generator's short cuts.

EXAMPLES::

    sage: from sage_sidh.verify.check.base_field import BaseField
    sage: from sage_sidh.verify.check.sqisign_basis import sqisign_basis
    sage: P, Q = sqisign_basis(BaseField(33 * 2^8 - 1))
    sage: P.x(), Q.x()
    (7028*i + 5697, 7983*i + 1751)
    sage: P.weil_pairing(Q, 2^8).multiplicative_order(), 2^7 * Q
    (256, (0 : 0 : 1))
"""

from collections.abc import Iterator
from functools import lru_cache
from math import prod
from typing import Any

from sage.all import ZZ
from sage.groups.generic import order_from_multiple

from sage_sidh.verify.check.base_field import BaseField
from sage_sidh.verify.check.remarks import Unjudged


def _odd_order(field: BaseField, point: Any) -> int:
    """Return the order of a point of odd order. The large factors of `p + 1` count as one."""
    odd = (field.p + 1) // field.order(2)
    factors = [(ZZ(ell), e) for ell, e in field.exponents.items() if ell != 2]
    rest = odd // prod(ell**e for ell, e in factors)
    if rest > 1:
        factors.append((ZZ(rest), 1))
    return order_from_multiple(point, ZZ(odd), factorization=factors, check=False)


def _points_of_full_order(field: BaseField) -> Iterator[tuple[Any, Any]]:
    """Yield each point of steps 1 and 2, and the point of order 2 that it lies above."""
    half, odd = field.order(2) // 2, (field.p + 1) // field.order(2)
    for k in range(1, field.p):
        x = field.element(1, k)
        y = field.square_root(x**3 + x)
        if y is None:
            continue
        point = field.E0(x, min(y, -y, key=field.parts))
        low = half * point
        # An odd multiple of a point lies above the same point of order 2.
        if below := odd * low:
            yield _odd_order(field, 2 * low) * point, below


@lru_cache(maxsize=1)
def sqisign_basis(field: BaseField) -> tuple[Any, Any]:
    """Return `P` and `Q`. Raise ``Unjudged`` if the field is so small that the rule finds none."""
    points = _points_of_full_order(field)
    first: Any = next(points, (None, None))
    P, below_P = first
    for Q, below_Q in points:
        if below_P == below_Q:
            continue
        if below_Q.x() == 0:
            return P, Q
        if below_P.x() == 0:
            return Q, P
        return P, P + Q
    raise Unjudged("SQIsign's rule gives no basis for this prime")
