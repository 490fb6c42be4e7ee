"""
From a user's code to a listing that the prover can judge. There is one package for each kind:

- ``text``, for formulas as they are pasted from papers and computer algebra systems;
- ``python``, for Python and Sage functions;
- ``llvm``, for functions in C and Rust. ``library`` reads the file that says what their field
  primitives do, and ``libraries`` holds the built-in ones.

Each returns the ``UserFormula`` of ``user_formula``: the listing, the registers that the user's
names stand for, and what the reading assumed. A reader refuses whatever it does not understand.
"""
