"""What a specification's results must be, according to Sage's own curves and isogenies."""

import re

from sage.all import GF, ZZ, EllipticCurve, matrix, vector


def _curve(a):
    return EllipticCurve([0, a, 0, 1, 0])


def _pair(suffix, x):
    return {f"x{suffix}": x, f"X{suffix}": x, f"Z{suffix}": 1}


def _isogeny(given, degree, sign):
    """Move Sage's isogeny to the Montgomery model that fixes 0 and sends 1 to ``sign``."""
    K = _curve(given["a"]).lift_x(given["xK"], extend=True)
    K.set_order(ZZ(degree))
    phi = K.curve().isogeny(K)
    image, codomain = phi.x_rational_map(), phi.codomain()
    scale = (image(1) - image(0)) * (1 if degree % 2 else sign)
    a = (codomain.a2() + 3 * image(0)) / scale
    point = _pair("", (image(given["x"]) - image(0)) / scale) if "x" in given else {}
    return {"a": a, "A": a, "C": 1, **point}


def _miller(given, n):
    E = _curve(given["a"])
    P, U, origin = E(given["x"], given["y"]), E(given["xU"], given["yU"]), E(0, 0)
    x, y = (n * P).xy()
    results = {"V1": x**2, "V2": x, "V3": 1, "V4": y, "ly": 1}
    if n == 2:
        value, slope = P._miller_(U, n), (P.y() + y) / (P.x() - x)
        results |= {"lx": slope, "l0": slope * x + y, "v0": x}
    else:
        value = P._miller_(U + origin, n) / P._miller_(origin, n)
        # The Miller function times the vertical is the parabola, and four points fix that.
        points = U, -U, 2 * U, origin
        system = matrix([[1, R.x(), R.x() ** 2, R.y()] for R in points])
        parabola = system.solve_right(vector(P._miller_(R, n) * (R.x() - x) for R in points))
        results |= zip(("l0", "l1", "l2", "ly"), parabola)
    f = given["f"] ** n * value
    return {**results, "f": f, "top": f, "bottom": 1}


def results(spec, sign, given):
    """Return the results at the ``given`` values, or nothing if the spec is not about curves."""
    name, number = re.fullmatch(r"(.*?):?(\d*)(?:\.curve)?", spec).groups()
    n = int(number or {"xdbl": 2, "xtpl": 3, "cyclo.square": 2, "cyclo.cube": 3}.get(name, 0))
    if name in ("xdbl", "xtpl", "xmul", "xmultiples"):
        P = _curve(given["a"]).lift_x(given["x"], extend=True)
        labels = {str(k): k for k in range(1, n + 1)} if name == "xmultiples" else {"": n}
        return {k: v for label, m in labels.items() for k, v in _pair(label, (m * P).x()).items()}
    if name in ("xadd", "xdbladd", "xdiff", "recover_y", "coefficient"):
        P, Q = (_curve(given["a"])(given[f"x{N}"], given[f"y{N}"]) for N in "PQ")
        R = {"xdiff": P - Q, "recover_y": Q}.get(name, P + Q)
        assert (P - Q).x() == given["xD"]
        curve = {"a": given["a"], "A": given["a"], "C": 1}
        return {**_pair("", R.x()), "y": R.y(), **_pair("2", (2 * P).x()), **curve}
    if name == "entangled":
        S1, S2 = (_curve(given["a"])(given[f"x{k}"], given[f"y{k}"]) for k in "12")
        return _pair("", (S1 - S2).x())
    if name == "point":
        return dict(zip("xy", _curve(given["a"])(given["x"], given["y"]).xy()))
    if name == "j":
        return {"j": _curve(given["a"]).j_invariant()}
    if name == "iso":
        return _isogeny(given, n, sign)
    if name == "dual":
        x, y = (n * _curve(given["a0"])(given["xP"], given["yP"])).xy()
        return {**_pair("", x), "y": y}
    if name in ("miller.double", "miller.triple"):
        return _miller(given, ZZ(2 if name == "miller.double" else 3))
    if name.startswith("cyclo."):
        z = given["z"] ** n
        real, imaginary = z.polynomial().padded_list(2)
        return {"z": z, "re": GF(z.parent().characteristic())(real), "im": imaginary}
    return None
