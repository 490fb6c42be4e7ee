"""
Judging a user's own code.

``prove`` has a reader turn the code into a listing, and binds its registers to a specification,
which makes a ``bound_formula``. ``judge`` gives the verdict, from ``coverage``, which goes through
the cases of the specification, and ``branches``, which goes down the paths of the code. With it,
 ``clobbers`` says which
inputs must survive, ``determination`` which results the outputs pin down, ``aliasing`` which
arguments may share memory, and ``diagnosis`` why a formula is wrong.

``manifest`` does this for a list of functions, and ``pins`` holds them to their recorded caveats.
``omissions`` finds the functions that it leaves out.
"""
