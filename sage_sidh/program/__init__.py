"""
A formula as data, so that the same code can be proved, counted and run.

``model`` defines the *straight-line program*: a list of ``operations``, each on earlier ones.
``recorder`` builds one by doing arithmetic on placeholders, and ``trace`` does that to a function
of :mod:`sage_sidh.formulas`. ``listing`` is the form in which people write programs, with registers
that can be overwritten; running a listing on placeholders gives a program.

Given a program, ``cost`` counts its operations and ``compiler`` turns it into fast code on gmpy2
integers. ``mutations`` changes a listing by one token, and ``sample_fields`` gives finite fields to
try either in.
"""
