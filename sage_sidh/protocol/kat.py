r"""
NIST's known-answer files: writing them, verifying them, and opening up one record.

EXAMPLES::

    sage: from sage_sidh.protocol.kat import KnownAnswers
    sage: answers = KnownAnswers("SIKEp434_compressed")
    sage: print(answers.text(1r)[:130])
    # SIKEp434_compressed
    <BLANKLINE>
    count = 0
    seed = 061550234D158C5EC95595FE04EF7A25767F2E24CC2BC479D09D86DC9ABCFDE7056A8C266F9EF97ED085...
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from sage_sidh._support.errors import InputError, quote
from sage_sidh._support.progress import Progress, silent
from sage_sidh._support.workers import ordered_map
from sage_sidh.params.parameters import Parameters
from sage_sidh.protocol.encoding import MalformedError
from sage_sidh.protocol.schemes.drbg import DRBG, SEED_BYTES
from sage_sidh.protocol.schemes.sike import SIKE, CompressedSIKE

FIELDS = ("seed", "pk", "sk", "ct", "ss")
MAX_RECORDS = 100_000


class Difference(NamedTuple):
    """The first place where a file departs from the model."""

    record: int
    field: str
    line: int
    detail: str

    def __str__(self) -> str:
        return f"line {self.line}: record {self.record} differs in {self.field}: {self.detail}"


class _Record(NamedTuple):
    number: int
    #: The line and the bytes of each field.
    fields: dict[str, tuple[int, bytes]]


def _read(text: str) -> list[_Record]:
    records: list[_Record] = []
    for number, line in enumerate(text.split("\n"), 1):
        name, _, value = "".join(line.partition("#")[0].split()).lower().partition("=")
        if name == "count" and re.fullmatch("[0-9]{1,9}", value):
            records.append(_Record(int(value), {}))
        elif name in FIELDS and records and name not in records[-1].fields:
            if not re.fullmatch("(?:[0-9a-f]{2})*", value):
                raise InputError(
                    f"line {number}: {name} is not a whole number of hexadecimal bytes"
                )
            records[-1].fields[name] = number, bytes.fromhex(value)
        elif name or value:
            raise InputError(f"line {number}: {quote(line.strip())} does not belong in a record")
    if not 1 <= len(records) <= MAX_RECORDS:
        raise InputError(f"the file must have between 1 and {MAX_RECORDS} records")
    for record in records:
        if missing := [name for name in FIELDS if name not in record.fields]:
            raise InputError(f"record {record.number} has no {missing[0]}")
    return records


def _seeds(count: int) -> list[bytes]:
    if not 1 <= count <= MAX_RECORDS:
        raise InputError(f"there may be 1 to {MAX_RECORDS} records, numbered from 0")
    generator = DRBG(bytes(range(SEED_BYTES)))
    return [generator(SEED_BYTES) for _ in range(count)]


def _new_scheme(expression: str, compressed: bool, message_bytes: int) -> SIKE | CompressedSIKE:
    parameters = Parameters(expression, message_bytes=message_bytes)
    return CompressedSIKE(parameters) if compressed else SIKE(parameters)


_scheme = cache(_new_scheme)


def _phases(sike: SIKE | CompressedSIKE, seed: bytes) -> Iterator[dict[str, bytes]]:
    """Yield the fields that key generation, encapsulation and decapsulation each add."""
    random = DRBG(seed)
    try:
        public_key, secret_key = sike.keypair(random)
        yield {"seed": seed, "pk": public_key, "sk": secret_key}
        ciphertext, shared = sike.encapsulate(public_key, random)
        yield {"ct": ciphertext, "ss": shared}
        if sike.decapsulate(secret_key, ciphertext, explain=True) != shared:
            raise AssertionError("decapsulation disagrees with encapsulation")
        yield {}
    except MalformedError as fault:
        raise InputError(
            f"this prime is too small: an honest run meets a fault ({fault})"
        ) from None


def _answer(key: tuple[str, bool, int], seed: bytes) -> dict[str, bytes]:
    return {name: value for phase in _phases(_scheme(*key), seed) for name, value in phase.items()}


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return {"re": _plain(value[0]), "im": _plain(value[1])}
    if isinstance(value, list):
        return list(map(_plain, value))
    return value.hex().upper() if isinstance(value, bytes) else hex(value)


class KnownAnswers:
    """The records of one scheme, named as a prime with an optional ``_compressed``."""

    def __init__(
        self,
        name: str,
        message_bytes: int | None = None,
        jobs: int | None = None,
        progress: Progress = silent,
    ) -> None:
        prime, compressed = re.subn(r"(?i)[_\s-]*compressed\s*$", "", name)
        parameters = Parameters(prime, message_bytes=message_bytes)
        self.name = f"SIKEp{parameters.prime.bits}" + "_compressed" * compressed
        self._key = parameters.prime.expression, bool(compressed), parameters.message_bytes
        self._jobs = jobs
        self._progress = progress
        _scheme(*self._key)

    def _answers(self, seeds: Sequence[bytes]) -> Iterator[dict[str, bytes]]:
        for done, answer in enumerate(
            ordered_map(partial(_answer, self._key), seeds, self._jobs), 1
        ):
            self._progress(self.name, done, len(seeds))
            yield answer

    def text(self, count: int) -> str:
        """Return the ``.rsp`` file with the first ``count`` records."""
        lines = [f"# {self.name}", ""]
        for number, answer in enumerate(self._answers(_seeds(count))):
            lines += [f"count = {number}", *(f"{k} = {_plain(answer[k])}" for k in FIELDS), ""]
        return "\n".join(lines) + "\n"

    def verify(self, text: str, count: int | None = None) -> tuple[int, Difference | None]:
        """Recompute records from their seeds. Return how many agree, and the first difference."""
        records = _read(text)
        if count is not None and not 1 <= count <= len(records):
            raise InputError(f"the file has {len(records)} records, so {count} cannot be verified")
        records = records[:count]
        answers = self._answers([record.fields["seed"][1] for record in records])
        for done, (record, answer) in enumerate(zip(records, answers)):
            for name in FIELDS:
                (line, theirs), ours = record.fields[name], answer[name]
                if len(theirs) != len(ours):
                    detail = f"{len(theirs)} bytes, where {self.name} has {len(ours)}"
                elif theirs != ours:
                    k = next(k for k in range(len(ours)) if theirs[k] != ours[k])
                    detail = f"byte {k} is {theirs[k]:02X}, and should be {ours[k]:02X}"
                else:
                    continue
                return done, Difference(record.number, name, line, detail)
        return len(records), None

    def intermediate_values(self, number: int) -> dict[str, Any]:
        """Return one record with what each phase computes on the way, in order."""
        seed = _seeds(number + 1)[-1]
        sike = _new_scheme(*self._key)
        log = sike.exchange.log = []
        fields: dict[str, Any] = {}
        phases = {}
        for phase, added in zip(("keypair", "encapsulate", "decapsulate"), _phases(sike, seed)):
            fields |= {name: _plain(value) for name, value in added.items()}
            phases[phase] = [{"name": name, "value": _plain(value)} for name, value in log]
            log.clear()
        return {"format_version": 1, "scheme": self.name, "count": number, **fields, **phases}
