"""What a specification's results must be, according to Sage's own curves and isogenies."""

import re

from sage.all import GF, ZZ, EllipticCurve, matrix, prod, vector


def _curve(a):
    return EllipticCurve([0, a, 0, 1, 0])


def _pair(suffix, x):
    return {f"x{suffix}": x, f"X{suffix}": x, f"Z{suffix}": 1}


def _velu(a, kernel_x, degree):
    """Return the kernel generator, the map on abscissas and the codomain."""
    K = _curve(a).lift_x(kernel_x, extend=True)
    K.set_order(ZZ(degree))
    phi = K.curve().isogeny(K)
    return K, phi.x_rational_map(), phi.codomain()


def _moved(given, image, codomain, origin, scale):
    a = (codomain.a2() + 3 * origin) / scale
    point = _pair("", (image(given["x"]) - origin) / scale) if "x" in given else {}
    return {"a": a, "A": a, "C": 1, **point}


def _isogeny(given, degree, sign):
    """Move Sage's isogeny to the Montgomery model that fixes 0 and sends 1 to ``sign``."""
    _, image, codomain = _velu(given["a"], given["xK"], degree)
    scale = (image(1) - image(0)) * (1 if degree % 2 else sign)
    return _moved(given, image, codomain, image(0), scale)


def _unscaled_isogeny(given, degree):
    K, image, codomain = _velu(given["a"], given["xK"], degree)
    x, origin = given["x"], image(0)
    bottom = prod(x - (k * K).x() for k in range(1, degree))
    return {
        "top": (image(x) - origin) * bottom,
        "bottom": bottom,
        "quadratic": codomain.a2() + 3 * origin,
        "linear": (3 * origin + 2 * codomain.a2()) * origin + codomain.a4(),
        "one": 1,
        "unit": 1,
    }


def _affine_tripling(given):
    x, y, xU, yU = (given[name] for name in ("x", "y", "xU", "yU"))
    E, found = _curve(0 * x), {}
    points = {"f": E(x, y)} | ({"g": E(-x, given["i"] * y)} if "i" in given else {})
    for name, P in points.items():
        # Each line passes through P and through the negative of its sum.
        sums = 2 * P, 3 * P
        lines = prod(yU - P.y() - (P.y() + S.y()) / (P.x() - S.x()) * (xU - P.x()) for S in sums)
        verticals = prod(xU - S.x() for S in sums)
        found |= {f"{name}_lines": lines, f"{name}_verticals": verticals}
        found[name] = given[name] ** 3 * lines * verticals ** E.base_ring().characteristic()
    return found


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
    """Return the results at the ``given`` values, or nothing if there is no oracle here."""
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
    if name == "xladder3":
        P, Q = (_curve(given["a"])(given[f"x{N}"], given[f"y{N}"]) for N in "PQ")
        return _pair("", (P + n * Q).x())
    if name == "entangled":
        S1, S2 = (_curve(given["a"])(given[f"x{k}"], given[f"y{k}"]) for k in "12")
        return _pair("", (S1 - S2).x())
    if name == "point":
        return dict(zip("xy", _curve(given["a"])(given["x"], given["y"]).xy()))
    if name == "j":
        return {"j": _curve(given["a"]).j_invariant()}
    if name == "iso":
        return _isogeny(given, n, sign)
    if name == "iso4.origin":
        a = given["a"]
        _, image, codomain = _velu(a, a.parent()(1), 4)
        return _moved(given, image, codomain, image(-1), sign * (2 - a))
    if name == "velu":
        return _unscaled_isogeny(given, n)
    if name == "two_torsion":
        assert _curve(given["a"]).is_on_curve(given["xK"], 0)
        return {"a": given["a"], "A": given["a"], "C": 1}
    if name == "affine.triple":
        return _affine_tripling(given)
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
