r"""
Exporting names from a package without importing their modules until they are used.

Python asks a module's ``__getattr__`` for any name that the module lacks. A type checker that saw
this function would accept every name, so a package hides it in the ``else`` of ``if
TYPE_CHECKING``, and shows the checker ordinary imports instead.

EXAMPLES::

    sage: from sage_sidh._support.lazy import lazy_exports
    sage: find, names = lazy_exports("sage_sidh", {"quote": "_support.errors"})
    sage: find("quote").__module__, "quote" in names()
    ('sage_sidh._support.errors', True)
"""

from collections.abc import Callable, Mapping
from importlib import import_module


def lazy_exports(
    package: str, homes: Mapping[str, str]
) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """Return a package's ``__getattr__`` and ``__dir__``, given the module of each name."""

    def find(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"{package}.{homes[name]}"), name)

    def names() -> list[str]:
        return sorted({*vars(import_module(package)), *homes})

    return find, names
