"""Reading users' files within a size limit, and writing ours whole or not at all."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path

from sage_sidh.errors import InputError

MAX_FILE_BYTES = 256 * 2**20

#: How much of an existing file is read to decide whether we wrote it.
_HEAD_BYTES = 2**15


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """Return the text of a UTF-8 file, with any byte-order mark dropped and line ends unified."""
    try:
        if path.stat().st_size > limit:
            raise InputError(f"{path} is larger than the limit of {limit} bytes")
        with path.open(encoding="utf-8-sig") as stream:
            text = stream.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    if len(text) > limit:
        raise InputError(f"{path} is larger than the limit of {limit} bytes")
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8")
    return text


def guard(path: Path, is_ours: Callable[[str], bool], what: str) -> None:
    """Refuse to go on if ``path`` exists and ``is_ours`` does not recognise its beginning."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as stream:
            head = stream.read(_HEAD_BYTES)
    except FileNotFoundError:
        return
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    if head and not is_ours(head):
        raise InputError(f"{path} exists and is not {what}; use --force to overwrite it")


def write_files(contents: Mapping[Path, str | bytes]) -> None:
    """Write every file beside its target first, so that a failure leaves all the old ones."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts[path] = path.with_name(f".sage-sidh-{os.urandom(8).hex()}.tmp")
            with drafts[path].open("xb") as stream:
                stream.write(content.encode() if isinstance(content, str) else content)
                stream.flush()
                os.fsync(stream.fileno())
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        for draft in drafts.values():
            if os.path.lexists(draft):
                draft.unlink()
