"""Directives that take parts of the manual from the package, so that they cannot drift."""

import re

import click
from docutils.statemachine import StringList
from sphinx.util.docutils import SphinxDirective

from sage_sidh import audit
from sage_sidh.cli.main import cli
from sage_sidh.params.primes.presets import PRESETS, SCHEMES
from sage_sidh.verify.report.outline import outline
from sage_sidh.verify.specs import overview
from sage_sidh.verify.specs.files.blocks import BLOCKS
from sage_sidh.verify.specs.files.expressions import signature


def heading(text):
    return [text, "-" * len(text), ""]


def table(header, rows):
    yield from [".. list-table::", "   :header-rows: 1", "   :widths: auto", ""]
    for row in (header, *rows):
        yield from (f"   {' *'[k == 0]} - {cell}" for k, cell in enumerate(row))
    yield ""


def escaped(text):
    """Return text with mathematics between dollar signs as reStructuredText."""
    pieces = enumerate(text.split("$"))
    return "".join(
        rf"\ :math:`{piece}`\ " if k % 2 else re.sub(r"([*|_`])", r"\\\1", piece)
        for k, piece in pieces
    )


def commands():
    for name, command in cli.commands.items():
        context = click.Context(command, info_name=f"sage-sidh {name}", terminal_width=90)
        yield from [*heading(name), ".. code-block:: text", ""]
        yield from (f"   {line}" for line in command.get_help(context).splitlines())
        yield ""


def catalogue():
    report = audit(jobs=1)
    for part in outline([result.places for result in report]):
        if part.kind != "paper":
            continue
        yield from heading(part.heading.title)
        yield from [escaped(part.heading.summary), ""]
        for group in part.groups:
            if group.heading.title:
                yield from [f".. rubric:: {escaped(group.heading.title)}", ""]
            for item in group.items:
                yield from claim(report[item.number])


def claim(result):
    sentences = [escaped(result.statement)]
    if result.correction:
        printed, corrected, explanation = result.correction
        sentences.append(escaped(f"Printed: ${printed}$. Corrected: ${corrected}$. {explanation}"))
    else:
        differing = [count for count in result.counts if count.matches is False]
        sentences += [f"Counted {count.counted}, claimed {count.claimed}." for count in differing]
    yield f"{escaped(result.title)} (``{result.id}``): {result.qualified_verdict}"
    yield f"   {' '.join(sentences)} *{escaped(result.source)}*"
    yield ""


def specifications():
    rows = (
        [f"``{s.name}``", escaped(s.title), " ".join(s.given), " ".join(s.results)]
        for s in overview()
    )
    yield from table(["Name", "Result", "Given", "Returned"], rows)


def blocks():
    rows = ([f"``{signature(name)}``", escaped(block.__doc__)] for name, block in BLOCKS.items())
    yield from table(["Function", "Value"], rows)


def presets():
    rows = ([f"``{p.name}``", f"``{p.expression}``", p.source] for p in PRESETS.values())
    yield from table(["Preset", "Prime", "Source"], rows)


def schemes():
    def options(scheme):
        if scheme.only:
            return f"``--only {','.join(scheme.only)}``"
        return f"``--message-bytes {scheme.message_bytes}``"

    rows = ([f"``{s.name}``", f"``{s.expression}``", options(s)] for s in SCHEMES.values())
    yield from table(["Scheme", "Prime", "Options"], rows)


class FromPackage(SphinxDirective):
    required_arguments = 1

    def run(self):
        makers = (commands, catalogue, specifications, blocks, presets, schemes)
        parts = {f.__name__: f for f in makers}
        lines = StringList(list(parts[self.arguments[0]]()), self.env.docname)
        return self.parse_text_to_nodes(lines, allow_section_headings=True)


def setup(app):
    app.add_directive("from-package", FromPackage)
