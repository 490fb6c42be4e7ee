r"""
NIST's known-answer files: writing them, verifying them, and opening up one record.

A file is a list of records. Each has a seed for NIST's generator, and what key generation and
encapsulation make from it: the public key ``pk``, the secret key ``sk``, the ciphertext ``ct`` and
the shared secret ``ss``. Two implementations agree if they make the same file.

EXAMPLES::

    sage: from sage_sidh.protocol.kat import KnownAnswers
    sage: answers = KnownAnswers("SIKEp434_compressed")
    sage: print(answers.text(1r)[:130])
    # SIKEp434_compressed
    <BLANKLINE>
    count = 0
    seed = 061550234D158C5EC95595FE04EF7A25767F2E24CC2BC479D09D86DC9ABCFDE7056A8C266F9EF97ED085...
    sage: answers.verify(answers.text(1r).replace("ss = ", "ss = 00")).difference.detail
    '17 bytes, where SIKEp434_compressed has 16'
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from sage_sidh._support.errors import InputError, quote
from sage_sidh._support.progress import Progress, silent
from sage_sidh._support.workers import ordered_map
from sage_sidh.params.parameters import Parameters
from sage_sidh.protocol.encoding import MalformedError
from sage_sidh.protocol.schemes.drbg import DRBG, SEED_BYTES
from sage_sidh.protocol.schemes.scheme import Note, Value
from sage_sidh.protocol.schemes.sike import SIKE, CompressedSIKE

FIELDS = ("seed", "pk", "sk", "ct", "ss")
MAX_RECORDS = 100_000


class RecordDifference(NamedTuple):
    """The first place where a file departs from the model."""

    record: int
    field: str
    line: int
    detail: str

    def __str__(self) -> str:
        return f"line {self.line}: record {self.record} differs in {self.field}: {self.detail}"


class Verification(NamedTuple):
    """How many records of a file agree with the model before the first difference, if any."""

    agreeing: int
    difference: RecordDifference | None


class _StoredField(NamedTuple):
    line: int
    value: bytes


class _Record(NamedTuple):
    """A record of a user's file, with its fields by name."""

    number: int
    fields: dict[str, _StoredField]


class _Variant(NamedTuple):
    """All that a worker process needs to build the scheme."""

    prime: str
    compressed: bool
    message_bytes: int


def _read(text: str) -> list[_Record]:
    """Return the records of an ``.rsp`` file. Comments, spaces and case do not matter."""
    records: list[_Record] = []
    for number, line in enumerate(text.split("\n"), 1):
        without_comment, _, _ = line.partition("#")
        name, _, value = "".join(without_comment.split()).lower().partition("=")
        if name == "count" and re.fullmatch("[0-9]{1,9}", value):
            records.append(_Record(int(value), {}))
        elif name in FIELDS and records and name not in records[-1].fields:
            if not re.fullmatch("(?:[0-9a-f]{2})*", value):
                raise InputError(
                    f"line {number}: {name} is not a whole number of hexadecimal bytes"
                )
            records[-1].fields[name] = _StoredField(number, bytes.fromhex(value))
        elif name or value:
            raise InputError(f"line {number}: {quote(line.strip())} does not belong in a record")
    if not 1 <= len(records) <= MAX_RECORDS:
        raise InputError(f"the file must have between 1 and {MAX_RECORDS} records")
    for record in records:
        if missing := [name for name in FIELDS if name not in record.fields]:
            raise InputError(f"record {record.number} has no {missing[0]}")
    return records


def _seeds(count: int) -> list[bytes]:
    """Return the seeds of the first records, which are the same for every scheme."""
    if not 1 <= count <= MAX_RECORDS:
        raise InputError(f"there may be 1 to {MAX_RECORDS} records, numbered from 0")
    generator = DRBG(bytes(range(SEED_BYTES)))
    return [generator(SEED_BYTES) for _ in range(count)]


def _new_scheme(variant: _Variant) -> SIKE | CompressedSIKE:
    parameters = Parameters(variant.prime, message_bytes=variant.message_bytes)
    return CompressedSIKE(parameters) if variant.compressed else SIKE(parameters)


#: A process builds each scheme's tables once.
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


def _answer(variant: _Variant, seed: bytes) -> dict[str, bytes]:
    """Return the fields of one record by name."""
    fields: dict[str, bytes] = {}
    for added in _phases(_scheme(variant), seed):
        fields |= added
    return fields


def _as_json(value: Value) -> object:
    """Return a value as a dump writes it: in hexadecimal, and an element by its two parts."""
    if isinstance(value, bytes):
        return value.hex().upper()
    if isinstance(value, tuple):
        real, imaginary = value
        return {"re": _as_json(real), "im": _as_json(imaginary)}
    if isinstance(value, Sequence):
        return [_as_json(item) for item in value]
    return hex(value)


class KnownAnswers:
    """The records of one scheme, named as a prime with an optional ``_compressed``."""

    def __init__(
        self,
        name: str,
        message_bytes: int | None = None,
        jobs: int | None = None,
        progress: Progress = silent,
    ) -> None:
        prime = re.sub(r"(?i)[_\s-]*compressed\s*$", "", name)
        compressed = prime != name
        parameters = Parameters(prime, message_bytes=message_bytes)
        self.name = f"SIKEp{parameters.prime.bits}"
        if compressed:
            self.name += "_compressed"
        self._variant = _Variant(parameters.prime.expression, compressed, parameters.message_bytes)
        self._jobs = jobs
        self._progress = progress
        # A prime that does not suit the scheme is refused now, and not inside a worker.
        _scheme(self._variant)

    def _answers(self, seeds: Sequence[bytes]) -> Iterator[dict[str, bytes]]:
        answers = ordered_map(partial(_answer, self._variant), seeds, self._jobs)
        for done, answer in enumerate(answers, 1):
            self._progress(self.name, done, len(seeds))
            yield answer

    def text(self, count: int) -> str:
        """Return the ``.rsp`` file with the first ``count`` records."""
        lines = [f"# {self.name}", ""]
        for number, answer in enumerate(self._answers(_seeds(count))):
            lines.append(f"count = {number}")
            lines += [f"{name} = {answer[name].hex().upper()}" for name in FIELDS]
            lines.append("")
        return "\n".join(lines) + "\n"

    def _first_difference(
        self, record: _Record, answer: dict[str, bytes]
    ) -> RecordDifference | None:
        for name in FIELDS:
            line, theirs = record.fields[name]
            ours = answer[name]
            if theirs == ours:
                continue
            if len(theirs) != len(ours):
                detail = f"{len(theirs)} bytes, where {self.name} has {len(ours)}"
            else:
                k = next(k for k in range(len(ours)) if theirs[k] != ours[k])
                detail = f"byte {k} is {theirs[k]:02X}, and should be {ours[k]:02X}"
            return RecordDifference(record=record.number, field=name, line=line, detail=detail)
        return None

    def verify(self, text: str, count: int | None = None) -> Verification:
        """Recompute the records of a file from their seeds: all, or the first ``count``."""
        records = _read(text)
        if count is not None and not 1 <= count <= len(records):
            raise InputError(f"the file has {len(records)} records, so {count} cannot be verified")
        records = records[:count]
        answers = self._answers([record.fields["seed"].value for record in records])
        for done, (record, answer) in enumerate(zip(records, answers)):
            difference = self._first_difference(record, answer)
            if difference:
                return Verification(agreeing=done, difference=difference)
        return Verification(agreeing=len(records), difference=None)

    def intermediate_values(self, number: int) -> dict[str, object]:
        """Return a JSON document of one record, with what each phase computes on the way."""
        seed = _seeds(number + 1)[-1]
        # The shared scheme remembers its last key, and would skip those steps.
        sike = _new_scheme(self._variant)
        log: list[Note] = []
        sike.exchange.log = log
        fields: dict[str, object] = {}
        phases = {}
        for phase, added in zip(("keypair", "encapsulate", "decapsulate"), _phases(sike, seed)):
            fields |= {name: _as_json(value) for name, value in added.items()}
            phases[phase] = [{"name": note.name, "value": _as_json(note.value)} for note in log]
            log.clear()
        return {"format_version": 1, "scheme": self.name, "count": number, **fields, **phases}
