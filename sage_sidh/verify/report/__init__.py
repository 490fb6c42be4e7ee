"""
How verdicts are shown. Nothing here decides anything, or knows the class ``Result``.

For every form of output:

- ``counts``, ``cases`` and ``details`` are what a result holds beside its verdict.
- ``facts`` puts all that into labelled lines of text.
- ``outline`` groups the results: central results, differences from the papers, then each paper.

For the page alone:

- ``entry`` is what the page is told about one result, and ``page`` fills in the template.
- ``assignments`` turns a checked program into a few lines, ``terms`` writes those in LaTeX, and
  ``mathml`` typesets that.
"""
