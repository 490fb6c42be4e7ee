r"""
The proved formulas as C and Rust.

No formula is written here. Each function that we emit is the program of a binding in the audit's
catalogue, and the manifest beside it holds the emitted text to that binding's specification. So
nothing in this package has to be trusted: ``prove`` reads the result through the real compiler.

What to write
    ``selection`` finds each formula's binding and proves it. ``signatures`` names and groups its
    arguments, and ``comments`` says in words what it computes.

How to compute it
    ``lowering`` turns a program into operations that a field library has, under the
    ``source_names`` of its values.

The languages
    ``rust_source`` writes Rust over a trait. For C, ``c_library`` finds the primitives in a library
    file, ``lazy`` chooses among them by their ranges, ``c_variables`` orders the calls and gives
    each result a place, and ``c_source`` writes the text.

``manifest`` writes what proves the files again, and ``files`` puts it all together.
"""
