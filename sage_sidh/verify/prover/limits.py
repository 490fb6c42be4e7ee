r"""
Keeping a proof within its time and memory. A proof that is stopped is undecided, never refuted.

Most proofs are many small steps, and look at a :class:`Deadline` between them. But one product of
polynomials cannot be interrupted, and may by itself take all the time or memory. A proof that may
need such a product runs :func:`isolated`, in a process that can be killed.

EXAMPLES::

    sage: from sage_sidh.verify.prover.limits import Deadline, isolated
    sage: isolated(lambda: factor(2^67 - 1), Deadline(60))
    193707721 * 761838257287
    sage: isolated(lambda: factor(2^1277 - 1), Deadline(0.1))
    Traceback (most recent call last):
    ...
    LimitReached: the time limit of 0.1 s was reached
"""

from collections.abc import Callable
from time import monotonic
from typing import TypeVar

from sage_sidh._support.arguments import as_number
from sage_sidh._support.errors import InputError, WorkerError
from sage_sidh._support.workers import Limits, OutOfMemory, OutOfTime, run_limited
from sage_sidh.verify.prover.finding import LimitReached

Result = TypeVar("Result")

DEFAULT_SECONDS = 60.0
MAX_PROOF_BYTES = 2 * 2**30


class Deadline:
    """Calling it raises :class:`LimitReached` once ``seconds`` have passed."""

    def __init__(self, seconds: float) -> None:
        """Start the clock. A limit that is not positive, such as NaN, is refused."""
        self.seconds = as_number(seconds, "time_limit")
        if not self.seconds > 0:
            raise InputError("the time limit must be positive")
        self._end = monotonic() + self.seconds

    def __call__(self) -> None:
        """Raise the error of this limit if the time is up."""
        if self.seconds_left() < 0:
            raise self.error()

    def seconds_left(self) -> float:
        """Return the time until the deadline, which is negative once it has passed."""
        return self._end - monotonic()

    def error(self) -> LimitReached:
        """Return the error that says that the deadline has passed."""
        return LimitReached(f"the time limit of {self.seconds:g} s was reached")


def isolated(function: Callable[[], Result], deadline: Deadline) -> Result:
    """Return ``function()`` from a forked process, or raise :class:`LimitReached`."""
    try:
        return run_limited(function, Limits(deadline.seconds_left(), MAX_PROOF_BYTES))
    except OutOfTime:
        raise deadline.error() from None
    except OutOfMemory as error:
        raise LimitReached(str(error)) from None
    except WorkerError:
        # The libraries for polynomials abort when they are refused memory.
        raise LimitReached("the polynomials grew past what the system can hold") from None
