"""The constants of a Rust file, with their values as we read those of our own tables."""

from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

from sage_sidh._support.files import read_text
from sage_sidh.verify.check.bindings.rust_modules import Modules
from sage_sidh.verify.check.bindings.words import (
    MAX_BOUND_WORDS,
    Defined,
    Found,
    NoWords,
    Word,
    index_of,
)
from sage_sidh.verify.check.remarks import Location
from sage_sidh.verify.check.rust_reader import read_items, require_plain_line_ends
from sage_sidh.verify.check.stored import StoredArray, StoredConstant


class RustConstants:
    """A name is that of an item after those of its modules, perhaps with indices."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._items: dict[str, StoredArray] = {}
        modules = Modules(str(path), read_text(path))
        require_plain_line_ends(path)
        for prefix, items in modules.items.items():
            module = read_items(path, items)
            self._items |= {prefix + array.name: array for array in module.arrays}
            self._add(prefix, module.constants)
        self._add("", modules.unread)

    def _add(self, prefix: str, constants: Mapping[str, StoredConstant]) -> None:
        for name, (place, value, trouble, bits) in constants.items():
            self._items[prefix + name] = StoredArray(
                name, place, [value], bits=bits, trouble=trouble
            )

    def find(self, name: str) -> Found:
        item_name, *indices = name.replace("]", "").split("[")
        item = self._items.get(item_name)
        if item is None:
            others = [other for other in self._items if other.endswith(f"::{item_name}")]
            message = "no module of the file defines it"
            if others:
                message = f"it needs the path of its module, as in {others[0]}"
            raise NoWords("missing", Location(str(self._path), 1, name), message)
        place = Location(*item.place, name)
        if item.trouble or len(item.words) > MAX_BOUND_WORDS:
            trouble = item.trouble or f"it has more than the limit of {MAX_BOUND_WORDS} words"
            raise NoWords("unreadable", place, trouble)
        locate = item.locate or (lambda _: item.place)
        words = []
        for k, value in enumerate(item.words):
            index = index_of(k, item.dimensions)
            if list(map(str, index[: len(indices)])) == indices:
                identity = item_name, k
                words.append(Word(value, item.bits, item_name, index, identity, partial(locate, k)))
        if not words:
            raise NoWords("missing", place, "the item has no such entry")
        return Found(place, words)

    def defined(self) -> Iterator[Defined]:
        for name, item in self._items.items():
            yield Defined(str(self._path), name, {(name, k) for k in range(len(item.words))})

    def mentions(self, macro: str) -> bool:
        return False
