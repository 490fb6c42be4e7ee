"""Every instance of a specification over a small field, to hold against Sage's own curves."""

from sage_sidh.program.model import Algebra, apply


def instances(spec, field, fixed=None):
    """
    Yield the given values and the results at each point that meets the assumptions. A symbol in
    ``fixed`` has that value, and any other scale is 1.
    """
    steps, algebra = spec.recorder.steps, Algebra(field, field.zero())
    vanishing = {relation.wire.index for relation in spec.relations}
    nonzero = {condition.wire.index for condition in spec.nonzero}
    fixed = {**dict.fromkeys(spec.scales, 1), **(fixed or {})}

    def allowed(index, value):
        return not ((index in vanishing and value) or (index in nonzero and not value))

    def extend(values):
        for index in range(len(values), len(steps)):
            step = steps[index]
            if step.op == "input":
                for value in [field(fixed[step.value])] if step.value in fixed else field:
                    if allowed(index, value):
                        yield from extend([*values, value])
                return
            try:
                values.append(apply(step, values, algebra))
            except (ZeroDivisionError, TypeError):
                values.append(None)  # Harmless if an assumption that comes later fails.
            if not allowed(index, values[-1]):
                return
        assert not any(values[lemma.wire.index] for lemma in spec.lemmas)
        yield tuple(
            {name: values[wire.index] for name, wire in names.items()}
            for names in (spec.given, spec.results)
        )

    return extend([])


def abscissa(point):
    """Return the abscissa of one of Sage's points, or ``None`` at infinity."""
    return point.x() if point else None


def quotient(values, suffix=""):
    """Return `X/Z`, or ``None`` at infinity."""
    X, Z = values[f"X{suffix}"], values[f"Z{suffix}"]
    assert X or Z
    return X / Z if Z else None
