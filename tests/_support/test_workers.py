"""Forked workers: their results, their limits, and how they end."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress
from itertools import count, islice

import psutil
import pytest

from sage_sidh._support.errors import WorkerError
from sage_sidh._support.workers import Limits, OutOfMemory, OutOfTime, ordered_map, run_limited
from sage_sidh.verify.prover.gp import find_gp

# Results of many small lists start a collection in whichever thread unpickles them.
GARBAGE_DURING_A_MAP = """
import gc
from sage.all import pari
from sage_sidh._support.workers import ordered_map

def lists(_):
    return [[gc.isenabled()] for _ in range(100000)]

for _ in range(3):
    gc.collect()
    gc.set_threshold(5000, 1, 1)
    for k in range(50):
        cycle = [pari(2**200 + k) * 3, pari(k).factor()]
        cycle.append(cycle)
    del cycle
    print(*(result[0][0] for result in ordered_map(lists, range(2), 2)), gc.isenabled())
"""


def test_no_other_thread_frees_objects_of_pari():
    command = [sys.executable, "-c", GARBAGE_DURING_A_MAP]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stderr == ""
    assert done.stdout.split() == ["True"] * 9


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def nothing_left():
    """Fail a test that leaves a process or an open file behind."""
    this = psutil.Process()
    before = this.children(), this.num_fds()
    yield
    assert (this.children(), this.num_fds()) == before


@pytest.mark.parametrize("jobs", [1, 2, 5])
@pytest.mark.parametrize("length", [0, 1, 2, 700])
def test_the_results_are_those_of_map(jobs, length, nothing_left):
    assert list(ordered_map(lambda n: n * n, range(length), jobs)) == [n * n for n in range(length)]


def test_large_items_and_results_do_not_block_each_other():
    items = [bytes([k]) * 3_000_000 for k in range(5)]
    assert list(ordered_map(lambda item: item + item, items, 2)) == [item * 2 for item in items]


def test_a_slow_task_does_not_hold_up_the_later_ones(tmp_path):
    def task(n):
        if n == 0:
            wait_for((tmp_path / "200").exists)
        (tmp_path / str(n)).touch()
        return n

    assert list(ordered_map(task, range(201), 2)) == list(range(201))


def test_an_endless_stream_runs_without_threads_and_can_be_left(nothing_left):
    threads = threading.active_count()
    with closing(ordered_map(lambda n: (n, threading.active_count()), count(), 2)) as results:
        assert list(islice(results, 3)) == [(0, 1), (1, 1), (2, 1)]
        assert threading.active_count() == threads


def test_an_error_comes_in_its_turn_and_says_where_it_was_raised(nothing_left):
    results = ordered_map(lambda n: 6 // n, [3, 2, 0, 1], 4)
    assert [next(results), next(results)] == [2, 3]
    with pytest.raises(ZeroDivisionError) as raised:
        next(results)
    assert "6 // n" in str(raised.value.__cause__)


@pytest.mark.parametrize(
    ("end", "sentence"),
    [
        (lambda: os.kill(os.getpid(), signal.SIGKILL), "was killed, perhaps for lack of memory"),
        (lambda: os._exit(7), "ended with status 7"),
    ],
)
def test_a_lost_worker_gives_one_sentence(end, sentence, nothing_left):
    with pytest.raises(WorkerError, match=f"^a worker process {sentence}$"):
        list(ordered_map(lambda n: end() if n else time.sleep(600), range(2), 2))


def test_limits_stop_a_task(nothing_left):
    def hoard():
        held = b"x" * 2**29
        time.sleep(600)
        return held

    with pytest.raises(OutOfTime):
        list(ordered_map(time.sleep, [0, 600], 1, limits=Limits(seconds=0.05)))
    with pytest.raises(OutOfMemory):
        run_limited(hoard, Limits(memory=2**24))
    assert run_limited(os.getppid, Limits(seconds=600, memory=2**30)) == os.getpid()


def nested_map(n):
    return list(ordered_map(lambda k: run_limited(lambda: k * n, Limits(600)), range(3), 2))


def test_it_works_inside_a_daemonic_process():
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe()
    process = context.Process(target=lambda: sender.send(nested_map(5)), daemon=True)
    process.start()
    process.join()
    assert process.exitcode == 0 and receiver.recv() == [0, 5, 10]


# One worker waits for gp, and the other for a worker of its own that never leaves C.
FAMILY = """
import itertools, os, sys
from sage_sidh._support.workers import Limits, ordered_map, run_limited
from sage_sidh.verify.prover.gp import run_script

def spin():
    os.write(1, b"spinning\\n")
    sum(itertools.repeat(0))

def task(n):
    return run_limited(spin, Limits()) if n else run_script(sys.argv[1], "while(1, );", 600)

list(ordered_map(task, range(2), 2))
"""


def test_no_descendant_outlives_a_killed_parent(tmp_path):
    command = [sys.executable, "-c", FAMILY, find_gp()]
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        try:
            process.stdout.readline()
            parent = psutil.Process(process.pid)
            # By the time that gp has computed for a while, it has been tied to its parent.
            wait_for(lambda: len(parent.children(recursive=True)) == 4)
            family = parent.children(recursive=True)
            wait_for(lambda: sum(one.cpu_times().user > 0.05 for one in family) >= 2)
        finally:
            process.kill()
    try:
        wait_for(lambda: not any(is_running(one.pid) for one in family))
    finally:
        for one in family:
            with suppress(psutil.NoSuchProcess):
                one.kill()
