"""
The targets and the languages. Each is one entry here, and the command line's help is made from
these entries. So this module imports no mathematics, and a target only names its writer.

EXAMPLES::

    sage: from sage_sidh import generate
    sage: from sage_sidh.params.targets.registry import LANGUAGES
    sage: generate(431, formats=[language.name for language in LANGUAGES])
    p9.h, p9.rs, p9.json
"""

from typing import NamedTuple


class Language(NamedTuple):
    """A language of the generic target. Its text is ``templates/generic.SUFFIX.jinja``."""

    #: What ``--format`` calls it.
    name: str
    #: The ending of a file's name, without the dot.
    suffix: str
    #: The two characters that open and close a list.
    brackets: str
    #: Whether a limb is a string, as in a language whose numbers have fewer than 64 bits.
    quotes_limbs: bool = False
    #: Whether its comments are Markdown, in which a formula stands between backticks.
    has_markdown: bool = False
    #: Whether it is written when ``--format`` is not given. ``check`` must read such a language.
    by_default: bool = False


class Target(NamedTuple):
    """A set of files for one kind of consumer."""

    #: What ``--target`` calls it.
    name: str
    #: A few words for the command line's help.
    summary: str
    #: Its subclass of :class:`~sage_sidh.params.targets.writer.Writer`, as ``module:Class``.
    writer: str
    #: The names of the languages that it writes, or ``None`` for all.
    languages: tuple[str, ...] | None = None
    #: Whether it obeys ``--word``, ``--radix``, ``--form``, ``--logs`` and ``--only``. If not,
    #: they are refused, and its limbs have 64 bits and are in Montgomery form.
    any_layout: bool = False


LANGUAGES = [
    Language(name="c", suffix="h", brackets="{}", by_default=True),
    Language(name="rust", suffix="rs", brackets="[]", has_markdown=True, by_default=True),
    Language(name="json", suffix="json", brackets="[]", quotes_limbs=True, by_default=True),
]

TARGETS = [
    Target(
        name="generic",
        summary="one self-describing file in each format",
        writer="sage_sidh.params.targets.generic:GenericWriter",
        any_layout=True,
    ),
    Target(
        name="pqcrypto-sidh",
        summary="the files of Microsoft's library",
        writer="sage_sidh.params.targets.pqcrypto:PQCryptoWriter",
        languages=("c",),
    ),
]

DEFAULT_TARGET = "generic"
