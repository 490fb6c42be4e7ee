r"""
What is computed for one prime power `\ell^e` that divides `p + 1`.

``prime_power`` holds it all, and computes each part when it is first asked for: the points of
``bases``, ``odd_bases`` and ``e0_basis``, their ``miller_lines``, and the ``logarithm_tables`` to
the base of their pairing. The ``elligator`` tables serve to find such points on other curves.
"""
