"""What became of each function in the files of a manifest, whether or not the manifest lists it."""

from collections import Counter
from typing import NamedTuple

NOT_COVERED = "not covered"
_NO_REASON = "no reason is given"


class FunctionRecord(NamedTuple):
    """A function, the worst verdict of its entries or ``not covered``, and why it is left out."""

    file: str
    name: str
    verdict: str
    why: str = ""


class Inventory(NamedTuple):
    """The ``functions`` of some files, and how the manifest's account of those left out fails."""

    functions: list[FunctionRecord]
    failures: list[str]

    def summary(self) -> str:
        """Return how many functions have each verdict."""
        counts = Counter(function.verdict for function in self.functions)
        order = ("proved", "refuted", "undecided", NOT_COVERED)
        files = len({function.file for function in self.functions})
        return (
            f"Of {len(self.functions)} function{'' if len(self.functions) == 1 else 's'} in "
            f"{files} file{'' if files == 1 else 's'}: "
            + ", ".join(f"{counts[verdict]} {verdict}" for verdict in order if counts[verdict])
        )

    def lines(self) -> list[str]:
        """Return the summary, the functions that are left out for each reason, and the failures."""
        repeated = Counter(function.name for function in self.functions)
        by_reason: dict[str, list[str]] = {}
        for file, name, verdict, why in self.functions:
            if verdict == NOT_COVERED:
                shown = f"{name} of {file}" if repeated[name] > 1 else name
                by_reason.setdefault(why or _NO_REASON, []).append(shown)
        left = [f"Not covered ({why}): {', '.join(names)}" for why, names in by_reason.items()]
        return [self.summary(), *left, *(f"Fails: {failure}" for failure in self.failures)]

    def record(self) -> dict[str, object]:
        """Return the inventory as plain data."""
        return {"functions": [k._asdict() for k in self.functions], "failures": self.failures}
