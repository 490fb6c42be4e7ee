"""
Deciding whether a formula meets a specification.

``obligation`` puts the two together as one program, and ``decision`` gives the verdict on it, as a
``finding``. For that, ``sampling`` tries the program at concrete points, ``symbolic`` proves the
identity, and ``side_conditions`` lists where the proof says nothing, all within ``limits``.

``goals`` says what must vanish. For one path of a function that branches, ``locus`` reasons about
the inputs that take it, and ``components`` finds some.

``evidence`` finds a small witness or counterexample. ``certificate`` writes a proof as a ``script``
that ``gp`` can run without this package.
"""
