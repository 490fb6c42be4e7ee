"""The constants of a Rust file, from the strict parser that reads our own tables."""

from collections.abc import Hashable, Iterator
from functools import partial
from pathlib import Path

from sage_sidh._support.files import read_text
from sage_sidh.verify.check.bindings.words import MAX_BOUND_WORDS, Found, NoWords, Word, index_of
from sage_sidh.verify.check.remarks import Location
from sage_sidh.verify.check.rust_reader import read_rust
from sage_sidh.verify.check.stored import StoredArray


class RustConstants:
    """A name is that of an item, perhaps with indices."""

    def __init__(self, path: Path) -> None:
        self._path = path
        file = read_rust(path, read_text(path))
        self._items = {array.name: array for array in file.arrays}
        for name, (place, value, trouble) in file.constants.items():
            self._items[name] = StoredArray(name, place, [value], trouble=trouble)

    def find(self, name: str) -> Found:
        item_name, *indices = name.replace("]", "").split("[")
        item = self._items.get(item_name)
        if item is None:
            raise NoWords(
                "missing", Location(str(self._path), 1, name), "the file has no such item"
            )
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

    def defined(self) -> Iterator[tuple[str, set[Hashable]]]:
        for name, item in self._items.items():
            yield name, {(name, k) for k in range(len(item.words))}
