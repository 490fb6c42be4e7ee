"""How long jobs report their progress. Only the command line shows it."""

from collections.abc import Callable

#: Called with what is being done, the units done and the units in all.
Progress = Callable[[str, float, float], None]


def silent(task: str, done: float, total: float) -> None:
    """Ignore a progress report."""
