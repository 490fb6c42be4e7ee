"""
Specifications that are written as TOML files, by a user or by us. Such a file is data: nothing in
it is run.

``document`` reads a file and checks its shape. ``expressions`` gives a value to each expression in
it, with the fixed table of functions in ``blocks``. ``builder`` puts those values into a
:class:`~sage_sidh.verify.specs.model.Specification`, once for each case.
"""
