r"""
Fast arithmetic on gmpy2 integers, by the compiled formulas. Tables and protocols both run on it.

``field`` is `\mathbb{F}_{p^2}`, with an element as a pair of integers. ``kummer`` multiplies points
that are known only by their abscissa, ``weierstrass`` adds affine points, and ``lifting`` goes from
the one kind of point to the other. ``x_maps`` composes and differentiates maps of abscissas.
``strategies`` plans chains of isogenies and logarithms, and ``addition_chains`` plans powers.
``sage_objects`` converts to and from Sage's elements and points, and is the only module here that
loads Sage.
"""
