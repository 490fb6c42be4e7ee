"""
Mapping a function over a stream of work on a Dask cluster.

Dask's client runs threads, and PARI crashes if another thread builds or frees one of its objects.
So results travel as bytes, which only the calling thread unpickles, and garbage is collected only
when that thread asks for it.

Tasks travel as bytes too. A worker unpickles them only once it has found our version of this
package, and the scheduler need not have the package at all.
"""

import gc
import logging
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Any, TypeVar

from sage_sidh._support.errors import InputError, WorkerError, quote
from sage_sidh.version import VERSION

Item = TypeVar("Item")
Result = TypeVar("Result")

#: How long we wait for a scheduler that falls silent, and for a cluster without workers.
PATIENCE_SECONDS = 30
#: So many tasks are submitted for each of the cluster's threads, to hide the network's delay.
_TASKS_PER_THREAD = 32
_POLL_SECONDS = 1
_CONNECT_SECONDS = 10
_LOGGERS = ("distributed", "distributed.client")


@contextmanager
def _no_automatic_collection() -> Iterator[None]:
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def _without_dasks_log() -> Iterator[None]:
    """Dask logs a traceback for each fault that we then report in one sentence."""
    levels = {logger: logger.level for logger in map(logging.getLogger, _LOGGERS)}
    for logger in levels:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    """Give Dask's client, and turn the loss of the cluster into a ``WorkerError``."""
    try:
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
    except ImportError:
        raise InputError("a scheduler needs Dask: install this package's 'cluster' extra") from None
    with _without_dasks_log():
        try:
            client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError):
            raise InputError(f"no Dask scheduler answers at {quote(address)}") from None
        try:
            yield client
        except KilledWorker:
            raise WorkerError("Dask's workers keep dying, perhaps for lack of memory") from None
        except (CancelledError, ClosedClientError, OSError):
            raise WorkerError(f"the Dask scheduler at {quote(address)} was lost") from None
        finally:
            with suppress(OSError):
                client.close(timeout=_CONNECT_SECONDS)


def _task_runner() -> Callable[[bytes], bytes | str]:
    """Return what a worker runs. Being a local function, it is sent whole and not by its name."""
    wanted = VERSION

    def run(task: bytes) -> bytes | str:
        """Return the pickled result, or why this worker cannot compute it."""
        try:
            from sage_sidh.version import VERSION as installed

            if installed != wanted:
                return f"a Dask worker has version {installed} of sage_sidh, and needs {wanted}"
            function, item = pickle.loads(task)
        except ImportError as error:
            return f"a Dask worker lacks the module {error.name}"
        return pickle.dumps(function(item))

    return run


def _result(client: Any, future: Any) -> Any:
    """Wait for a task, but not for ever if there is no worker to run it."""
    last_worker_seen = monotonic()
    while True:
        try:
            reply = future.result(timeout=_POLL_SECONDS)
        except TimeoutError:
            if client.status != "running":
                raise ConnectionError from None
            if client.sync(client.scheduler.ncores, callback_timeout=PATIENCE_SECONDS):
                last_worker_seen = monotonic()
            elif monotonic() - last_worker_seen > PATIENCE_SECONDS:
                cause = f"the Dask cluster has had no worker for {PATIENCE_SECONDS} s"
                raise WorkerError(cause) from None
        else:
            if isinstance(reply, str):
                raise WorkerError(reply)
            return pickle.loads(reply)


def map_on_cluster(
    function: Callable[[Item], Result], items: Iterable[Item], address: str
) -> Iterator[Result]:
    """Yield ``function(item)`` in order, computed by the cluster of the scheduler ``address``."""
    with _no_automatic_collection(), _connected(address) as client:
        # The cluster may yet grow.
        threads = max(4, sum(client.nthreads().values()))
        run = _task_runner()
        pending: deque[Any] = deque()
        for item in items:
            pending.append(client.submit(run, pickle.dumps((function, item)), pure=False))
            if len(pending) > _TASKS_PER_THREAD * threads or pending[0].done():
                yield _result(client, pending.popleft())
                gc.collect(1)  # The stream may be endless.
        while pending:
            yield _result(client, pending.popleft())
