"""What a verdict on a user's code says, beyond what one on a paper's claim does."""

from typing import TypedDict


class Aliasing(TypedDict):
    """The ways in which a C function's arguments may share memory, such as ``Q = P``."""

    right: list[str]
    wrong: list[str]
    undecided: list[str]


class PathRecord(TypedDict):
    """One way through a function's tests, in one case."""

    tests: list[str]
    #: A verdict, or ``impossible`` if it is proved that no input of the case takes the path.
    verdict: str
    cost: str | None


class CaseRecord(TypedDict):
    """How a formula fares in one case of its specification."""

    case: str
    #: A verdict, or ``not covered``.
    verdict: str
    #: Whether the verdict on the whole depends on it.
    claimed: bool
    note: str
    #: What a proof takes for granted, beyond the assumptions of the whole.
    assumptions: list[str]
    degenerate: list[str]
    excluded_characteristics: list[int]
    paths: list[PathRecord]


class Details(TypedDict, total=False):
    """The keys of ``Result.details``. Each is present only where it applies."""

    #: The ``name`` and the ``sha256`` of the specification's file, if a user wrote it.
    user_specification: dict[str, str]
    #: The rational factor by which some results are off, where the specification allows one.
    constants: dict[str, str]
    #: What the curve constants hold, as declared or as found.
    convention: str
    #: The expression that was found for each curve constant which the user left open.
    found_inputs: dict[str, str]
    found_outputs: dict[str, str]
    #: The codomain's coefficient, if the specification has two models, and plus or minus.
    model: str
    model_name: str
    #: The values that the user has fixed: assumed symbols, and integers and flags.
    preconditions: list[str]
    #: The steps that a text from a paper was taken to mean.
    read_as: list[str]
    #: The inputs that the user allows to be overwritten.
    clobbers: list[str]
    #: The results of the specification that the outputs do not determine.
    unchecked: list[str]
    aliasing: Aliasing
    #: Each case of the specification, and in words the inputs that are in none.
    coverage: list[CaseRecord]
    left_out: list[str]
    #: Why a manifest expects a refutation.
    known_fault: str
    #: What is known of each square root in the code.
    roots: list[str]
    #: The primitives and constants of a library file that were taken on trust, or tested on limbs.
    trusted: list[str]
    tested: list[str]
    #: For a refutation: other readings under which the code is right, and one-token changes.
    causes: list[str]
    repairs: list[str]
