"""Mapping a function over a stream of work, on this machine's cores or on a Dask cluster."""

import gc
import os
import pickle
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, TypeVar

from sage_sidh._support.errors import InputError, quote

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_JOBS = 1024


def _serve_parent() -> None:
    """Leave Ctrl-C to the parent process, and do not outlive it."""
    from multiprocessing import parent_process
    from threading import Thread

    def watch(parent: Any) -> None:
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()  # The watching thread must not free the PARI objects that were inherited.
    Thread(target=watch, args=[parent_process()], daemon=True).start()
    gc.enable()


@contextmanager
def _no_automatic_collection() -> Iterator[None]:
    """Keep an executor's threads from collecting: freeing a PARI object there corrupts PARI."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@contextmanager
def _processes(jobs: int) -> Iterator[tuple[Any, int]]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # Forked workers start with Sage already imported.
    pool = ProcessPoolExecutor(jobs, get_context("fork"), _serve_parent)
    try:
        yield pool, jobs
    except BaseException:
        for process in pool._processes.values():
            process.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Any, int]]:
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
    """Return the result as bytes, since an executor's thread must not build PARI objects."""
    return pickle.dumps(function(item))


def ordered_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Generator[Result, None, None]:
    """Yield ``function(item)`` in order, reading only a little ahead. Use all cores by default."""
    if jobs is None:
        jobs = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    if not jobs or not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"the number of jobs must be between 1 and {MAX_JOBS}")
    stream = iter(items)
    first = list(islice(stream, jobs))
    if len(first) <= 1 and not scheduler:
        yield from map(function, chain(first, stream))
        return
    workers = _cluster(scheduler) if scheduler else _processes(len(first))
    with _no_automatic_collection(), workers as (executor, width):
        pending: deque[Any] = deque()
        for item in chain(first, stream):
            pending.append(executor.submit(_pickled_result, function, item))
            if len(pending) > 32 * width or pending[0].done():
                yield pickle.loads(pending.popleft().result())
                gc.collect(1)  # The stream may be endless.
        while pending:
            yield pickle.loads(pending.popleft().result())
