"""From a prime and options to the files of a target."""

from collections.abc import Collection, Iterable
from typing import SupportsIndex

from sage_sidh._support.arguments import require_flags
from sage_sidh._support.errors import InputError, unknown
from sage_sidh._support.progress import Progress, silent
from sage_sidh.params.output import Output, checked_name
from sage_sidh.params.parameters import Parameters
from sage_sidh.params.primes.reading import Prime
from sage_sidh.params.tables.definitions import DEFAULT_LOG_FORMS, LOG_FORMS, log_tables
from sage_sidh.params.tables.layout import Layout
from sage_sidh.params.tables.table import Table
from sage_sidh.params.tables.windows import Choice, fastest_within, trade_offs
from sage_sidh.params.targets.generic import EXTENSIONS, generic_files
from sage_sidh.params.targets.pqcrypto import pqcrypto_file_names, pqcrypto_files, stored_log_tables
from sage_sidh.params.torsion.prime_power import Torsion

TARGETS = ("generic", "pqcrypto-sidh")


def _chosen(what: str, given: Iterable[str], known: Collection[str]) -> list[str]:
    names = [
        name.strip().lower() for name in (given.split(",") if isinstance(given, str) else given)
    ]
    for name in names or [""]:
        if name not in known:
            raise unknown(what, name, known)
    return [name for name in known if name in names]


def _window_choices(
    parameters: Parameters, target: str, layout: Layout, forms: Collection[str]
) -> dict[int, list[Choice]]:
    def stored(torsion: Torsion) -> Iterable[Table] | None:
        window = torsion.window
        if target == "generic":
            tables = list(log_tables(torsion, forms))
            return tables if len(tables) > 1 else None
        usable = window.has_torus_form if torsion.ell == 2 else window.rows > 1
        return stored_log_tables(torsion) if usable else None

    return trade_offs(parameters, layout, stored)


def file_names(
    prime: Prime, target: str, *, formats: Iterable[str] | None, name: str | None, plot: bool
) -> list[str]:
    """Return the names of the files that :func:`generate` would give, without computing them."""
    name = checked_name(name, prime)
    if _chosen("target", [target], TARGETS) == ["generic"]:
        languages = _chosen("format", EXTENSIONS if formats is None else formats, EXTENSIONS)
        names = [f"{name}.{EXTENSIONS[language]}" for language in languages]
    else:
        names = list(pqcrypto_file_names(name).values())
    return [*names, f"{name}.svg"] if plot else names


def generate(
    prime: Parameters | str | SupportsIndex,
    target: str = "generic",
    *,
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

    - ``prime`` -- a :class:`Parameters`, or what it accepts as a prime
    - ``target`` -- ``"generic"``, or ``"pqcrypto-sidh"`` for Microsoft's library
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
    require_flags(montgomery=montgomery, plot=plot)
    parameters = prime if isinstance(prime, Parameters) else Parameters(prime)
    (target,) = _chosen("target", [target], TARGETS)
    name = checked_name(name, parameters.prime)
    layout = Layout.choose(parameters.p, word, radix, montgomery)
    languages = _chosen("format", EXTENSIONS if formats is None else formats, EXTENSIONS)
    forms = _chosen("form of table", DEFAULT_LOG_FORMS if logs is None else logs, LOG_FORMS)
    if target != "generic" and (
        layout != Layout.choose(parameters.p) or logs or (formats and languages != ["c"])
    ):
        raise InputError(
            "the pqcrypto-sidh target is C with 64-bit Montgomery limbs, and fixes its table forms"
        )
    if budget is not None:
        choices = _window_choices(parameters, target, layout, forms)
        for ell, width in parameters.windows.items():
            choices[ell] = [choice for choice in choices[ell] if choice.width == width]
        options = {option: getattr(parameters, option) for option in parameters.defaults}
        parameters = Parameters(parameters.prime, fastest_within(choices, budget), **options)
    if target == "generic":
        output = generic_files(parameters, name, layout, languages, forms, progress)
    else:
        output = pqcrypto_files(parameters, name, progress)
    if plot:
        from sage_sidh.params.plots import plot_parameters

        choices = _window_choices(parameters, target, layout, forms)
        output.files[f"{name}.svg"] = plot_parameters(parameters, choices, output.command)
    return output
