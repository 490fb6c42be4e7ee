r"""
A TOML file that lists a library's functions, so that its CI keeps them proved.

Each ``[[function]]`` table holds the arguments of one call of :func:`~sage_sidh.prove`, and may pin
the caveats of its verdict; see :mod:`~sage_sidh.verify.user_code.pins`. A fault in the manifest
itself stops the run. A function that cannot be read is ``undecided``, and the others still get
their verdicts. What the manifest leaves out is counted by
:mod:`~sage_sidh.verify.user_code.omissions`.
"""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from glob import glob
from pathlib import Path
from typing import Any, NamedTuple

from sage_sidh._support.arguments import (
    as_flag,
    as_integer,
    as_list,
    as_number,
    as_path,
    as_text,
    optional,
    require_function,
)
from sage_sidh._support.errors import InputError
from sage_sidh._support.progress import Progress, silent
from sage_sidh._support.threads import require_main_thread
from sage_sidh._support.toml_tables import checked_table, read_toml_file
from sage_sidh._support.workers import ordered_map
from sage_sidh.readers.library import macros
from sage_sidh.readers.llvm.compiler import compiling_once
from sage_sidh.readers.llvm.rust_build import expecting
from sage_sidh.verify.prover.finding import Finding
from sage_sidh.verify.prover.limits import DEFAULT_SECONDS, Deadline
from sage_sidh.verify.results import Report, Result
from sage_sidh.verify.specs.family import is_file
from sage_sidh.verify.user_code.omissions import Listed, inventory
from sage_sidh.verify.user_code.pins import PINS, broken_pins, open_constants, unnamed_models
from sage_sidh.verify.user_code.prove import prove

_MAX_TIME_FACTOR = 100

#: What may stand at the top as a default, or in one function.
_SHARED_KEYS = {
    "library": str,
    "file": str,
    "sources": list,
    "defines": dict,
    "include": list,
    "std": str,
    "field": str,
    "features": list,
    "compile_commands": str,
    "time_factor": int,
    **dict.fromkeys(PINS, list),
}
_OWN_KEYS: dict[str, type] = dict.fromkeys(
    (
        "id",
        "name",
        "eval_function",
        "lines",
        "spec",
        "in",
        "out",
        "assume",
        "clobbers",
        "model",
        "cost",
    ),
    str,
)
_OWN_KEYS |= {"cases": list, "expect": str, "why": str}
#: What stands only at the top: the entries, and what the manifest says of the functions it counts.
_TOP_KEYS = dict.fromkeys(("function", "not_covered", "files", "also"), list)


@dataclass(frozen=True)
class _Entry:
    """One ``[[function]]``, with its defaults filled in and its paths resolved."""

    id: str
    table: dict[str, Any]
    source: Path
    sources: list[Path]
    library: str | Path | None
    defines: dict[str, int | str | None]
    include: list[Path]
    compile_commands: Path | None


def _entry(table: dict[str, Any], what: str, manifest: Path, root: Path) -> _Entry:
    """Return the entry of a table whose keys have been checked."""
    for key in ("file", "spec", "out"):
        if key not in table:
            raise InputError(f"{what} has no {key}")
    if table.get("time_factor", 1) not in range(1, _MAX_TIME_FACTOR + 1):
        raise InputError(f"{what}: time_factor must be from 1 to {_MAX_TIME_FACTOR}")
    if table.get("expect", "proved") not in ("proved", "refuted"):
        raise InputError(f"{what}: expect must be proved or refuted")
    if (table.get("expect") == "refuted") != bool(table.get("why", "").strip()):
        raise InputError(f'{what}: expect = "refuted" and why = "the known fault" go together')
    # Only C and Rust have named functions, so a default library does not concern a text file.
    library = table.get("library") if "name" in table else None
    if library and library.lower().endswith(".toml"):
        library = manifest.parent / library
    if is_file(table["spec"]):
        table = table | {"spec": str(manifest.parent / table["spec"])}
    return _Entry(
        id=table.get("id") or table.get("name") or Path(table["file"]).stem,
        table=table,
        source=root / table["file"],
        sources=[root / str(name) for name in table.get("sources", ())],
        library=library,
        defines=macros(table.get("defines", {}), what),
        include=[root / str(name) for name in table.get("include", ())],
        compile_commands=root / table["compile_commands"] if "compile_commands" in table else None,
    )


class _Manifest(NamedTuple):
    """The entries, patterns for more files to count, and why each of some functions is left out."""

    entries: list[_Entry]
    files: list[str]
    reasons: dict[str, str]


def _reasons(tables: list[Any], path: Path) -> dict[str, str]:
    """Return the reason for each function of the ``[[not_covered]]`` tables."""
    reasons: dict[str, str] = {}
    for table in tables:
        what = f"a [[not_covered]] of {path}"
        table = checked_table(table, what, {"why": str, "functions": list})
        if not table.get("why", "").strip() or not table.get("functions"):
            raise InputError(f"{what} needs a list of functions, and why they are left out")
        for name in as_list(table["functions"], f"the functions of {what}", as_text):
            if name.strip() in reasons:
                raise InputError(f"{path} gives two reasons for leaving out {name}")
            reasons[name.strip()] = " ".join(table["why"].split())
    return reasons


def _read(path: Path, root: Path | None, is_outermost: bool = True) -> _Manifest:
    """
    Return what a manifest lists, with the entries of those that it runs ``also``. Without a
    ``root``, the files of each manifest are beside it.
    """
    defaults = read_toml_file(path, _SHARED_KEYS | _TOP_KEYS)
    tables, left_out, files, others = (defaults.pop(key, []) for key in _TOP_KEYS)
    entries = []
    for number, table in enumerate(tables, 1):
        what = f"function {number} of {path}"
        own = checked_table(table, what, _SHARED_KEYS | _OWN_KEYS)
        entries.append(_entry(defaults | own, what, path, root or path.parent))
    for name in as_list(others, f"also, in {path}", as_text):
        if not is_outermost:
            raise InputError(f"{path} is run by another manifest, so it may not run any itself")
        taken = {entry.id for entry in entries}
        for entry in _read(path.parent / name, root, is_outermost=False).entries:
            label = f"{entry.id} in {Path(name).stem}" if entry.id in taken else entry.id
            entries.append(replace(entry, id=label))
    if not entries:
        raise InputError(f"{path} must list at least one [[function]]")
    name, count = Counter(entry.id for entry in entries).most_common(1)[0]
    if count > 1:
        raise InputError(f"{path} has {count} functions called {name}; give each its own id")
    return _Manifest(
        entries, as_list(files, f"files, in {path}", as_text), _reasons(left_out, path)
    )


def _files(manifest: _Manifest, root: Path) -> list[Path]:
    """Return the files whose functions are counted."""
    files = [entry.source for entry in manifest.entries if "name" in entry.table]
    for pattern in manifest.files:
        if not (found := sorted(glob(pattern, root_dir=root))):
            raise InputError(f"files names {pattern}, and there is no such file in {root}")
        files += [root / name for name in found]
    return files


def manifest_ids(path: Path) -> list[str]:
    """Return the ids that the results of a manifest will have."""
    return [entry.id for entry in _read(path, None).entries]


def _prove(time_limit: float, certify: bool, cc: str | None, build: bool, entry: _Entry) -> Result:
    """Return the verdict on one entry, with each way in which it falls short of the manifest."""
    table = entry.table
    try:
        result = prove(
            entry.source,
            table["spec"],
            inputs=table.get("in", ""),
            outputs=table["out"],
            function=table.get("name"),
            eval_function=table.get("eval_function"),
            lines=table.get("lines"),
            library=entry.library,
            sources=entry.sources,
            defines=entry.defines,
            include=entry.include,
            std=table.get("std"),
            compile_commands=entry.compile_commands,
            cc=cc if "name" in table else None,
            build=build and "name" in table,
            field=table.get("field") if "name" in table else None,
            features=table.get("features", ()) if "name" in table else (),
            assume=table.get("assume", ""),
            clobbers=table.get("clobbers", ""),
            cases=table.get("cases", ()),
            model=table.get("model"),
            cost=table.get("cost"),
            time_limit=time_limit * table.get("time_factor", 1),
            certificate=certify,
        )
    except InputError as error:
        return Result(
            id=entry.id,
            source=str(entry.source),
            statement=table["spec"],
            expected="proved",
            finding=Finding("undecided", f"refused: {error}"),
            is_users=True,
        )
    result.id = entry.id
    if table.get("expect") == "refuted":
        result.expected, result.details["known_fault"] = "refuted", table["why"]
        if result.verdict == "proved":
            result.failures.append("the known fault is gone; remove expect and why")
    if result.verdict == "proved":
        result.failures += open_constants(result, table) + broken_pins(result, table)
    return result


def prove_manifest(
    path: str | Path,
    root: str | Path | None = None,
    *,
    time_limit: float = DEFAULT_SECONDS,
    certificates: bool = False,
    cc: str | None = None,
    build: bool = False,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Report:
    r"""
    Run :func:`prove` on every function of a manifest. Its files are relative to ``root``, by
    default the manifest's own folder. ``cc`` is the command of a clang to use in place of ours.
    With ``build``, cargo compiles each Rust file's crate, and so runs its build scripts and macros.

    The report is ``ok`` only if every function is proved, leaves no convention or disputed model
    open, and has the cost and the caveats that the manifest lists. A known fault must be refuted
    instead. The report's ``inventory`` says what became of every function in the manifest's files.

    EXAMPLES::

        sage: from pathlib import Path
        sage: from sage_sidh import prove_manifest
        sage: folder = Path(tmp_dir())
        sage: _ = (folder / "scale.op3").write_text("x = X/Z")
        sage: _ = (folder / "proofs.toml").write_text(
        ....:     '[[function]]\nfile = "scale.op3"\nspec = "xmul:1"\n'
        ....:     'in = "X=X, Z=Z"\nout = "x=X/Z"\ndegenerate = []')
        sage: list(prove_manifest(folder / "proofs.toml"))
        [scale: proved, 1I+1M]

    A change that keeps the formula right, but makes it divide by zero at `x = 0`, breaks the pin::

        sage: _ = (folder / "scale.op3").write_text("x = X^2/(X*Z)")
        sage: report = prove_manifest(folder / "proofs.toml")
        sage: report.ok, report[0].failures
        (False, ['the caveats have changed; if they are acceptable, write: degenerate = ["x = 0"]'])
    """
    require_main_thread()
    path, certificates = as_path(path, "path"), as_flag(certificates, "certificates")
    # A bad limit is a fault of the call, not of each function.
    time_limit = Deadline(as_number(time_limit, "time_limit")).seconds
    jobs = optional(as_integer, jobs, "jobs")
    require_function(progress, "progress")
    root = optional(as_path, root, "root")
    manifest, root = _read(path, root), root or path.parent
    entries, files = manifest.entries, _files(manifest, root)
    report = Report()
    prove_entry = partial(
        _prove, time_limit, certificates, optional(as_text, cc, "cc"), as_flag(build, "build")
    )
    functions = [
        (entry.source, entry.table[key])
        for entry in entries
        for key in ("name", "eval_function")
        if key in entry.table and entry.source.suffix.lower() == ".rs"
    ]
    with compiling_once(), expecting(functions):
        for result in ordered_map(prove_entry, entries, jobs):
            report.append(result)
            progress("proving", len(report), len(entries))
    for result, failure in unnamed_models(report, [entry.table for entry in entries]):
        result.failures.append(failure)
    listed = [
        Listed(entry.table[key], [entry.source, *entry.sources], result.verdict)
        for entry, result in zip(entries, report, strict=True)
        for key in ("name", "eval_function")
        if key in entry.table and "lines" not in entry.table
    ]
    report.inventory = inventory(root.resolve(), files, listed, manifest.reasons)
    return report
