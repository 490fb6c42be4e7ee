"""What a function can reach without being run: the functions and variables that it names."""

from contextlib import suppress

from sage_sidh.readers.llvm.intrinsics import intrinsic
from sage_sidh.readers.llvm.module import Function, Global, LinkedProgram
from sage_sidh.readers.llvm.values import Refusal


def reached_from(program: LinkedProgram, start: Function | Global) -> list[Function | Global]:
    """Return ``start``, all that it names, all that those name, and so on."""
    reached = [start]
    for user in reached:
        for symbol in user.symbols:
            with suppress(Refusal):  # If a run gets there, it is refused then.
                found = None if intrinsic(symbol) else program.definition(symbol, user.module)
                if found and found not in reached:
                    reached.append(found)
    return reached
