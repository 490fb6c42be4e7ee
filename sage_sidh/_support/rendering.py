"""The templates of everything that the package writes."""

import re
from collections.abc import Iterable
from functools import cache
from html import escape
from typing import TYPE_CHECKING

from sage_sidh._support.seal import BLANK_SEAL, sealed
from sage_sidh.version import VERSION

if TYPE_CHECKING:
    from jinja2 import Environment

#: Every generated file says this near its beginning.
GENERATOR = "sage_sidh"


def _comment(text: str, prefix: str) -> str:
    """Return a text as lines of a comment, each of which starts with ``prefix``."""
    from textwrap import fill

    # No-break spaces around the operators keep a formula on one line.
    glued = re.sub(r" (->|>=|\.\.|mod|[-+*=]) ", "\xa0\\1\xa0", text)
    lines = fill(
        glued, width=100, initial_indent=prefix, subsequent_indent=prefix, break_on_hyphens=False
    )
    return lines.replace("\xa0", " ")


@cache
def _environment(package: str) -> "Environment":
    # Commands that write no file should not wait for Jinja to load.
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(package),
        autoescape=lambda name: ".html" in (name or ""),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        # C's braces and hashes need the usual comment delimiters.
        comment_start_string="{##",
    )
    environment.filters["comment"] = _comment
    environment.globals.update(generator=GENERATOR, version=VERSION, seal=BLANK_SEAL)
    return environment


def render(package: str, template: str, /, **context: object) -> str:
    """Return the template ``package/templates/template.jinja``, filled in and sealed."""
    return sealed(_environment(package).get_template(f"{template}.jinja").render(context))


def table_html(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    r"""
    Return a table for a notebook.

    EXAMPLES::

        sage: from sage_sidh._support.rendering import table_html
        sage: table_html(["claim"], [["a < b"]])
        '<table><tr><th>claim</th></tr><tr><td>a &lt; b</td></tr></table>'
    """

    def row(cells: Iterable[object], tag: str) -> str:
        tagged = "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells)
        return f"<tr>{tagged}</tr>"

    body = "".join(row(cells, "td") for cells in rows)
    return f"<table>{row(header, 'th')}{body}</table>"
