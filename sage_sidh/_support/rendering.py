"""The templates of everything that the package writes."""

import re
from collections.abc import Iterable
from functools import cache
from html import escape
from typing import Any

from sage_sidh.version import VERSION

#: Every generated file says this near its beginning.
GENERATOR = "sage_sidh"


@cache
def _environment(package: str) -> Any:
    from textwrap import fill

    from jinja2 import Environment, PackageLoader, StrictUndefined

    def comment(text: str, prefix: str) -> str:
        # No-break spaces keep a formula on one line.
        glued = re.sub(r" (->|>=|\.\.|mod|[-+*=]) ", "\xa0\\1\xa0", text)
        lines = fill(
            glued, 100, initial_indent=prefix, subsequent_indent=prefix, break_on_hyphens=False
        )
        return lines.replace("\xa0", " ")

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
    environment.filters["comment"] = comment
    environment.globals.update(generator=GENERATOR, version=VERSION)
    return environment


def render(package: str, template: str, /, **context: Any) -> str:
    """Return the template ``package/templates/template.jinja``, filled in."""
    return _environment(package).get_template(f"{template}.jinja").render(context)


def table_html(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    """Return a table for a notebook."""

    def row(cells: Iterable[object], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(str(cell))}</{tag}>' for cell in cells)}</tr>"

    return f"<table>{row(header, 'th')}{''.join(row(cells, 'td') for cells in rows)}</table>"
