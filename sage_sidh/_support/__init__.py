"""
What any program needs, and nothing about curves. No module here loads Sage.

- Users' input: ``tokens`` and ``expression`` read arithmetic, ``assignments`` reads lists of
  ``NAME=EXPR``, ``arguments`` checks the types of arguments, and ``errors`` says what was refused.
- Files: ``files`` reads them within a limit and writes them whole or not at all. ``rendering``
  fills in templates, ``generated`` recognises what we wrote earlier, and ``certificate_folder``
  keeps a folder of certificates and its index.
- Running: ``workers`` spreads work over forked ``processes`` or a ``cluster``, ``progress`` reports
  on it, and ``lazy`` lets a package export a name without importing it.
"""
