"""Running a compiler in an empty folder, within limits of time and memory."""

import fcntl
import hashlib
import json
import os
import re
import resource
import signal
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from time import monotonic
from typing import IO

import psutil

from sage_sidh._support.errors import InputError

MAX_SECONDS = 30.0
MAX_BYTES = 2 * 2**30
MAX_OUTPUT_BYTES = 256 * 2**20

_POLL_SECONDS = 0.005
_ERRORS_SHOWN = 3
_store: ContextVar[Path | None] = ContextVar("store", default=None)


class CompileError(InputError):
    """A source that does not compile. ``errors`` has each message, after its file and line."""

    def __init__(self, log: str) -> None:
        lines = ["".join(filter(str.isprintable, line[:400])) for line in log.splitlines()]
        lines = [line for line in lines if not line.startswith("error: aborting due to")]
        self.errors = [line for line in lines if re.search(r"\berror\b.*:", line)] or lines[:1]
        super().__init__("; ".join(self.errors[:_ERRORS_SHOWN]) or "the compiler gave no result")


@contextmanager
def compiling_once() -> Iterator[None]:
    """
    Within this block, and in the processes that it forks, no command is run twice. The sources must
    not change meanwhile. Nothing is remembered afterwards.
    """
    with TemporaryDirectory() as folder:
        token = _store.set(_store.get() or Path(folder))
        try:
            yield
        finally:
            _store.reset(token)


def run_compiler(
    command: Sequence[str],
    files: Mapping[str, str],
    environment: Mapping[str, str],
    seconds: float | None = None,
    folder: Path | None = None,
) -> str:
    """Return what a compiler prints, run in ``folder`` or else in one with only ``files``."""
    return once(
        [command, files, environment, str(folder)],
        lambda: _run(command, files, environment, seconds or MAX_SECONDS, folder),
    )


def once(task: object, compute: Callable[[], str]) -> str:
    """Return ``compute()``. Within :func:`compiling_once`, no equal ``task`` is done again."""
    store = _store.get()
    if store is None:
        return compute()
    key = hashlib.sha256(json.dumps(task).encode()).hexdigest()
    with (store / f"{key}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (store / key).exists():
            (store / f"{key}.new").write_text(compute(), encoding="utf-8")
            (store / f"{key}.new").rename(store / key)
        return (store / key).read_text(encoding="utf-8")


def _run(
    command: Sequence[str],
    files: Mapping[str, str],
    environment: Mapping[str, str],
    seconds: float,
    given_folder: Path | None,
) -> str:
    with TemporaryDirectory() as folder, TemporaryFile() as output, TemporaryFile() as log:
        for name, text in files.items():
            path = Path(folder, name).resolve()
            if not path.is_relative_to(Path(folder).resolve()):
                raise InputError(f"{name} lies outside the compiler's folder")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8", errors="surrogateescape")
        try:
            process = subprocess.Popen(
                command,
                cwd=given_folder or folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=log,
                start_new_session=True,
            )
        except OSError as error:
            raise InputError(f"cannot start the compiler {command[0]}: {error.strerror}") from None
        try:
            # If we are killed, this is what ends the compiler. Only Linux offers it.
            with suppress(AttributeError, OSError, ValueError):
                resource.prlimit(process.pid, resource.RLIMIT_CPU, (int(seconds) * 4 + 5,) * 2)
            _watch(process, [output, log], seconds)
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
        stream = log if process.returncode else output
        stream.seek(0)
        text = stream.read().decode(errors="replace")
    if process.returncode:
        raise CompileError(text)
    return text


def _watch(process: subprocess.Popen[bytes], outputs: Sequence[IO[bytes]], seconds: float) -> None:
    """Wait for a compiler to end, or to pass a limit."""
    start, polls = monotonic(), 0
    while process.poll() is None:
        with suppress(subprocess.TimeoutExpired):
            process.wait(_POLL_SECONDS)
        polls += 1
        if monotonic() > start + seconds:
            raise InputError(f"the compiler ran past its limit of {seconds:g} s")
        if sum(os.fstat(output.fileno()).st_size for output in outputs) > MAX_OUTPUT_BYTES:
            raise InputError(f"the compiler wrote more than {MAX_OUTPUT_BYTES >> 20} MiB")
        if polls % 20 == 0 and _memory(process.pid) > MAX_BYTES:
            raise InputError(f"the compiler passed its memory limit of {MAX_BYTES >> 20} MiB")


def _memory(pid: int) -> int:
    """Return the memory of a process and of those that it has started."""
    try:
        parent = psutil.Process(pid)
        return sum(p.memory_info().rss for p in (parent, *parent.children(recursive=True)))
    except psutil.Error:
        return 0
