r"""
What a manifest demands of a function beyond a proof.

A manifest runs in CI, where only the exit status is read. A slip in the code may leave it right for
another curve constant, on the other model, or on fewer inputs, and so still proved. To make such a
slip fail, a manifest must fix the convention, and the model wherever its functions differ in it. It
may also *pin* each other caveat, by listing exactly what the verdict is to say.

Each message ends with the line that would make the manifest agree with the code.
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from sage_sidh._support.assignments import assignments
from sage_sidh.verify.results import Result

#: Each key that pins a caveat, and how to find that caveat in a result.
PINS: dict[str, Callable[[Result], Sequence[str | int]]] = {
    "unsafe_aliasing": lambda result: result.unsafe_aliasing,
    "unproved_cases": lambda result: result.unproved_cases,
    "unchecked": lambda result: result.details["unchecked"],
    "degenerate": lambda result: result.finding.degenerate,
    "excluded_characteristics": lambda result: result.finding.excluded_characteristics,
}

Table = Mapping[str, Any]


def _line(key: str, value: object) -> str:
    """Return a line of TOML. JSON writes strings, integers and lists of them in the same way."""
    return f"{key} = {json.dumps(value, ensure_ascii=False)}"


def _without_spacing(items: Sequence[object]) -> set[str]:
    return {"".join(str(item).split()) for item in items}


def broken_pins(result: Result, table: Table) -> list[str]:
    """Return a message for each pinned caveat that is not as the manifest says."""
    return [
        f"the caveats have changed; if they are acceptable, write: {_line(key, caveat(result))}"
        for key, caveat in PINS.items()
        if key in table and _without_spacing(table[key]) != _without_spacing(caveat(result))
    ]


def open_constants(result: Result, table: Table) -> list[str]:
    """Return a message if the convention of a curve constant, or a factor, was found by trial."""
    messages = []
    for key, found in (
        ("in", result.details.get("found_inputs")),
        ("out", result.details.get("found_outputs")),
    ):
        if found:
            items = [(name, value or found.get(name)) for name, value in assignments(table[key])]
            text = ", ".join(f"{name}={value}" if value else name for name, value in items)
            messages.append(
                f"the curve constant {', '.join(found)} is left open; if the code should be as it "
                f"is, write: {_line(key, text)}"
            )
    for names, constant in result.details.get("constants", {}).items():
        messages.append(
            f"the results {names} are off by the factor {constant}; if the code should be as it "
            f"is, write {constant}* before each of them in out"
        )
    return messages


def unnamed_models(
    results: Sequence[Result], tables: Sequence[Table]
) -> Iterator[tuple[Result, str]]:
    """If the proved functions are on different models, yield each that does not name its own."""
    modelled = [
        (result, table)
        for result, table in zip(results, tables)
        if result.verdict == "proved" and "model_name" in result.details
    ]
    for result, table in modelled:
        model = result.details["model_name"]
        others = [other.id for other, _ in modelled if other.details["model_name"] != model]
        if others and "model" not in table:
            advice = f"if that is meant, add: {_line('model', model)}"
            yield result, f"it is on another model than {others[0]}; {advice}"
