"""
Outputs that are bound to a specification's inputs.

In an output, a name that is a result means the result. Any other name still means the input, as the
coefficient ``a`` does after a doubling. That misleads where the specification changes the very
thing that the name describes: code which forgets to update it would be proved.

EXAMPLES::

    sage: from sage_sidh import prove
    sage: prove("U = X; V = Y; r = re", "torus.power:1", "X, Y, re", "U=X, V=Y, r=re")
    Traceback (most recent call last):
    ...
    InputError: in an output re would mean the input; write the result in terms of X, Y
"""

from sage_sidh._support.errors import InputError
from sage_sidh.verify.prover.obligation import Bindings
from sage_sidh.verify.specs.model import Specification

#: The names that describe one thing: a curve, a point or an element, and a Miller function.
_SYNONYMS = (
    {"a", "A", "C", "ea", "ed"},
    {"x", "y", "z", "t", "X", "Y", "Z", "T", "re", "im"},
    {"f", "top", "bottom"},
)


def given_names(spec: Specification, outputs: Bindings) -> list[str]:
    """Return the inputs that outputs are bound to, unless one may be taken for a result."""
    used = dict.fromkeys(name for value in outputs.values() for name in value.names)
    given = [name for name in used if spec.results and name not in {*spec.results, "i"}]
    for synonyms in _SYNONYMS:
        results = [name for name in spec.results if name in synonyms]
        stale = [name for name in given if name in synonyms]
        if results and stale:
            raise InputError(
                f"in an output {stale[0]} would mean the input; "
                f"write the result in terms of {', '.join(results)}"
            )
    return given
