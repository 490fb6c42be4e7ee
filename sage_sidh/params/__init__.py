"""
From a prime to files of constants. The packages follow the order of that work:

- ``search`` finds primes of a given shape, and returns them as the classes of ``found``;
- ``primes`` reads a prime and proves that it is one;
- ``torsion`` computes the mathematics: bases, Miller lines, logarithm and Elligator tables;
- ``tables`` lists the tables that these make, and lays out their entries as limbs;
- ``targets`` writes the tables as the files of one language or library.

``parameters`` is a prime with all the choices that determine its tables. ``generate`` runs the
steps for one prime and returns an ``output``, the files in memory. ``key_sizes`` and ``plots``
serve both a search and a target.
"""
