"""
Writing tables as files. **A new target or language is added here.**

A *target* chooses the names and the files, and leaves the values alone. ``generic`` writes one
self-describing file in each language. ``pqcrypto`` and ``pqcrypto_macros`` write files that fit
into Microsoft's PQCrypto-SIDH. The text is in ``templates``.
"""
