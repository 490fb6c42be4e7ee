"""A fault around a command gets one sentence, and loses nothing that was already found."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager

import psutil
import pytest
from support import COMMAND

from sage_sidh import (
    InputError,
    Parameters,
    audit,
    check,
    check_bindings,
    derive,
    find_primes,
    prove,
)
from sage_sidh._support import cluster
from sage_sidh._support.errors import WorkerError
from sage_sidh.protocol import torsion_basis

#: Its first batch has primes, and the whole of it takes minutes.
ENDLESS = ["primes", "2^a*3^b-1", "--bits=300:9000", "--balance=9", "--json"]
#: So little of p + 1 is known that the proof needs PARI.
NEEDS_PARI = {"shape": "c*2^f-1", "ranges": {"f": (2, 2), "c": (10**45, 10**45 + 100)}}


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def cut_short(tmp_path, stop, *options):
    """Return the status and the message of a search that is stopped once it has found a prime."""
    checkpoint = tmp_path / "search.json"
    command = [*COMMAND, *ENDLESS, *options, "--checkpoint", checkpoint]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            wait_for(lambda: checkpoint.exists() and json.loads(checkpoint.read_text())["found"])
            stop(psutil.Process(process.pid))
            printed, message = process.communicate(timeout=120)
        finally:
            process.kill()
    assert len(json.loads(printed)) >= len(json.loads(checkpoint.read_text())["found"]) > 0
    return process.returncode, message.decode()


def test_a_search_that_loses_a_worker_prints_its_primes(tmp_path):
    status, message = cut_short(tmp_path, lambda parent: parent.children()[0].kill(), "--jobs=2")
    assert status == 1 and message.count("\n") == 1
    assert "was killed" in message and "incomplete" in message


def test_a_terminated_search_prints_its_primes(tmp_path):
    outcome = cut_short(tmp_path, lambda parent: parent.send_signal(signal.SIGTERM), "--jobs=1")
    assert outcome == (130, "sage-sidh: interrupted, so this list is incomplete\n")


def test_a_latin_1_terminal_gets_escapes():
    command = [*COMMAND, "audit", "mont.j", "-v"]
    environment = {**os.environ, "PYTHONIOENCODING": "latin-1"}
    done = subprocess.run(command, capture_output=True, env=environment, check=True)
    assert "a² \\u2260 4".encode("latin-1") in done.stdout


@pytest.mark.parametrize(
    "call",
    [
        lambda: prove("x = X/Z", "xmul:1", "X=X,Z=Z", "x=X/Z"),
        lambda: check("t.h", 431),
        lambda: check_bindings("b.toml"),
        lambda: audit("cyclo.cube"),
        lambda: derive("xmul"),
        lambda: Parameters(431).basis(2),
        lambda: torsion_basis(None, 2),
    ],
)
def test_what_needs_sage_is_refused_in_a_thread(call):
    with ThreadPoolExecutor(1) as pool, pytest.raises(InputError, match="main thread"):
        pool.submit(call).result()


@pytest.mark.parametrize("kind", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_a_search_works_in_a_pool(kind):
    search = {**NEEDS_PARI, "jobs": 2}
    with kind(1) as pool:
        found = pool.submit(find_primes, **search).result()
    assert found == find_primes(**search) and found[0].proof.method == "primecert"


@contextmanager
def local_cluster(workers, **options):
    from distributed import LocalCluster

    quiet = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with LocalCluster(n_workers=workers, threads_per_worker=1, **quiet, **options) as started:
        yield started.scheduler_address


@pytest.mark.exhaustive
def test_a_cluster_proves_with_pari_and_must_have_our_version(monkeypatch):
    with local_cluster(workers=1) as address:
        found = find_primes(**NEEDS_PARI, scheduler=address)
        assert found == find_primes(**NEEDS_PARI) != []
        monkeypatch.setattr(cluster, "VERSION", "9.9")
        with pytest.raises(WorkerError, match=r"of sage_sidh, and needs 9\.9"):
            find_primes(**NEEDS_PARI, scheduler=address)


@pytest.mark.exhaustive
def test_a_cluster_without_workers_is_not_waited_for(monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 2)
    with local_cluster(workers=0) as address, pytest.raises(WorkerError, match="no worker"):
        find_primes(**NEEDS_PARI, scheduler=address)


CLUSTER = """
import time
from distributed import LocalCluster
cluster = LocalCluster(1, threads_per_worker=1, processes=False, protocol="tcp://",
                       host="127.0.0.1", dashboard_address=None, silence_logs=50)
print(cluster.scheduler_address, flush=True)
time.sleep(600)
"""


@pytest.mark.exhaustive
def test_a_search_that_loses_its_scheduler_prints_its_primes(tmp_path):
    with subprocess.Popen([sys.executable, "-c", CLUSTER], stdout=subprocess.PIPE) as scheduler:
        try:
            address = scheduler.stdout.readline().decode().strip()
            status, message = cut_short(
                tmp_path, lambda _: scheduler.kill(), "--scheduler", address
            )
        finally:
            scheduler.kill()
    assert status == 1 and message.count("\n") == 1 and "was lost" in message, message
