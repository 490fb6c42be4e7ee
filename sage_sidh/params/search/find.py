"""Finding and proving all primes of a shape."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from functools import partial
from math import inf
from operator import index
from pathlib import Path
from typing import NamedTuple

import gmpy2

from sage_sidh._support.errors import InputError
from sage_sidh._support.progress import Progress, silent
from sage_sidh._support.workers import ordered_map
from sage_sidh.params.found import Footprint, FoundPrime, PrimeList
from sage_sidh.params.primes.primality import prove_prime
from sage_sidh.params.primes.reading import MAX_PRIME_BITS
from sage_sidh.params.search.candidates import Run, Space
from sage_sidh.params.search.checkpoint import Checkpoint
from sage_sidh.params.search.shape import read_shape
from sage_sidh.params.search.sieve import survivors
from sage_sidh.params.tables.layout import Layout

MAX_CANDIDATES = 10**12

#: Past this many sets of exponents, the search starts without knowing its length.
_RUNS_TO_COUNT = 200_000


class SearchInterrupted(KeyboardInterrupt):
    """Ctrl-C during a search. ``primes`` holds what had been found."""

    def __init__(self, primes: PrimeList) -> None:
        super().__init__()
        self.primes = primes


class _Filter(NamedTuple):
    word: int
    max_limbs: int | None
    min_spare_bits: int
    min_zero_words: int
    max_key_bytes: int | None

    def keeps(self, p: int) -> bool:
        limbs, spare_bits, zero_words, key_bytes = Footprint.of(p, self.word)
        return (
            limbs <= (inf if self.max_limbs is None else self.max_limbs)
            and spare_bits >= self.min_spare_bits
            and zero_words >= self.min_zero_words
            and key_bytes <= (inf if self.max_key_bytes is None else self.max_key_bytes)
        )


def _test(space: Space, wanted: _Filter, batch: list[Run]) -> list[FoundPrime]:
    labels, numbers = [], []
    for run in batch:
        step, cofactors = gmpy2.mpz(run.step), range(run.first, run.last + 1)
        labels += [(run.exponents, c) for c in cofactors]
        numbers += [step * c - 1 for c in cofactors]
    shape, found = space.shape, []
    hints = [base for base, _ in shape.factors if isinstance(base, int)]
    for k in survivors(numbers):
        (exponents, c), p = labels[k], int(numbers[k])
        while space.has_free_cofactor and (moved := space.raised(exponents, c, p + 1))[1] < c:
            exponents, c = moved
        # With a smaller cofactor, the same number comes up elsewhere in the search.
        if not wanted.keeps(p) or space.raised(exponents, c, p + 1)[1] < c:
            continue
        if proof := prove_prime(p, [*hints, c]):
            values = {**dict(zip(shape.powers, exponents)), shape.cofactor or "": c}
            named = {name: values[name] for name in shape.unknowns}
            found.append(FoundPrime(shape, named, p, proof, wanted.word))
    return found


class _Search:
    def __init__(self, space: Space, wanted: _Filter, limit: int | None, state: Checkpoint) -> None:
        self.space = space
        self.test = partial(_test, space, wanted)
        self.limit = limit
        self.state = state
        self.primes: dict[int, FoundPrime] = {}
        self.batches_seen = 0
        for *exponents, c in state.found:
            run = space.run(tuple(exponents), space.low, space.high)
            self.keep(self.test([run._replace(first=c, last=c)] if run else []))

    def label(self, prime: FoundPrime) -> list[int]:
        shape = self.space.shape
        return [
            *(prime.values[name] for name in shape.powers),
            prime.values.get(shape.cofactor or "", 1),
        ]

    def keep(self, found: Iterable[FoundPrime]) -> None:
        for prime in found:
            rival = self.primes.get(prime.p, prime)
            self.primes[prime.p] = min(prime, rival, key=lambda one: self.label(one)[-1])

    def result(self) -> PrimeList:
        return PrimeList(self.primes[p] for p in sorted(self.primes)[: self.limit])

    def intervals(self) -> Iterator[tuple[int, int]]:
        """Yield the whole range, or with a limit, growing pieces of it until enough are found."""
        low, size = self.space.low, 64
        while low <= self.space.high and sum(p < low - 1 for p in self.primes) < (self.limit or 1):
            high = self.space.next_interval(low, size) if self.limit else self.space.high
            seen = self.batches_seen
            yield low, high
            low, size = high + 1, min(2 * size, 10**5) if self.batches_seen > seen else size

    def cover(
        self, low: int, high: int, jobs: int | None, scheduler: str | None, progress: Progress
    ) -> None:
        total = self.space.count(low, high, MAX_CANDIDATES, _RUNS_TO_COUNT)
        if total and total > MAX_CANDIDATES:
            raise InputError(f"the search has more than the limit of {MAX_CANDIDATES} candidates")
        sizes: deque[int] = deque()
        done, resumed_at = 0, self.state.done

        def new_batches() -> Iterator[list[Run]]:
            nonlocal done
            for batch in self.space.batches(low, high):
                size = sum(run.last - run.first + 1 for run in batch)
                self.batches_seen += 1
                if self.batches_seen <= resumed_at:
                    done += size
                else:
                    sizes.append(size)
                    yield batch

        with closing(ordered_map(self.test, new_batches(), jobs, scheduler)) as results:
            for found in results:
                self.keep(found)
                self.state.advance(list(map(self.label, found)))
                done += sizes.popleft()
                progress(f"{len(self.primes)} primes", done, total or 0)


def _ends(span: object, what: str) -> tuple[int, int]:
    if not isinstance(span, tuple | list) or len(span) != 2:
        raise InputError(f"{what} must be a pair: the first value and the last")
    return index(span[0]), index(span[1])


def find_primes(
    shape: str,
    bits: tuple[int, int] | None = None,
    *,
    balance: int | None = None,
    ranges: Mapping[str, tuple[int, int]] | None = None,
    limit: int | None = None,
    word: int = 64,
    max_limbs: int | None = None,
    min_spare_bits: int = 0,
    min_zero_words: int = 0,
    max_key_bytes: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    checkpoint: str | Path | None = None,
    progress: Progress = silent,
) -> PrimeList:
    r"""
    Return all primes of a shape, each proved and listed once, in increasing order.

    INPUT:

    - ``shape`` -- a product minus one, with unknown exponents and at most one unknown cofactor
    - ``bits`` -- the least and greatest bit length
    - ``balance`` -- the greatest gap in `\log_2` between two unknown powers
    - ``ranges`` -- the first and last value of some unknowns; the others start at 1
    - ``limit`` -- return only this many of the smallest
    - ``word``, ``max_limbs``, ``min_spare_bits``, ``min_zero_words``, ``max_key_bytes`` -- filters
      on the columns of the table
    - ``jobs`` -- processes to use (default: all cores); ``scheduler`` -- a Dask address instead
    - ``checkpoint`` -- a file to resume from and to keep up to date

    Ctrl-C raises a ``KeyboardInterrupt`` whose attribute ``primes`` holds what was found.

    ALGORITHM:

    A batch sieve, one Fermat test, then :mod:`~sage_sidh.params.primes.primality`. The shape
    `4 \cdot 3^i 5^j - 1` is proposed in [CH2017]_, §6.

    EXAMPLES::

        sage: from sage_sidh import find_primes
        sage: find_primes("4*3^i*5^j-1", bits=(420, 430), balance=12)
        [4*3^137*5^89-1]
        sage: find_primes("c*2^f-1", ranges={"f": (248, 248)}, limit=1)
        [5*2^248-1]
        sage: find_primes("2^a*3^b-1")
        Traceback (most recent call last):
        ...
        InputError: the search has no bound: give bit lengths, a limit, or a range for every unknown
    """

    def integer(value: int | None) -> int | None:
        return None if value is None else index(value)

    parsed, limit, balance = read_shape(shape), integer(limit), integer(balance)
    spans = {name: _ends(span, f"the range of {name}") for name, span in (ranges or {}).items()}
    bits = None if bits is None else _ends(bits, "bits")
    # A filter on size also bounds the search. A key is six elements of GF(p).
    caps = [] if max_limbs is None else [index(max_limbs * word)]
    caps += [] if max_key_bytes is None else [index(max_key_bytes) // 6 * 8]
    if caps and not bits:
        bits = 1, max(1, min(*caps, MAX_PRIME_BITS))
    if caps and bits and min(caps) < bits[0]:
        raise InputError(f"the filters on size allow {min(caps)} bits, fewer than {bits[0]}")
    space = Space(parsed, bits, balance, spans)
    if limit is not None and limit < 1:
        raise InputError("the limit must be at least 1")
    if not (bits or limit or set(spans) == set(parsed.unknowns)):
        raise InputError(
            "the search has no bound: give bit lengths, a limit, or a range for every unknown"
        )
    if limit and space.is_crowded():
        raise InputError(
            "too many sets of exponents have this size to take them in order; "
            "give a balance or ranges, or no limit"
        )
    if parsed.cofactor and parsed.cofactor not in spans and not limit:
        raise InputError(f"the cofactor {parsed.cofactor} needs a range, or the search a limit")
    wanted = _Filter(
        Layout.choose(3, word).word,
        integer(max_limbs),
        index(min_spare_bits),
        index(min_zero_words),
        integer(max_key_bytes),
    )
    identity = {"shape": parsed.expression({}), "bits": bits, "balance": balance, "ranges": spans}
    state = Checkpoint(
        Path(checkpoint) if checkpoint else None, {**identity, "limit": limit, **wanted._asdict()}
    )
    search = _Search(space, wanted, limit, state)
    try:
        for low, high in search.intervals():
            search.cover(low, high, integer(jobs), scheduler, progress)
    except KeyboardInterrupt:
        raise SearchInterrupted(search.result()) from None
    finally:
        state.save()
    return search.result()
