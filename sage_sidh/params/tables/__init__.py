"""
The tables of a parameter set, as values. **A new table is added here.**

A *table* is one named array of constants, such as the Miller lines of a basis. ``table`` says what
a table holds. Each has one definition, in the module of its section:

- ``of_field``: the prime, and the constants of Montgomery's multiplication;
- ``of_chains``: addition chains for inverses and square roots;
- ``of_factors``: the odd primes of `p + 1`, for CSIDH;
- ``of_bases``: orders, torsion bases and strategies;
- ``of_pairings``: the pairing of a basis, and its Miller lines;
- ``of_logarithms``: the powers of that pairing;
- ``of_elligator``: what finds a basis on another curve.

``definitions`` puts the sections in the order of a file, and ``groups`` names the parts that a user
can ask for. ``layout`` turns an entry into limbs, and ``windows`` chooses the sizes of the
logarithm tables that fit a memory budget.
"""
