"""Keeping a proof within its time and memory."""

import os
import pickle
import signal
from collections.abc import Callable
from multiprocessing import Pipe
from time import monotonic
from typing import TypeVar

import psutil

from sage_sidh._support.errors import InputError
from sage_sidh.verify.prover.finding import LimitReached

Result = TypeVar("Result")

DEFAULT_SECONDS = 60.0
MAX_PROOF_BYTES = 2 * 2**30

_POLL_SECONDS = 0.02


class Deadline:
    """Calling it raises :class:`LimitReached` once ``seconds`` have passed."""

    def __init__(self, seconds: float) -> None:
        if not seconds > 0:
            raise InputError("the time limit must be positive")
        self.seconds = float(seconds)
        self._end = monotonic() + self.seconds

    def __call__(self) -> None:
        if monotonic() > self._end:
            raise LimitReached(f"the time limit of {self.seconds:g} s was reached")


def isolated(function: Callable[[], Result], deadline: Deadline) -> Result:
    """
    Return ``function()`` from a forked process, which is killed if it passes a limit. One product
    of polynomials cannot be interrupted, and may by itself take all the time or memory.
    """
    receiver, sender = Pipe(duplex=False)
    allowed = psutil.Process().memory_info().rss + MAX_PROOF_BYTES
    child = os.fork()
    if not child:
        try:
            # If the parent is killed, this is what ends the child.
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(int(min(deadline.seconds, 10**8)) + 5)
            answer: tuple[Result | None, Exception | None]
            try:
                answer = function(), None
            except Exception as error:
                answer = None, error
            sender.send_bytes(pickle.dumps(answer))
        finally:
            os._exit(0)
    sender.close()
    try:
        while not receiver.poll(_POLL_SECONDS):
            deadline()
            if psutil.Process(child).memory_info().rss > allowed:
                raise LimitReached(f"the memory limit of {MAX_PROOF_BYTES >> 30} GiB was reached")
        result, failure = pickle.loads(receiver.recv_bytes())
    except EOFError:
        raise LimitReached("the polynomials grew past what the system can hold") from None
    finally:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        receiver.close()
    if failure:
        raise failure
    return result
