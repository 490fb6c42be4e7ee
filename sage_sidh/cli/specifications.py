"""``sage-sidh prove --list``: all the specifications in brief, or one of them in full."""

import json
import re
import textwrap
from collections.abc import Iterable, Mapping

import click

_WIDTH = 100

#: The LaTeX that explanations use, as a terminal can show it.
_PLAIN = {
    r"\\mathbb\{F\}_(?:\{(.*?)\}|(p))": r"GF(\1\2)",
    r"\\langle ?": "<",
    r" ?\\rangle": ">",
    r"\\pm ?": "±",
    r"\\ne\b": "≠",
    r"\\ldots": "...",
    r"\\, ?": "",
    r"\\sigma": "σ",
    r"\\wp": "℘",
    r"\\mp ?": "∓",
    r"\\([A-Za-z]+)": r"\1",
    r"\{(\w+)\}": r"\1",
    r"\{(.*?)\}": r"(\1)",
}


def _plain(text: str) -> str:
    """Return a text with the mathematics between its dollar signs in plain characters."""

    def formula(match: re.Match[str]) -> str:
        result = match[1]
        for pattern, replacement in _PLAIN.items():
            result = re.sub(pattern, replacement, result)
        return result

    return re.sub(r"\$(.*?)\$", formula, text)


def _section(heading: str, lines: Iterable[str]) -> None:
    if lines := list(lines):
        click.echo(f"\n{click.style(heading, bold=True)}")
    for line in lines:
        click.echo(textwrap.fill(line, _WIDTH, initial_indent="  ", subsequent_indent=" " * 8))


def _table(meanings: Mapping[str, str]) -> list[str]:
    """Return a row for each meaning. Names that share one, as coordinates do, share a row."""
    rows: dict[str, str] = {}
    for name, meaning in meanings.items():
        rows[meaning] = f"{rows.get(meaning, '')} {name}".lstrip()
    width = min(max(map(len, rows.values()), default=0), 12)
    return [f"{names:{width}}  {_plain(meaning)}" for meaning, names in rows.items()]


def _explain(name: str, as_json: bool) -> None:
    """Print what every name of one specification means, what it assumes, and its cases."""
    from sage_sidh.verify.specs import cases, explain, left_out, specification

    explanation = explain(name)
    assumed, labels = specification(name).assumptions(), [case.label for case in cases(name)]
    if as_json:
        lists = {"assumptions": assumed, "cases": labels, "left_out": left_out(name)}
        click.echo(json.dumps({"name": name, **explanation._asdict(), **lists}, indent=2))
        return
    click.echo(f"{click.style(name, bold=True)}: {explanation.title}")
    for paragraph in filter(None, explanation.statement.split("\n\n")):
        click.echo(f"\n{textwrap.fill(_plain(paragraph), _WIDTH)}")
    _section("An input may hold any expression in", _table(explanation.given))
    _section("An output may hold any expression in those and in", _table(explanation.results))
    _section("Results are exact, except that", explanation.conventions)
    _section("The generic case assumes", assumed)
    _section("The other cases are", labels[1:])
    _section("No case holds", left_out(name))


def _explain_algorithm(name: str, as_json: bool) -> None:
    """Print what a whole algorithm must compute, and its symbols."""
    from sage_sidh.verify.user_code.algorithms import ALGORITHMS, key_of

    found = ALGORITHMS[key_of(name)]
    if as_json:
        lists = {"given": found.given.split(), "results": found.results.split()}
        words = {"name": name, "title": found.title, "statement": found.statement}
        click.echo(json.dumps(words | lists, indent=2))
        return
    click.echo(f"{click.style(name, bold=True)}: {found.title}")
    click.echo(f"\n{textwrap.fill(_plain(found.statement), _WIDTH)}")
    _section("The symbols of the inputs are", [found.given])
    _section("The symbols of the outputs are", [found.results])


def list_specifications(name: str | None, as_json: bool) -> None:
    """Print the specification ``name`` in full, or without a name every one in three lines."""
    from sage_sidh.verify.specs import overview
    from sage_sidh.verify.user_code.algorithms import ALGORITHMS, is_algorithm

    if name:
        (_explain_algorithm if is_algorithm(name) else _explain)(name, as_json)
        return
    summaries = [
        *overview(),
        *(
            (f"{key}:N", k.title, k.given.split(), k.results.split())
            for key, k in ALGORITHMS.items()
        ),
    ]
    if as_json:
        records = [
            {"name": name, "title": title, "in": given, "out": results}
            for name, title, given, results in summaries
        ]
        click.echo(json.dumps({"specifications": records}, indent=2))
        return
    for name, title, given, results in summaries:
        click.echo(f"{click.style(name, bold=True)}: {title}")
        click.echo(f"    in:  {' '.join(given)}\n    out: {' '.join(results)}")
    click.echo("\nFor what each symbol means, add --spec NAME.")
