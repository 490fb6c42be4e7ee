"""
A *family* is a specification that has not been built yet: a name in the list, or a user's file.

EXAMPLES::

    sage: from sage_sidh.verify.specs.family import from_text
    sage: text = '''
    ....: title = "1/z"
    ....: units = "z"
    ....: results.w = "1/z"
    ....: '''
    sage: family = from_text(text, "inverse.toml")
    sage: family.title, family.left_out
    ('1/z', None)
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

from sage_sidh._support.files import read_text
from sage_sidh.verify.specs.files.builder import build
from sage_sidh.verify.specs.files.document import GENERIC, MAX_BYTES, read_document
from sage_sidh.verify.specs.model import Specification, UserFile

#: Fills in the specification that is its first argument.
Build = Callable[..., None]


@dataclass(frozen=True, eq=False)
class Family:
    """
    How to build a specification, and a few words for it. If it has ``numbers``, it is named with
    one of them, as in ``xmul:5``, and ``build`` takes that number too.
    """

    build: Build
    title: str
    numbers: range | None = None
    #: How to build each case but the generic one, by its label.
    cases: Mapping[str, Build] = field(default_factory=dict)
    #: The inputs that are in no case. ``None`` says that the cases do not aim to cover the inputs.
    left_out: tuple[str, ...] | None = None
    #: What it asks for and why that is right. By default this is the docstring of ``build``.
    statement: str | None = None
    #: What a user should know on being refuted.
    hint: str = ""
    #: A word that may follow a colon in its name. ``build`` then takes that word too.
    variant: str = ""
    user_file: UserFile | None = None


def from_text(text: str, name: str) -> Family:
    """Return the family that a specification file with this text defines."""
    document = read_document(text, name)
    builds: dict[str, Build] = {
        label: partial(build, document=document, label=label, name=name)
        for label in document.situations
    }
    return Family(
        build=builds.pop(GENERIC),
        title=document.title or name,
        cases=builds,
        left_out=document.left_out,
        statement=document.about,
        hint=document.hint,
    )


def shipped() -> dict[str, Family]:
    """Return the families whose files come with the package, by their names."""
    paths = sorted((files(__package__) / "shipped").iterdir(), key=lambda path: path.name)
    return {
        path.name.removesuffix(".toml"): from_text(path.read_text(encoding="utf-8"), path.name)
        for path in paths
    }


def is_file(name: str) -> bool:
    """Return whether the name of a specification is the path of a file."""
    return name.lower().endswith(".toml")


@lru_cache(maxsize=64)
def _users(text: str, path: str) -> Family:
    """Return a user's family. It is kept, so that its specifications are too."""
    digest = sha256(text.encode()).hexdigest()
    family = from_text(text, path)
    # A fault in any case is reported at once, whether or not a formula reaches that case.
    for build_case in (family.build, *family.cases.values()):
        build_case(Specification())
    return replace(family, user_file=UserFile(Path(path).name, digest))


def from_file(path: str) -> Family:
    """Return the family in a user's file. It is read each time, since the user may edit it."""
    return _users(read_text(Path(path), MAX_BYTES), path)
