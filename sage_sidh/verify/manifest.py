"""A TOML file that lists a library's functions, so that its CI keeps them proved."""

from pathlib import Path
from typing import Any

from sage_sidh.errors import InputError
from sage_sidh.program.library import checked_table, read_toml_file
from sage_sidh.progress import Progress, silent
from sage_sidh.verify.limits import DEFAULT_SECONDS
from sage_sidh.verify.prove import prove
from sage_sidh.verify.results import Report, Result
from sage_sidh.workers import ordered_map

#: What may stand at the top as a default, or in one function.
_SHARED = {"library": str, "file": str, "sources": list, "defines": dict}
_OWN = dict.fromkeys(
    ("id", "name", "eval_function", "spec", "in", "out", "assume", "model", "cost"), str
)


def _prove(entry: dict[str, Any]) -> Result:
    label = entry.pop("id")
    try:
        result = prove(**entry)
    except InputError as error:
        raise InputError(f"{label}: {error}") from None
    result.id = label
    return result


def _entry(table: dict[str, Any], what: str, manifest: Path, root: Path) -> dict[str, Any]:
    for key in ("file", "spec", "out"):
        if key not in table:
            raise InputError(f"{what} has no {key}")
    defines = {k: None if v is False else v for k, v in table.get("defines", {}).items()}
    if not all(value is None or type(value) is int for value in defines.values()):
        raise InputError(f"{what}: each of defines must be an integer, or false if it is unset")
    library = table.get("library", "") if "name" in table else ""
    renamed = {"name": "function", "in": "inputs", "out": "outputs"}
    return {
        **{renamed.get(key, key): value for key, value in table.items() if key != "file"},
        "id": table.get("id") or table.get("name") or Path(table["file"]).stem,
        "defines": defines,
        "source": root / table["file"],
        "sources": [root / str(name) for name in table.get("sources", ())],
        "library": manifest.parent / library if library.lower().endswith(".toml") else library,
    }


def prove_manifest(
    path: str | Path,
    root: str | Path | None = None,
    *,
    time_limit: float = DEFAULT_SECONDS,
    certificates: bool = False,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Report:
    r"""
    Run :func:`prove` on every function of a manifest. Its files are relative to ``root``, by
    default the manifest's own folder. A cost that differs from the listed one is a failure.

    EXAMPLES::

        sage: from pathlib import Path
        sage: from sage_sidh import prove_manifest
        sage: folder = Path(tmp_dir())
        sage: _ = (folder / "scale.op3").write_text("x = X/Z")
        sage: _ = (folder / "proofs.toml").write_text(
        ....:     '[[function]]\nfile = "scale.op3"\nspec = "xmul:1"\n'
        ....:     'in = "X=X, Z=Z"\nout = "x=X/Z"')
        sage: list(prove_manifest(folder / "proofs.toml"))
        [scale: proved, 1I+1M]
    """
    path = Path(path)
    defaults = read_toml_file(path, {**_SHARED, "function": list})
    entries = []
    for number, table in enumerate(defaults.pop("function", []), 1):
        what = f"function {number} of {path}"
        own = checked_table(table, what, _SHARED | _OWN)
        entry = _entry(defaults | own, what, path, Path(root or path.parent))
        entries.append({**entry, "time_limit": time_limit, "certificate": certificates})
    labels = [entry["id"] for entry in entries]
    if not entries or len(set(labels)) < len(labels):
        raise InputError(
            f"{path} must list at least one [[function]], and give an id to any that repeats"
        )
    report = Report()
    for result in ordered_map(_prove, entries, jobs):
        report.append(result)
        progress("proving", len(report), len(entries))
    return report
