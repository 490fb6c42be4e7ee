"""Checks on the arguments of public functions, where Python would accept anything."""

from sage_sidh._support.errors import InputError, quote


def require_flags(**flags: object) -> None:
    r"""
    Refuse a flag that is not ``True`` or ``False``. Python reads a curve, a path or the string
    ``"canonical"`` as true, so an argument meant for something else would pass unnoticed.

    EXAMPLES::

        sage: from sage_sidh._support.arguments import require_flags
        sage: require_flags(montgomery="canonical")
        Traceback (most recent call last):
        ...
        InputError: montgomery must be True or False, not 'canonical'
    """
    for name, value in flags.items():
        if not isinstance(value, bool):
            raise InputError(f"{name} must be True or False, not {quote(str(value))}")
