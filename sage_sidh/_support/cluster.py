"""
Mapping a function over a stream of work on a Dask cluster.

Dask's client runs threads, and PARI crashes if another thread builds or frees one of its objects.
So results travel as bytes, which only the calling thread unpickles, and garbage is collected only
when that thread asks for it.
"""

import gc
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import TypeVar

from sage_sidh._support.errors import InputError, quote

Item = TypeVar("Item")
Result = TypeVar("Result")

#: So many tasks are submitted for each of the cluster's threads, to hide the network's delay.
_TASKS_PER_THREAD = 32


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
def _connect(address: str) -> Iterator[tuple[Executor, int]]:
    """Give the cluster's executor and its number of threads, which may yet grow."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a scheduler needs Dask: install this package's 'cluster' extra") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(f"no Dask scheduler answers at {quote(address)}") from None
    with client:
        yield client.get_executor(pure=False), max(4, sum(client.nthreads().values()))


def _pickled_result(function: Callable[[Item], Result], item: Item) -> bytes:
    return pickle.dumps(function(item))


def map_on_cluster(
    function: Callable[[Item], Result], items: Iterable[Item], address: str
) -> Iterator[Result]:
    """Yield ``function(item)`` in order, computed by the cluster of the scheduler ``address``."""
    with _no_automatic_collection(), _connect(address) as (executor, threads):
        pending: deque[Future[bytes]] = deque()
        for item in items:
            pending.append(executor.submit(_pickled_result, function, item))
            if len(pending) > _TASKS_PER_THREAD * threads or pending[0].done():
                yield pickle.loads(pending.popleft().result())
                gc.collect(1)  # The stream may be endless.
        while pending:
            yield pickle.loads(pending.popleft().result())
