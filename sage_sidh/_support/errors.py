"""The errors that a user is told of in one sentence, and help with wording them."""

from collections.abc import Iterable


class InputError(ValueError):
    r"""
    Input that cannot be used. The message is one phrase that names the cause.

    EXAMPLES::

        sage: from sage_sidh import InputError, Parameters
        sage: try:
        ....:     Parameters("2^5*3^3-1 +")
        ....: except InputError as error:
        ....:     print(error)
        '2^5*3^3-1 +' ends too early
    """


class WorkerError(RuntimeError):
    """A worker process ended before its task did. The message is one phrase that says how."""


def shorten(text: str) -> str:
    """Return a text cut to at most 60 characters."""
    return text if len(text) <= 60 else text[:57] + "..."


def quote(text: str) -> str:
    """Return a user's text in a form that is short and stays on one line."""
    return repr(shorten(text))


def unknown(what: str, name: str, known: Iterable[str], advice: str = "") -> InputError:
    r"""
    Return the error for a name that is not among ``known``, with the nearest ones and any
    ``advice``.

    EXAMPLES::

        sage: from sage_sidh._support.errors import unknown
        sage: print(unknown("format", "Rsut", ["c", "rust"]))
        unknown format 'Rsut'; did you mean rust?
        sage: print(unknown("format", "go", ["c", "rust"]))
        unknown format 'go'; there are c, rust
    """
    message = f"unknown {what} {quote(name)}{_suggestion(name, list(known))}"
    if advice:
        message += f" {advice}" if message.endswith(("?", ".")) else f". {advice}"
    return InputError(message)


def _suggestion(name: str, known: list[str]) -> str:
    """Return the end of a message, with the names that may have been meant."""
    from difflib import get_close_matches

    if not known:
        return ""
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    matches = get_close_matches(name.lower()[:80], by_lower_case, n=4, cutoff=0.5)
    if matches:
        return f"; did you mean {', '.join(by_lower_case[match] for match in matches)}?"
    if len(known) > 12:
        known = [*known[:12], "..."]
    return f"; there are {', '.join(known)}"
