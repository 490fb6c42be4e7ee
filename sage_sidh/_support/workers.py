r"""
Mapping a function over a stream of work, on this machine's cores or on a Dask cluster.

:func:`ordered_map` is Python's ``map``, in parallel. Each worker process has one task at a time,
and gets the next as soon as it replies, so tasks of uneven length keep all cores busy. Replies that
come early wait for their turn: what the caller sees does not depend on the number of processes.

EXAMPLES::

    sage: from sage_sidh._support.workers import Limits, ordered_map, run_limited
    sage: list(ordered_map(next_prime, range(50), jobs=3)) == list(map(next_prime, range(50)))
    True

A task can be held to :class:`Limits`, even while it is deep inside a library written in C::

    sage: run_limited(lambda: factor(2^1277 - 1), Limits(seconds=0.1))
    Traceback (most recent call last):
    ...
    OutOfTime: the time limit of 0.1 s was reached
"""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import chain, islice
from time import monotonic
from typing import Generic, NamedTuple, TypeVar

from sage_sidh._support.arguments import as_integer
from sage_sidh._support.errors import InputError, WorkerError
from sage_sidh._support.processes import Reply, Worker, ready_workers

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_JOBS = 1024

#: While one task is slow, each worker may go this many tasks past it. The stream may be endless.
_LEAD_PER_WORKER = 256
#: How often the limits are checked.
_POLL_SECONDS = 0.02


class Limits(NamedTuple):
    """What one task may take. ``memory`` is in bytes, on top of what the calling process holds."""

    seconds: float | None = None
    memory: int | None = None


class OutOfTime(WorkerError):
    """A task was stopped at its limit of time."""


class OutOfMemory(WorkerError):
    """A task was stopped at its limit of memory."""


class _Task(NamedTuple):
    """The place of an item in the stream, and when a worker began on it."""

    position: int
    started: float


def _resident_bytes(pid: int) -> int:
    import psutil

    try:
        return psutil.Process(pid).memory_info().rss
    except psutil.NoSuchProcess:  # It has just died, which its connection is about to show.
        return 0


class _Pool(Generic[Item, Result]):
    """Up to ``size`` workers, each forked when there is first a task for it."""

    def __init__(
        self, function: Callable[[Item], Result], size: int, limits: Limits | None
    ) -> None:
        self.function = function
        self.size = size
        self.limits = limits
        self.workers: list[Worker[Item, Result]] = []
        self.busy: dict[Worker[Item, Result], _Task] = {}
        self.tasks_started = 0
        #: The replies that have not been passed on yet, by the position of their item.
        self.replies: dict[int, Reply[Result]] = {}

    def map(self, items: Iterator[Item]) -> Iterator[Result]:
        """Yield the results in order. However that ends, no worker is left."""
        position = 0
        upcoming = deque(islice(items, self.size))
        try:
            while upcoming or position < self.tasks_started:
                furthest = position + _LEAD_PER_WORKER * self.size
                while upcoming and len(self.busy) < self.size and self.tasks_started < furthest:
                    self._start(upcoming.popleft())
                # Items can take time to make, so the next ones are made while the workers work.
                upcoming.extend(islice(items, self.size - len(upcoming)))
                if position in self.replies:
                    yield self.replies.pop(position).result()
                    position += 1
                else:
                    self._collect()
        finally:
            for worker in self.workers:
                worker.stop()

    def _start(self, item: Item) -> None:
        if len(self.busy) == len(self.workers):
            self.workers.append(Worker(self.function))
        worker = next(worker for worker in self.workers if worker not in self.busy)
        worker.send(item)
        self.busy[worker] = _Task(self.tasks_started, monotonic())
        self.tasks_started += 1

    def _collect(self) -> None:
        """Wait for replies, and raise an error if a task that has none is past a limit."""
        timeout = None if self.limits is None else _POLL_SECONDS
        for worker in ready_workers(self.busy, timeout):
            self.replies[self.busy.pop(worker).position] = worker.receive()
        if self.limits is not None:
            self._enforce(self.limits)

    def _enforce(self, limits: Limits) -> None:
        seconds, memory = limits
        for worker, task in self.busy.items():
            if seconds is not None and monotonic() - task.started > seconds:
                raise OutOfTime(f"the time limit of {float(seconds):g} s was reached")
            if memory is not None:
                growth = _resident_bytes(worker.pid) - _resident_bytes(os.getpid())
                if growth > memory:
                    raise OutOfMemory(f"the memory limit of {memory / 2**30:g} GiB was reached")


def _number_of_jobs(jobs: int | None) -> int:
    if jobs is None:
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1
    jobs = as_integer(jobs, "jobs")
    if not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"the number of jobs must be between 1 and {MAX_JOBS}")
    return jobs


def ordered_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    jobs: int | None = None,
    scheduler: str | None = None,
    limits: Limits | None = None,
) -> Generator[Result, None, None]:
    """
    Yield ``function(item)`` for each item, in order, reading only a little ahead.

    INPUT:

    - ``jobs`` -- processes to use (default: all cores)
    - ``scheduler`` -- the address of a Dask cluster to use instead
    - ``limits`` -- what each task may take on this machine

    An exception of ``function`` is raised in its turn. A worker that dies, or passes a limit, ends
    the whole map at once with a ``WorkerError``.
    """
    jobs = _number_of_jobs(jobs)
    if scheduler:
        if limits is not None:
            raise ValueError("limits cannot be enforced on a cluster")
        from sage_sidh._support.cluster import map_on_cluster

        yield from map_on_cluster(function, items, scheduler)
        return
    rest = iter(items)
    first = list(islice(rest, jobs))
    stream = chain(first, rest)
    if len(first) <= 1 and limits is None:  # One job, or one item: a fork would gain nothing.
        yield from map(function, stream)
    else:
        yield from _Pool(function, jobs, limits).map(stream)


def run_limited(function: Callable[[], Result], limits: Limits) -> Result:
    """Return ``function()`` from a process of its own, which is killed if it passes a limit."""
    (result,) = ordered_map(lambda _: function(), [None], jobs=1, limits=limits)
    return result
