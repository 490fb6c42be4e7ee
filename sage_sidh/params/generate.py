"""
From a prime and options to the files of a target.

:func:`prepare` checks the options and returns the target's writer, without computing any table.
:func:`run` has it write. :func:`generate` does both, and is what users call.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pkgutil import resolve_name
from typing import SupportsIndex

from sage_sidh._support.arguments import (
    as_flag,
    as_integer,
    as_text,
    as_texts,
    optional,
    require_function,
)
from sage_sidh._support.errors import InputError, quote, unknown
from sage_sidh._support.progress import Progress, silent
from sage_sidh.params.output import Output
from sage_sidh.params.parameters import Parameters
from sage_sidh.params.tables.groups import ALL_GROUPS, FIELD_GROUPS
from sage_sidh.params.tables.layout import Layout
from sage_sidh.params.tables.of_logarithms import DEFAULT_LOG_FORMS, LOG_FORMS
from sage_sidh.params.tables.windows import WindowChoice, fastest_within, trade_offs
from sage_sidh.params.targets.registry import DEFAULT_TARGET, LANGUAGES, TARGETS, Language, Target
from sage_sidh.params.targets.writer import Writer, default_name


def _selection(given: object, argument: str, noun: str, known: Sequence[str]) -> tuple[str, ...]:
    """Return the ``known`` names that are in a list, or in a string with commas, in their order."""
    text = ",".join(as_texts(given, argument))
    names = [name.strip().lower() for name in text.split(",")]
    for name in names:
        if name not in known:
            raise unknown(noun, name, known)
    return tuple(name for name in known if name in names)


def _target(name: str) -> Target:
    name = as_text(name, "target").strip().lower()
    for target in TARGETS:
        if target.name == name:
            return target
    raise unknown("target", name, [target.name for target in TARGETS])


def _languages(target: Target, formats: Iterable[str] | None) -> tuple[Language, ...]:
    if formats is None:
        names = target.languages or [language.name for language in LANGUAGES if language.by_default]
    else:
        names = _selection(formats, "formats", "format", [language.name for language in LANGUAGES])
    if target.languages and not set(names) <= set(target.languages):
        raise InputError(f"the {target.name} target writes only {', '.join(target.languages)}")
    return tuple(language for language in LANGUAGES if language.name in names)


def _identifier(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,39}", as_text(name, "name")):
        raise InputError(
            f"the name {quote(name)} is no identifier: start with a letter, and use at most 40 "
            "letters, digits and underscores"
        )
    return name


def _window_choices(writer: Writer) -> dict[int, list[WindowChoice]]:
    return trade_offs(writer.parameters, writer.layout, writer.stored_log_tables)


def _within_budget(writer: Writer, budget: int) -> Writer:
    """Return a writer with the fastest windows that fit. Those that were given stay."""
    parameters, choices = writer.parameters, _window_choices(writer)
    for ell, width in parameters.windows.items():
        choices[ell] = [choice for choice in choices[ell] if choice.width == width]
    windows = fastest_within(choices, budget)
    return replace(writer, parameters=parameters.with_windows(windows))


def _groups(parameters: Parameters, target: Target, only: Iterable[str] | None) -> tuple[str, ...]:
    """Return the groups of tables that were asked for, as far as the prime has them."""
    prime = parameters.prime
    if only is None:
        groups = prime.scheme.only or ALL_GROUPS
    elif not target.any_layout:
        raise InputError(f"the {target.name} target fixes its tables, so it takes no groups")
    else:
        groups = _selection(only, "only", "group of tables", ("all", *ALL_GROUPS))
    if "all" in groups or not target.any_layout:
        groups = ALL_GROUPS
    if not prime.why_no_curves:
        return groups
    if set(groups).isdisjoint(FIELD_GROUPS):
        raise InputError(f"this prime has only the groups field and chains: {prime.why_no_curves}")
    return tuple(group for group in groups if group in FIELD_GROUPS)


def prepare(
    parameters: Parameters,
    target_name: str,
    *,
    formats: Iterable[str] | None,
    name: str | None,
    word: int,
    radix: int | str | None,
    montgomery: bool,
    logs: Iterable[str] | None,
    budget: int | None,
    only: Iterable[str] | None = None,
) -> Writer:
    """Return the writer for the options of :func:`generate`, or refuse them."""
    target, p = _target(target_name), parameters.prime.value
    if not isinstance(radix, str):
        radix = optional(as_integer, radix, "radix")
    layout = Layout.choose(p, as_integer(word, "word"), radix, as_flag(montgomery, "montgomery"))
    log_forms: tuple[str, ...] = DEFAULT_LOG_FORMS
    if logs is not None:
        log_forms = _selection(logs, "logs", "form of table", LOG_FORMS)
    if not target.any_layout and (layout != Layout.choose(p) or logs is not None):
        raise InputError(
            f"the {target.name} target has 64-bit Montgomery limbs, and fixes its table forms"
        )
    writer_class: type[Writer] = resolve_name(target.writer)
    writer = writer_class(
        target=target,
        parameters=parameters,
        name=default_name(parameters.prime) if name is None else _identifier(name),
        layout=layout,
        languages=_languages(target, formats),
        log_forms=log_forms,
        groups=_groups(parameters, target, only),
    )
    if budget is not None:
        writer = _within_budget(writer, as_integer(budget, "budget"))
    # What a user chose is never given up: a size that does not fit is then refused.
    if only is None and logs is None and not writer.parameters.windows:
        writer = writer.fitted()
    writer.require_support()
    return writer


def run(writer: Writer, *, plot: bool, progress: Progress) -> Output:
    """Return the files of a writer, and the picture if ``plot`` asks for it."""
    output = writer.write(progress)
    if plot:
        from sage_sidh.params.plots import plot_parameters  # Loading matplotlib is slow.

        choices = _window_choices(writer)
        output.files[writer.plot_name] = plot_parameters(writer.parameters, choices, writer.command)
    return output


def generate(
    prime: Parameters | str | SupportsIndex,
    target: str = DEFAULT_TARGET,
    *,
    only: Iterable[str] | None = None,
    formats: Iterable[str] | None = None,
    name: str | None = None,
    word: int = 64,
    radix: int | str | None = None,
    montgomery: bool = True,
    logs: Iterable[str] | None = None,
    budget: int | None = None,
    plot: bool = False,
    progress: Progress = silent,
) -> Output:
    r"""
    Return the constants and tables of a prime as source files.

    INPUT:

    - ``prime`` -- a :class:`Parameters`, or what it accepts as a prime. Any other odd prime gets
      the constants of its field.
    - ``target`` -- ``"generic"``, or ``"pqcrypto-sidh"`` for Microsoft's library
    - ``only`` -- the groups of tables to write, such as ``["field", "bases"]`` (default: all, or
      those that the named scheme uses)
    - ``formats`` -- any of ``"c"``, ``"rust"`` and ``"json"`` (default: all that the target has)
    - ``name`` -- the prefix of files and symbols (default: ``p`` and the bit length)
    - ``word``, ``radix``, ``montgomery`` -- the layout: bits of a word; bits used of each, or
      ``"auto"``; and whether elements are in Montgomery form
    - ``logs`` -- any of ``"signed"``, ``"torus"`` and ``"unsigned"`` (default: the first two)
    - ``budget`` -- bytes for all logarithm tables together. The windows that were not given
      become the fastest ones that fit.
    - ``plot`` -- whether to add an SVG of the strategies and of the time-memory trade-off

    ALGORITHM:

    The tables are those of [NR2019]_, §5 and §6.2, and [PDJ2020]_, §3 and §4.

    EXAMPLES::

        sage: from sage_sidh import Parameters, generate
        sage: output = generate(Parameters("p434", windows={3: 2}), formats=["rust"], word=32)
        sage: print(output.files["p434.rs"].splitlines()[0])
        // sage-sidh params p434 --word 32 --window 3=2
        sage: generate("4*3^2*5-1").notes
        ['no pairing, logarithm or Elligator tables for 2: the 2-power torsion is smaller than 2^3']
    """
    plot = as_flag(plot, "plot")
    require_function(progress, "progress")
    writer = prepare(
        prime if isinstance(prime, Parameters) else Parameters(prime, need_curves=False),
        target,
        formats=formats,
        name=name,
        word=word,
        radix=radix,
        montgomery=montgomery,
        logs=logs,
        budget=budget,
        only=only,
    )
    return run(writer, plot=plot, progress=progress)
