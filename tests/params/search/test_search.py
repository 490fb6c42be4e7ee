"""The prime search against a plain loop in PARI."""

import json
import os
import re
import signal
import subprocess
import time
from itertools import count, islice, product
from math import log2, prod

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sage.all import pari
from support import COMMAND, as_users_save, cli, gp_accepts, refusal

from sage_sidh import InputError, find_primes
from sage_sidh.params.primes.primality import prove_prime

LONG_SEARCH = ["primes", "2^a*3^b-1", "--bits", "900:1500", "--balance", "40", "--json"]


def plain_search(constant, bases, cofactors, low, high, balance):
    """Return each prime with its least cofactor."""
    found = {}
    for exponents in product(*(range(1, int(high / log2(q)) + 1) for q in bases)):
        powers = [q**e for q, e in zip(bases, exponents)]
        if balance is None or max(powers) <= min(powers) << balance:
            for c in cofactors:
                p = constant * c * prod(powers) - 1
                if low <= p.bit_length() <= high and pari(p).isprime():
                    found[p] = min(c, found.get(p, c))
    return sorted(found.items())


@given(
    constant=st.sampled_from([1, 2, 4, 6, 35]),
    bases=st.lists(st.sampled_from([2, 3, 5, 7, 19]), min_size=1, max_size=3, unique=True),
    cofactors=st.none() | st.tuples(st.integers(1, 6), st.integers(6, 14)),
    low=st.integers(1, 30),
    width=st.integers(0, 14),
    balance=st.none() | st.integers(0, 12),
)
def test_a_search_equals_a_plain_loop(constant, bases, cofactors, low, width, balance):
    powers = [f"{q}^{name}" for q, name in zip(bases, "xyz")]
    shape = "*".join([str(constant), *powers, *["c"] * bool(cofactors)]) + "-1"
    ranges = {"c": cofactors} if cofactors else {}
    found = find_primes(shape, (low, low + width), balance=balance, ranges=ranges, jobs=1)
    choices = range(cofactors[0], cofactors[1] + 1) if cofactors else [1]
    expected = plain_search(constant, bases, choices, low, low + width, balance)
    assert [(prime.p, prime.values.get("c", 1)) for prime in found] == expected


@pytest.mark.parametrize("balance", [None, 3])
def test_a_free_cofactor_is_as_small_as_it_can_be(balance):
    found = find_primes("2^a*3^b*c-1", (9, 12), balance=balance, limit=150, jobs=1)
    expected = plain_search(1, [2, 3], range(1, 2**10), 9, 12, balance)[:150]
    assert [(prime.p, prime.values["c"]) for prime in found] == expected


def test_larger_numbers_on_two_cores():
    found = find_primes("2^a*3^b-1", (200, 330), balance=60, jobs=2)
    assert [(prime.p, 1) for prime in found] == plain_search(1, [2, 3], [1], 200, 330, 60)


@given(st.integers(1, 40))
def test_a_limit_gives_the_smallest(limit):
    found = find_primes("c*2^f-1", ranges={"f": (3, 9)}, limit=limit, jobs=1)
    expected = [p for p in range(7, 2000, 8) if pari(p).isprime()]
    assert [prime.p for prime in found] == expected[:limit]


@pytest.mark.parametrize(
    ("arguments", "expression"),
    [
        ("2^a*3^b-1 --bits 434:434 --balance 8", "2^216*3^137-1"),
        ("2^a*3^b-1 --bits 503:503 --balance 8", "2^250*3^159-1"),
        ("2^a*3^b-1 --bits 610:610 --balance 8", "2^305*3^192-1"),
        ("2^a*3^b-1 --bits 751:751 --balance 8", "2^372*3^239-1"),
        ("2^a*19^b-1 --bits 765:765 --balance 20", "2^391*19^88-1"),
        ("c*2^f-1 --bits 383:383 --range c=1:99", "65*2^376-1"),
        ("c*2^f-1 --bits 505:505 --range c=1:99", "27*2^500-1"),
    ],
)
def test_published_primes_are_found(arguments, expression):
    rows = cli("primes", *arguments.split(), "--json", "--jobs=1").json
    # A prime is listed with its least cofactor, which for these is the odd one.
    assert expression in [row["expression"] for row in rows]


def test_no_composite_is_proved():
    numbers = [*range(2, 3000), 2047, 3215031751, 2**67 - 1, 3825123056546413051, 5459, 5777, 323]
    assert [bool(prove_prime(n, [])) for n in numbers] == [pari(n).isprime() for n in numbers]


@pytest.mark.parametrize(
    ("arguments", "method"),
    [
        ("2^a*3^b-1 --bits 434:434 --balance 2", "p+1"),
        ("c*2^f-1 --range f=2:2 --range c=10^45:10^45+100 --limit 1", "primecert"),
    ],
)
def test_certificates_run_in_gp_and_notice_tampering(arguments, method, tmp_path):
    (row,) = cli("primes", *arguments.split(), "--json", "--certificates", tmp_path).json
    (script,) = tmp_path.glob("*.gp")
    assert row["proof"] == method and gp_accepts(script)
    script.write_text(re.sub(r"(?m)^(p = .*)-1;", r"\1+1;", script.read_text()))
    assert not gp_accepts(script)


def test_filters_csv_and_plot(tmp_path):
    search = ["primes", "2^a*3^b-1", "--bits", "300:450", "--balance", "20", "--jobs=1"]
    everything = cli(*search, "--json").json
    kept = [row for row in everything if row["bits"] <= 384 - 9 and -row["bits"] % 64 >= 9]
    filters = ["--max-limbs", "6", "--min-spare-bits", "9"]
    lines = cli(*search, *filters, "--csv", "--plot", tmp_path / "p.png").out.splitlines()
    assert [line.split(",")[0] for line in lines[1:]] == [row["expression"] for row in kept]
    assert 0 < len(kept) < len(everything)
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["2^a*3^b-1"], "no bound"),
        (["c*2^f-1", "--bits", "10:20"], "needs a range"),
        (["2^a*3^b+1", "--bits", "10:20"], "minus one"),
        (["2^a*3^b-1", "--bits", "20:10"], "must go up"),
        (["2^a*3^b-1", "--bits", "1:10^9"], "16000"),
        (["2^a*3^b*5^c*7^d*11^e-1", "--bits", "9000:9999", "--limit", "1"], "too many sets"),
        (["2^a-1", "--range", "z=1:2"], "'z'"),
        (["c*2^f-1", "--bits", "1:999", "--range", "c=1:10^30"], "candidates"),
    ],
)
def test_bad_searches(arguments, cause):
    assert cause in refusal("primes", *arguments)


def test_a_list_of_bit_lengths_is_not_taken_for_its_first_two():
    with pytest.raises(InputError, match="pair"):
        find_primes("2^a*3^b-1", bits=[60, 61, 62])


def test_a_filter_on_size_ends_a_search_that_cannot_reach_its_limit():
    found = find_primes("2^a-1", limit=99, max_key_bytes=6 * 16, jobs=1)
    assert [prime.values["a"] for prime in found] == [2, 3, 5, 7, 13, 17, 19, 31, 61, 89, 107, 127]


@pytest.fixture(scope="module")
def whole_list():
    return cli(*LONG_SEARCH).json


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_search_resumes(stop, tmp_path):
    checkpoint = tmp_path / "search.json"
    search = ["primes", "2^a*3^b-1", "--bits", "1000:2300", "--balance", "24", "--json"]
    command = [*COMMAND, *search, "--jobs=1", "--checkpoint", checkpoint]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        wait_for(lambda: checkpoint.exists() and json.loads(checkpoint.read_text())["found"])
        process.send_signal(stop)
        printed = process.communicate()[0]
    expected = cli(*search).json
    assert 0 < len(json.loads(checkpoint.read_text())["found"]) < len(expected)
    if stop == signal.SIGINT:
        kept = json.loads(printed)
        assert process.returncode == 130 and kept and all(row in expected for row in kept)
    assert cli(*search, "--checkpoint", checkpoint).json == expected


def test_checkpoints_are_guarded(tmp_path):
    path = tmp_path / "search.json"
    found = find_primes("2^a*3^b-1", (20, 40), checkpoint=path)
    path.write_bytes(as_users_save(path.read_text()))
    assert find_primes("2^a*3^b-1", (20, 40), checkpoint=path) == found
    with pytest.raises(InputError, match="another search"):
        find_primes("2^a*3^b-1", (20, 41), checkpoint=path)
    path.write_text(path.read_text().replace('"done": ', '"done": 1'))
    with pytest.raises(InputError, match="altered"):
        find_primes("2^a*3^b-1", (20, 40), checkpoint=path)
    path.write_text("my notes")
    with pytest.raises(InputError, match="not a checkpoint"):
        find_primes("2^a*3^b-1", (20, 40), checkpoint=path)
    assert path.read_text() == "my notes"


def test_a_cluster_that_loses_a_worker_finds_the_same(whole_list):
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, silence_logs=50, **options) as cluster:
        command = [*COMMAND, *LONG_SEARCH, "--scheduler", cluster.scheduler_address]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            workers = cluster.scheduler.workers
            wait_for(lambda: all(worker.processing for worker in list(workers.values())))
            os.kill(cluster.workers[0].pid, signal.SIGKILL)
            assert process.poll() is None
            printed = process.communicate()[0]
    assert json.loads(printed) == whole_list


@given(
    shape=st.sampled_from(["c*2^f-1", "64*3^b*c-1", "2^f*3^b*c-1"]),
    zero=st.integers(0, 1),
    spare=st.integers(0, 6),
    limit=st.none() | st.integers(1, 30),
)
def test_filters_narrow_a_search_and_lose_no_prime(shape, zero, spare, limit):
    search = {"bits": (12, 19), "ranges": {"c": (3, 20)}, "jobs": 1}
    everything = find_primes(shape, **search)
    kept = [q for q in everything if (q.p + 1) % 256**zero == 0 and -q.p.bit_length() % 8 >= spare]
    filters = {"word": 8, "min_zero_words": zero, "min_spare_bits": spare}
    assert repr(find_primes(shape, **search, **filters, limit=limit)) == repr(kept[:limit])


def test_filters_skip_what_could_never_be_searched():
    numbers = (c * 2**192 - 1 for c in count(2**64 + 1))
    expected = list(islice((n for n in numbers if pari(n).ispseudoprime()), 3))
    found = find_primes("c*2^f-1", (255, 300), limit=3, min_zero_words=3, min_spare_bits=2, jobs=1)
    assert found == expected


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("4*3^i*5^j-1 --limit 3 --min-zero-words 1", "need 2^64"),
        ("c*2^f-1 --range f=1:100 --range c=1:99 --min-zero-words 2", "need 2^128"),
        ("c*2^f-1 --bits 100:150 --limit 3 --min-zero-words 3", "need 192 bits"),
        ("c*2^f-1 --bits 250:256 --limit 3 --min-spare-bits 8", "no bit length"),
    ],
)
def test_an_impossible_filter_is_refused(arguments, cause):
    assert cause in refusal("primes", *arguments.split())


def test_a_product_of_many_primes_is_proved_from_its_factors(tmp_path):
    """M-SIDH's prime. Every number up to 4,158 is a square modulo it."""
    search = ["4*primes(3..4157)*c-1", "--range", "c=10:10", "--json", "--certificates", tmp_path]
    (row,) = cli("primes", *search).json
    assert (row["expression"], row["bits"], row["proof"]) == ("4*primes(3..4157)*10-1", 5911, "p+1")
    assert "p = 4*3*5*7*11*" in next(tmp_path.glob("*.gp")).read_text()


def test_long_numbers_pass_fermats_test_as_they_do_in_pari():
    """3 * 2^3276 - 1 is prime. The others have about half of their bits in the power of 2."""
    balanced = [c * 2**1400 * 3**880 - 1 for c in (1, 2, 38)]
    for n in (3 * 2**3276 - 1, 3 * 2**3277 - 1, *balanced):
        assert bool(prove_prime(n)) == pari(n).ispseudoprime()
