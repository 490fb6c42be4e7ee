"""The one exception for input that the package refuses."""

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


def quote(text: str) -> str:
    """Return a user's text in a form that is short and stays on one line."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def unknown(what: str, name: str, known: Iterable[str]) -> InputError:
    """Return the error for a name that is not among ``known``, with the nearest ones."""
    from difflib import get_close_matches

    known = list(known)
    names = {candidate.lower(): candidate for candidate in known}
    near = [names[match] for match in get_close_matches(name.lower()[:80], names, n=4, cutoff=0.5)]
    if near:
        hint = f"did you mean {', '.join(near)}?"
    else:
        hint = f"there are {', '.join(known[:12])}" + ", ..." * (len(known) > 12)
    return InputError(f"unknown {what} {quote(name)}" + (f"; {hint}" if names else ""))
