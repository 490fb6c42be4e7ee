"""
Judging stored tables and constants by what they mean.

A check that asked the generator for the right answer would agree with the generator's faults. So
this package takes one thing from the rest: the prime, as an integer. It works out every value,
name and shape for itself, with Sage's fields, curves and pairings. An import contract in
``pyproject.toml`` keeps it so. What looks like a copy of something in ``params`` is a second
opinion, and must not be merged with it.

A file goes through these steps:

1. ``arrays`` and ``initialisers`` read its text into arrays of words and constants.
2. ``own_files`` or ``pqcrypto_files`` finds its layout, and the *role* of each array: the name that
   our generic target gives such a table.
3. ``file_checker`` looks the role up in the ``registry``, and ``decoded`` turns the words into
   field elements. ``meanings`` and ``pqcrypto_tables`` fill the registry, with the mathematics of
   ``field``, ``torsion`` and ``logarithms``.
4. ``constants`` and ``pqcrypto_macros`` say what each constant means. ``pqcrypto_builds`` judges
   the macros in each of the library's builds.

Whatever is found on the way is one of the ``remarks``.
"""
