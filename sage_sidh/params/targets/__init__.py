"""
Writing tables as files. **A new target or language is added here,** in ``registry``.

A *target* chooses the names and the files, and leaves the values alone. Its code is a subclass of
the ``writer``. ``generic`` writes one self-describing file in each *language*. ``pqcrypto`` writes
files that fit into Microsoft's PQCrypto-SIDH, from ``pqcrypto_arrays`` and ``pqcrypto_macros``.
``array_text`` prints nested lists for all of them, and the rest of the text is in ``templates``.
"""
