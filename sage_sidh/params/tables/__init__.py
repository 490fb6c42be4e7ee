"""
The tables of a parameter set, as values. **A new table is added here.**

A *table* is one named array of constants, such as the Miller lines of a basis. ``table`` says what
a table holds. Each has one definition, in the module of its section:

- ``of_field``: the prime, and the constants of Montgomery's multiplication;
- ``of_bases``: orders, torsion bases and strategies;
- ``of_pairings``: the pairing of a basis, and its Miller lines;
- ``of_logarithms``: the powers of that pairing;
- ``of_elligator``: what finds a basis on another curve.

``definitions`` puts the sections in the order of a file. ``layout`` turns an entry into limbs, and
``windows`` chooses the sizes of the logarithm tables that fit a memory budget.
"""
