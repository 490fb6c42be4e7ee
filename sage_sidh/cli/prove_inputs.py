"""The files that ``sage-sidh prove`` reads, which none of its outputs may replace."""

import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path

from sage_sidh._support.files import read_text

#: Only a compiler knows which files a source includes, so any file with such a name may be read.
_INCLUDED_SUFFIXES = (".c", ".h", ".inc", ".rs")


def _names(value: object) -> Iterator[str | Path]:
    """Yield each string and path in nested lists and tables."""
    if isinstance(value, str | Path):
        yield value
    elif isinstance(value, Mapping):
        yield from _names(list(value.values()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _names(item)


def possible_inputs(
    file: Path, options: Mapping[str, object], root: Path | None, html: Path | None
) -> list[Path]:
    """
    Return the paths that proving ``file`` may read. Any value of an option, or of a manifest that
    has been checked, counts as a path, so that a new option or key cannot be forgotten here.
    """
    inputs = [file, *map(Path, _names(options))]
    if file.suffix.lower() == ".toml":
        for name in _names(tomllib.loads(read_text(file))):
            inputs += [file.parent / name, (root or file.parent) / name]
    if html and html.suffix.lower() in _INCLUDED_SUFFIXES:
        inputs.append(html)
    return inputs
