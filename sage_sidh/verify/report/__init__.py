"""
How verdicts are shown.

``counts`` and ``details`` are what a result holds beside its verdict. ``facts`` puts it all into
labelled lines of text, for the terminal and for the ``page``.
"""
