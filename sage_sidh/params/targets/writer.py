"""What the code of a target is given, what it must provide, and what all targets share."""

import shlex
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from textwrap import wrap

from sage_sidh._support.errors import InputError
from sage_sidh._support.progress import Progress
from sage_sidh._support.rendering import render
from sage_sidh.params.output import Output
from sage_sidh.params.parameters import Parameters
from sage_sidh.params.primes.reading import Prime
from sage_sidh.params.tables.definitions import all_tables, log_tables
from sage_sidh.params.tables.groups import ALL_GROUPS, FIELD_GROUPS
from sage_sidh.params.tables.layout import Layout
from sage_sidh.params.tables.of_logarithms import DEFAULT_LOG_FORMS
from sage_sidh.params.tables.table import Table
from sage_sidh.params.targets.registry import DEFAULT_TARGET, Language, Target
from sage_sidh.params.torsion.prime_power import Torsion

#: Every generated file says this.
NO_CONDITIONS = "This file carries no conditions: use, change and share it as you like."


class UnsupportedParameters(InputError):
    """A prime or a window that a target's consumer cannot run."""


def default_name(prime: Prime) -> str:
    """Return the prefix of files and symbols, if none is given."""
    return f"p{prime.bits}"


@dataclass(frozen=True, kw_only=True)
class Writer(ABC):
    """
    One request for files, with every option checked, and the code that answers it.

    A subclass provides :meth:`file_names` and :meth:`write`. Creating a writer computes no table,
    so the command line can see that the files have room before the work begins.
    """

    target: Target
    parameters: Parameters
    #: The prefix of files and symbols.
    name: str
    layout: Layout
    languages: tuple[Language, ...]
    #: The forms of the logarithm tables.
    log_forms: tuple[str, ...]
    #: The groups of tables to write.
    groups: tuple[str, ...] = ALL_GROUPS
    #: What :meth:`fitted` left out, and why. The user is told, but the files do not say it.
    given_up: tuple[str, ...] = ()

    @abstractmethod
    def file_names(self) -> list[str]:
        """Return the names of the files that :meth:`write` gives."""

    @abstractmethod
    def write(self, progress: Progress) -> Output:
        """Return the files, by way of :meth:`render` and :meth:`output`."""

    def require_support(self) -> None:  # noqa: B027 (most targets suit every prime)
        """Raise :class:`UnsupportedParameters` if the consumer cannot run the parameters."""

    def fitted(self) -> "Writer":
        """Return a writer that leaves out what is too large, for a user who chose no sizes."""
        return self

    def stored_log_tables(self, torsion: Torsion) -> list[Table]:
        """Return what a budget counts for a torsion, or nothing if its window is of no use."""
        tables = log_tables(torsion, self.log_forms)
        has_powers = any(table.has_limbs for table in tables)
        return tables if has_powers else []

    def family(self) -> list[str]:
        """Return the names of all files that this target writes under this name, in any format."""
        return self.file_names()

    @property
    def plot_name(self) -> str:
        """The name of the picture that ``--plot`` adds."""
        return f"{self.name}.svg"

    def tables(self) -> dict[str, Table]:
        """Return all tables by their generic names. None is computed until it is read."""
        return all_tables(self.parameters, self.layout, self.log_forms, self.groups)

    @cached_property
    def command(self) -> str:
        """The command that writes these files again. It leaves out every default."""
        prime = self.parameters.prime
        words = ["sage-sidh", "params", prime.preset.name or prime.expression]
        if self.target.name != DEFAULT_TARGET:
            words += ["--target", self.target.name]
        if self.groups != ALL_GROUPS:
            words += ["--only", ",".join(self.groups)]
        words += self._layout_options()
        if self.log_forms != DEFAULT_LOG_FORMS:
            words += ["--logs", ",".join(self.log_forms)]
        for ell, width in self.parameters.changed_windows().items():
            words += ["--window", f"{ell}={width}"]
        for option, length in self.parameters.changed_lengths().items():
            words += [f"--{option.replace('_', '-')}", str(length)]
        if self.name != default_name(prime):
            words += ["--name", self.name]
        return shlex.join(words)

    def _layout_options(self) -> list[str]:
        layout, words = self.layout, []
        if layout.word != 64:
            words += ["--word", str(layout.word)]
        if layout.radix != layout.word:
            # The automatic layout can have one limb more than its radix needs.
            shortest = Layout.choose(layout.p, layout.word, layout.radix, layout.montgomery)
            words += ["--radix", str(layout.radix) if layout == shortest else "auto"]
        if not layout.montgomery:
            words += ["--form", "canonical"]
        return words

    def render(self, template: str, **context: object) -> str:
        """Return ``templates/TEMPLATE.jinja``, filled in. It is also given what a head needs."""
        prime = self.parameters.prime
        for_head = {
            "command": self.command,
            "prime": prime,
            "hexadecimal": wrap(hex(prime.value), 82),
            "name": self.name,
            "layout": self.layout,
            "has_curves": not set(self.groups) <= {*FIELD_GROUPS, "factors"},
            "notes": [],
            "no_conditions": NO_CONDITIONS,
        }
        return render(__package__, template, **(for_head | context))

    def output(
        self, files: dict[str, str], stored: list[Table], notes: list[str] | None = None
    ) -> Output:
        """Return the result of :meth:`write`: ``files`` that hold the tables ``stored``."""
        return Output(
            parameters=self.parameters,
            files=files,
            notes=[*self.given_up, *(notes or [])],
            table_bytes=sum(table.size(self.layout) for table in stored),
            command=self.command,
            family=[*self.family(), self.plot_name],
        )
