"""A count of operations or of bytes, beside the one that a paper or a user claims."""

from typing import NamedTuple


class Count(NamedTuple):
    """Our figure for ``what``. ``matches`` is ``None`` if no comparable figure is claimed."""

    what: str
    claimed: str | None
    counted: str
    matches: bool | None
