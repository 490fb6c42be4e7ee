"""Keeping Sage to the main thread. Its PARI library crashes the whole process in any other."""

import threading

from sage_sidh._support.errors import InputError


def is_main_thread() -> bool:
    """Return whether PARI may be used here."""
    return threading.current_thread() is threading.main_thread()


def require_main_thread() -> None:
    """Refuse to go on in another thread."""
    if not is_main_thread():
        raise InputError("this needs Sage, which works only in the main thread; use processes")
