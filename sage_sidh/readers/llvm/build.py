"""What the front end of a language hands to the caller: a compiled program, and how to read it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

from sage_sidh.readers.library import Library
from sage_sidh.readers.llvm.debug_info import DebugInfo, Signature, SourceType
from sage_sidh.readers.llvm.interpreter import Machine
from sage_sidh.readers.llvm.module import Function, LinkedProgram, Module
from sage_sidh.readers.llvm.values import Byte

#: What is assumed of a file that stands alone, for which we invent the size of an element.
NO_LITERAL_SIZE = "no number in the code stands for the size of an element"


class Build(ABC):
    """One way of compiling the user's ``file``."""

    file: Path
    library: Library
    program: LinkedProgram
    #: Whether a caller may pass the same memory twice, as in C.
    arguments_may_overlap = False
    #: Whether an assertion about field elements is to be proved, or only passed over.
    proves_assertions = True
    #: Whether elements have the library's own limbs, and not ones that a prelude has invented.
    has_real_limbs = False

    @abstractmethod
    def function(self, name: str) -> Function:
        """Return the function that the user names."""

    @abstractmethod
    def library_name(self, symbol: str, module: Module) -> str | None:
        """Return the name in the library file of a function or a constant, if it has one."""

    @abstractmethod
    def assumptions(self) -> list[str]:
        """Return in words what the build is."""

    @abstractmethod
    def shown(self, path: str) -> str | None:
        """Return how a file is named to the user, or ``None`` for one of the compiler's own."""

    @abstractmethod
    def check_run(self, machine: Machine) -> None:
        """Refuse a finished run whose result the language does not guarantee."""

    def variants(self) -> Iterator[tuple[str, "Build"]]:
        """Yield the other builds that must give the same result, and what each differs in."""
        return iter(())

    def signature(self, function: Function) -> Signature:
        """Return the names and types of a function's parameters."""
        return self.debug_info(function.module).signature(function)

    def spelled(self, signature: Signature) -> str:
        """Return a signature as the language writes it."""
        return str(signature)

    def own_constant(self, symbol: str) -> list[Byte] | None:
        """Return the bytes of a global variable that the front end has added."""
        return None

    @cached_property
    def inlined_constants(self) -> Mapping[tuple[Byte, ...], tuple[str, str]]:
        """The name and a symbol of each constant that the compiler writes out, by its bytes."""
        return {}

    @cached_property
    def element_names(self) -> Mapping[str, str]:
        """Whether each type that is a field element is an ``fp`` or an ``fp2``."""
        return {name: kind for name, kind in self.library.types.items() if kind in ("fp", "fp2")}

    @cached_property
    def element_types(self) -> list[SourceType]:
        """The types of the given files that are field elements."""
        modules = self.program.modules
        return [kind for module in modules for kind in self.debug_info(module).element_types()]

    @cached_property
    def _debug(self) -> dict[Module, DebugInfo]:
        return {}

    def debug_info(self, module: Module) -> DebugInfo:
        """Return a module's debug information, with the library's elements marked."""
        if module not in self._debug:
            self._debug[module] = DebugInfo(module, self.element_names)
        return self._debug[module]
