"""
The steps that compress a public key: two points become three scalars in a basis that both parties
can find.

``public_bases`` finds that basis from the curve alone. The scalars are the ``logarithms`` of
pairings, which ``pairings`` computes on the public curve and ``pullback`` on the starting curve,
from tables. ``scalars`` normalises them, and turns them into a kernel again.
"""
