"""Exporting names from a package without importing their modules until they are used."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any


def exporter(package: str, homes: Mapping[str, str], name: str) -> Any:
    """Return ``name`` from the module of ``package`` that ``homes`` gives for it."""
    if name not in homes:
        raise AttributeError(f"module {package!r} has no attribute {name!r}")
    return getattr(import_module(f"{package}.{homes[name]}"), name)
