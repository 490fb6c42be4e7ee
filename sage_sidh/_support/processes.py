r"""
A forked process that computes one function for its parent, and dies with it.

This is the only place where the package forks. A forked :class:`Worker` starts with Sage already
loaded, and with the function in its memory, so only arguments and results are pickled.

There are no threads, for two reasons. PARI crashes if one of its objects is built or freed in any
thread but the first, and Python's garbage collector frees objects in whichever thread happens to
run. And a thread cannot stop a long computation in C, such as one product of huge polynomials,
whereas a process can always be killed.

EXAMPLES::

    sage: import os
    sage: from sage_sidh._support.processes import Worker
    sage: worker = Worker(lambda n: (pari(n).nextprime(), os.getppid()))
    sage: worker.send(100); worker.receive().result() == (101, os.getpid())
    True
    sage: worker.stop()
"""

import fcntl
import gc
import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable, Collection
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe, wait
from typing import Generic, NoReturn, TypeVar, cast

from sage_sidh._support.errors import WorkerError

Item = TypeVar("Item")
Result = TypeVar("Result")


class Lifeline:
    """
    A pipe that ends a child process when its parent ends, even if the parent is killed outright.

    The parent holds one end and never writes to it. When the parent dies the system closes that
    end, and sends SIGIO to the child that is tied to the other. On Linux that signal is fatal.

    A child that is forked later inherits the parent's end, and so keeps it open. But that child has
    a lifeline too, so the children die in turn, the youngest first.
    """

    def __init__(self) -> None:
        self.child_end, self.parent_end = os.pipe()

    def tie(self, pid: int) -> None:
        """In the parent: tie the child ``pid``, which must keep ``child_end`` open."""
        fcntl.fcntl(self.child_end, fcntl.F_SETOWN, pid)
        fcntl.fcntl(self.child_end, fcntl.F_SETFL, os.O_ASYNC)

    def hold(self) -> None:
        """In a forked child: let go of the parent's end, and make the signal fatal."""
        os.close(self.parent_end)
        if sys.platform == "linux":
            signal.signal(signal.SIGIO, signal.SIG_DFL)
        else:
            signal.signal(signal.SIGIO, lambda *_: os._exit(1))

    def close(self) -> None:
        """In the parent: release the pipe, once the child has ended."""
        os.close(self.child_end)
        os.close(self.parent_end)


class _WorkerTraceback(Exception):
    """Where an exception was raised in a worker. Python prints it as that exception's cause."""


@dataclass(frozen=True)
class Reply(Generic[Result]):
    """What a worker's function returned, or what it raised and where."""

    value: Result | None = None
    error: BaseException | None = None
    traceback: str = ""

    def result(self) -> Result:
        """Return the value or raise the error, as if the function had been called here."""
        if self.error is not None:
            raise self.error from _WorkerTraceback(self.traceback)
        return cast(Result, self.value)


def _pickled_reply(function: Callable[[Item], Result], item: Item) -> bytes:
    try:
        return pickle.dumps(Reply(function(item)))
    except BaseException as error:
        return pickle.dumps(Reply(error=error, traceback=traceback.format_exc()))


class Worker(Generic[Item, Result]):
    """A process that replies to each item with ``function(item)``. Send it one item at a time."""

    def __init__(self, function: Callable[[Item], Result]) -> None:
        self.connection, child_connection = Pipe()
        self._lifeline = Lifeline()
        self._exit_code: int | None = None
        # Ctrl-C waits until the child has learnt to leave it to the parent.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            self.pid = os.fork()
            if self.pid == 0:
                self._serve(function, child_connection)
            self._lifeline.tie(self.pid)
        finally:
            child_connection.close()
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def _serve(self, function: Callable[[Item], Result], connection: Connection) -> NoReturn:
        """Be the child, which must never return into the code that its parent was running."""
        try:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            self._lifeline.hold()
            self.connection.close()
            # Collect only our own garbage: visiting all of Sage's objects would copy their memory.
            gc.freeze()
            gc.enable()
            while True:
                connection.send_bytes(_pickled_reply(function, connection.recv()))
        finally:
            os._exit(1)

    def send(self, item: Item) -> None:
        """Start the work on ``item``."""
        try:
            self.connection.send(item)
        except ConnectionError:
            raise self._lost() from None

    def receive(self) -> Reply[Result]:
        """Wait for the reply to the last item."""
        try:
            pickled = self.connection.recv_bytes()
        except (EOFError, OSError):
            raise self._lost() from None
        return pickle.loads(pickled)

    def stop(self) -> None:
        """End the process, whatever it is doing."""
        if self._exit_code is None:
            os.kill(self.pid, signal.SIGKILL)
            self._exit_code = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
            self.connection.close()
            self._lifeline.close()

    def _lost(self) -> WorkerError:
        """Return the error for a process that ended without a reply."""
        self.stop()
        assert self._exit_code is not None
        if self._exit_code == -signal.SIGKILL:
            return WorkerError("a worker process was killed, perhaps for lack of memory")
        if self._exit_code < 0:
            return WorkerError(f"a worker process ended: {signal.strsignal(-self._exit_code)}")
        return WorkerError(f"a worker process ended with status {self._exit_code}")


def ready_workers(
    workers: Collection[Worker[Item, Result]], timeout: float | None
) -> list[Worker[Item, Result]]:
    """Wait until some of the workers have replied or died, and return those."""
    ready = wait([worker.connection for worker in workers], timeout)
    return [worker for worker in workers if worker.connection in ready]
