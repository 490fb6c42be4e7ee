"""
The groups of tables, among which ``--only`` chooses.

A table may be in several groups, so that each group is complete by itself: the Miller lines, for
example, come with the basis that they belong to. The command line's help is made from this list, so
this module imports no mathematics.
"""

#: Each group with what it holds, in the order of a file.
GROUPS = {
    "field": "the prime and the constants of Montgomery multiplication",
    "chains": "addition chains for inverses and square roots",
    "factors": "the odd primes in p + 1 and the width of Hasse's interval, as CSIDH uses them",
    "e0": "SQIsign's 2-power basis on y^2 = x^3 + x, with its order and cofactor",
    "plain": "the bases that uncompressed keys are made with, with their orders and cofactors",
    "bases": "the order, the cofactor and all bases of each torsion",
    "strategies": "the best order of work in each chain of isogenies",
    "pairings": "the Miller lines of each basis",
    "logarithms": "the powers of each pairing, for discrete logarithms",
    "elligator": "what finds a torsion basis on another curve",
}

ALL_GROUPS = tuple(GROUPS)
#: The groups that need no elliptic curve, and so exist for every odd prime.
FIELD_GROUPS = ("field", "chains")
