"""
Reading C and Rust by compiling them, and following the compiler's IR.

We do not say ourselves what a language means. The compiler translates the source to LLVM's
intermediate representation (IR), with no optimisation, and we interpret that. Integers and
addresses are computed outright. A call of one of the library's field primitives is not followed,
but recorded, and those records are the listing that the prover judges. The source is never run.

Compiling
    ``compiler`` runs one within limits. ``flags`` gathers what a build is given. For C, ``clang``
    has the command, ``prelude`` the declarations for a file that stands alone, ``c_order`` the
    check on the order of evaluation, and ``c_build`` puts them together as a ``Build``.
    For Rust, ``rustc`` has the commands, ``rust_prelude`` the declarations, ``rust_instances``
    chooses what is compiled, ``rust_doubts`` refuses what the real build may read otherwise, and
    ``rust_build`` is the ``Build``.
    ``definitions`` skims a source for its functions, so that a manifest can count them.

Parsing
    ``syntax`` reads types and constants, ``instructions`` one line, ``module`` a file, and
    ``debug_info`` the names, types and lines of the source.

Running
    ``interpreter`` is the machine and ``steps`` its instructions, over ``values``, ``memory``,
    ``integers`` and ``intrinsics``. It knows nothing of fields.

Recording
    ``cells`` keeps track of the field elements in memory, ``primitives`` stands in for the
    library, ``arguments`` sets up a call, and ``caller`` returns the ``UserFormula``.
    ``predicates`` answers the tests of elements, and ``paths`` runs again for each answer.
    ``usage`` lists what that relies on, and ``on_limbs`` runs the primitives' real bodies,
    sped up by ``promotion``. ``excerpt`` makes a function of some lines of another.

Whole algorithms
    ``secret_integers`` and ``secret_machine`` run code whose scalar is unknown. ``tracer`` stands
    in for the library, and puts the arithmetic in a ``graph``. ``traced_call`` sets up that call.
"""
