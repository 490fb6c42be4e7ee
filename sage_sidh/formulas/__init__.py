r"""
The explicit formulas, each written once.

Every function here is branch-free and takes bare coordinates, so the same code runs on Sage's
field elements, is traced into a program for the prover, and is compiled to compute the tables.
``sage-sidh audit`` proves each one and counts its operations, and fails if one has no claim.

Curves are `y^2 = x^3 + ax^2 + x` with `a = A/C`. A pair ``X, Z`` is the abscissa `X/Z`.
"""
