r"""
Finding and proving all primes of a shape.

The :mod:`~sage_sidh.params.search.candidates` come in batches, which are tested in parallel. In a
batch, the :mod:`~sage_sidh.params.search.sieve` discards most numbers, and one Fermat test nearly
all the others. What is left is proved prime, which is quick because the shape factors `p + 1`. So
the cost is about one modular exponentiation for each number that has no small factor.

Candidates are listed by their exponents, not by size. To find only the smallest few primes, the
search therefore covers one of the :mod:`~sage_sidh.params.search.intervals` after another, until it
has enough.

EXAMPLES:

The search agrees with a plain loop in Sage::

    sage: from sage_sidh import find_primes
    sage: numbers = [2^a * 3^b - 1 for a in range(1, 65) for b in range(1, 65)]
    sage: plain = sorted(n for n in numbers if 60 <= n.nbits() <= 64 and n.is_prime())
    sage: find_primes("2^a*3^b-1", bits=(60, 64)) == plain != []
    True
    sage: find_primes("2^a*3^b-1", bits=(60, 64), limit=3) == plain[:3]
    True
"""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from functools import partial
from itertools import chain, islice
from pathlib import Path

from sage_sidh._support.arguments import (
    as_dict,
    as_integer,
    as_path,
    as_text,
    optional,
    require_function,
)
from sage_sidh._support.errors import InputError, WorkerError
from sage_sidh._support.progress import Progress, silent
from sage_sidh._support.workers import ordered_map
from sage_sidh.params.found import FoundPrime, PrimeList
from sage_sidh.params.primes.primality import prove_prime
from sage_sidh.params.search.candidates import Batch, PrimeCandidate, Progression, Space, batches
from sage_sidh.params.search.checkpoint import Checkpoint
from sage_sidh.params.search.intervals import intervals
from sage_sidh.params.search.query import Filters, Query, as_span
from sage_sidh.params.search.shape import Shape, read_shape
from sage_sidh.params.search.sieve import survivors
from sage_sidh.params.tables.layout import Layout

MAX_CANDIDATES = 10**12

#: Past this many sets of exponents, the search starts without knowing its length.
_PROGRESSIONS_TO_COUNT = 100_000


class SearchInterrupted(KeyboardInterrupt):
    """Ctrl-C during a search. ``primes`` holds what had been found."""

    def __init__(self, primes: PrimeList) -> None:
        super().__init__(primes)
        self.primes = primes

    def __str__(self) -> str:
        return f"the search had found {len(self.primes)} primes"


class SearchFailed(WorkerError):
    """A search lost a worker, its cluster or its checkpoint. ``primes`` holds what it had found."""

    def __init__(self, cause: str, primes: PrimeList) -> None:
        super().__init__(cause, primes)
        self.primes = primes

    def __str__(self) -> str:
        return self.args[0]


def _values_of(shape: Shape, candidate: PrimeCandidate) -> dict[str, int]:
    """Return a candidate's value for each unknown, in the order in which the shape has them."""
    values = dict(zip(shape.powers, candidate.exponents))
    if shape.cofactor:
        values[shape.cofactor] = candidate.cofactor
    return {name: values[name] for name in shape.unknowns}


def _candidate_of(prime: FoundPrime) -> PrimeCandidate:
    shape = prime.shape
    exponents = tuple(prime.values[name] for name in shape.powers)
    return PrimeCandidate(exponents, prime.values[shape.cofactor] if shape.cofactor else 1)


def _sieved(batch: Batch) -> Iterator[tuple[PrimeCandidate, int]]:
    """Yield the candidates that have no small factor, each with its number."""
    unknowns, numbers = [], []
    for exponents, step, cofactors in batch:
        for cofactor in cofactors:
            unknowns.append((exponents, cofactor))
            numbers.append(step * cofactor - 1)
    for position in survivors(numbers):
        yield PrimeCandidate(*unknowns[position]), int(numbers[position])


def _primes_in(space: Space, filters: Filters, batch: Batch) -> list[FoundPrime]:
    """Return the primes of one batch. This is the task of a worker."""
    shape = space.shape
    known_factors = [base for base, _ in shape.factors if isinstance(base, int)]
    found = []
    for candidate, p in _sieved(batch):
        if space.has_free_cofactor:
            # Only the least exponents are searched, so this is the one time that p comes up.
            while smaller := space.with_smaller_cofactor(candidate, p):
                candidate = smaller
        elif space.with_smaller_cofactor(candidate, p):
            continue  # The search comes to p again, with that cofactor.
        if not filters.keeps(p):
            continue
        if proof := prove_prime(p, hints=[*known_factors, candidate.cofactor]):
            found.append(FoundPrime(shape, _values_of(shape, candidate), p, proof, filters.word))
    return found


class _Search:
    """A search under way. It starts from what its checkpoint holds."""

    def __init__(
        self,
        query: Query,
        *,
        checkpoint: Path | None,
        jobs: int | None,
        scheduler: str | None,
        progress: Progress,
    ) -> None:
        self.space = query.space(narrowed=True)
        self.limit = query.limit
        self.checkpoint = Checkpoint(checkpoint, query.description())
        if self.checkpoint.version == 1:
            self.space = query.space(narrowed=False)
        self.jobs = jobs
        self.scheduler = scheduler
        self.progress = progress
        self.primes_in = partial(_primes_in, self.space, query.filters)
        self.primes: dict[int, FoundPrime] = {}
        #: The batches cut so far, among them those that an earlier run has tested.
        self.batches_cut = 0
        for candidate in self.checkpoint.found:
            self._prove_again(candidate)

    def _prove_again(self, candidate: PrimeCandidate) -> None:
        exponents, cofactor = candidate
        if progression := self.space.progression(exponents, self.space.low, self.space.high):
            alone = progression._replace(cofactors=range(cofactor, cofactor + 1))
            self._keep(self.primes_in([alone]))

    def _keep(self, found: Iterable[FoundPrime]) -> None:
        """Add primes. Of two ways to write the same one, keep that with the smaller cofactor."""
        for prime in found:
            earlier = self.primes.get(prime.p)
            if earlier is None or _candidate_of(prime).cofactor <= _candidate_of(earlier).cofactor:
                self.primes[prime.p] = prime

    def result(self) -> PrimeList:
        """Return the primes found so far."""
        return PrimeList(self.primes[p] for p in sorted(self.primes)[: self.limit])

    def run(self) -> None:
        """Search everything, or with a limit, growing intervals until they hold enough primes."""
        space = self.space
        if self.limit is None:
            rest = space.progressions(space.low, space.high)
            counted = list(islice(rest, _PROGRESSIONS_TO_COUNT))
            total = sum(progression.length for progression in counted)
            if total > MAX_CANDIDATES:
                raise InputError(
                    f"the search has more than the limit of {MAX_CANDIDATES} candidates"
                )
            self._cover(chain(counted, rest), total if len(counted) < _PROGRESSIONS_TO_COUNT else 0)
            return
        for high, progressions in intervals(space):
            self._cover(progressions, sum(progression.length for progression in progressions))
            # A checkpoint may hold primes from further on, which do not count yet.
            if sum(p + 1 <= high for p in self.primes) >= self.limit:
                return

    def _cover(self, progressions: Iterable[Progression], total: int) -> None:
        """Test those of ``total`` candidates that no earlier run has tested."""
        resumed_at = self.checkpoint.batches_done
        # For each batch that is being tested, the number of candidates up to its end.
        milestones: deque[int] = deque()

        def untested_batches() -> Iterator[Batch]:
            candidates = 0
            for batch in batches(progressions):
                candidates += sum(progression.length for progression in batch)
                self.batches_cut += 1
                if self.batches_cut > resumed_at:
                    milestones.append(candidates)
                    yield batch

        results = ordered_map(self.primes_in, untested_batches(), self.jobs, self.scheduler)
        with closing(results):
            for found in results:
                self._keep(found)
                self.checkpoint.advance([_candidate_of(prime) for prime in found])
                self.progress(f"{len(self.primes)} primes", milestones.popleft(), total)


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
    - ``progress`` -- a function that is told the task, the candidates done and their total

    Ctrl-C raises a ``KeyboardInterrupt``, and the loss of a worker or a cluster a ``RuntimeError``.
    The attribute ``primes`` of either holds what was found.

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
    require_function(progress, "progress")
    filters = Filters(
        word=Layout.choose(3, as_integer(word, "word")).word,
        max_limbs=optional(as_integer, max_limbs, "max_limbs"),
        min_spare_bits=as_integer(min_spare_bits, "min_spare_bits"),
        min_zero_words=as_integer(min_zero_words, "min_zero_words"),
        max_key_bytes=optional(as_integer, max_key_bytes, "max_key_bytes"),
    )
    query = Query(
        shape=read_shape(as_text(shape, "shape")),
        bits=filters.bit_lengths(optional(as_span, bits, "bits")),
        balance=optional(as_integer, balance, "balance"),
        ranges={} if ranges is None else as_dict(ranges, "ranges", key=as_text, item=as_span),
        limit=optional(as_integer, limit, "limit"),
        filters=filters,
    )
    search = _Search(
        query,
        checkpoint=optional(as_path, checkpoint, "checkpoint"),
        jobs=optional(as_integer, jobs, "jobs"),
        scheduler=optional(as_text, scheduler, "scheduler"),
        progress=progress,
    )
    try:
        with closing(search.checkpoint):
            search.run()
    except KeyboardInterrupt:
        raise SearchInterrupted(search.result()) from None
    except (WorkerError, InputError) as error:
        if isinstance(error, InputError) and not search.primes:
            raise
        raise SearchFailed(str(error), search.result()) from None
    return search.result()
