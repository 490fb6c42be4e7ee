"""
Every public function refuses an argument of the wrong type, with an error that names it.

Two kinds of name in the manual are left out. The formulas run on any objects that can be added and
multiplied. And the classes of results are not made by users, so only their methods are called.
"""

import inspect
import pkgutil
import re
from functools import cache

import pytest
from support import ROOT

import sage_sidh
from sage_sidh import InputError, find_primes, generate, protocol
from sage_sidh.program.cost import Cost

PRIME = "p434"
SIDH_SCHEMES = ["SIDH", "CompressedSIDH", "CostelloHisilSIDH", "SIDH2017"]
SIKE_SCHEMES = ["SIKE", "CompressedSIKE"]


class Stranger:
    """An object that no argument can be."""

    def __repr__(self):
        return "<?>"


def public_callables():
    """Return the functions, constructors and methods of the API page that take arguments."""
    packages = (sage_sidh, protocol)
    exported = {name: getattr(package, name) for package in packages for name in package.__all__}
    paths = re.findall(r"autoclass:: ([\w.]+)", (ROOT / "docs" / "api.rst").read_text())
    found = {}
    for item in [*exported.values(), *map(pkgutil.resolve_name, paths)]:
        if inspect.isclass(item) and issubclass(item, Exception):
            continue
        if item.__name__ in exported:
            found[item.__name__] = item
        if inspect.isclass(item):
            for name, method in inspect.getmembers(item, inspect.isfunction):
                if (name[0] != "_" or name == "__call__") and "sage_sidh" in method.__module__:
                    found[f"{item.__name__}.{name}"] = method
    return found


def argument_names(function):
    return [name for name in inspect.signature(function).parameters if name != "self"]


CALLABLES = public_callables()
CASES = [(name, argument) for name in CALLABLES for argument in argument_names(CALLABLES[name])]


@cache
def instance(class_name):
    if class_name == "DRBG":
        return protocol.DRBG(bytes(48))
    if class_name == "Cost":
        return Cost({"M": 1})
    if class_name == "EmittedFormulas":
        return sage_sidh.emit("xdbl", formats="c")
    if class_name == "Output":
        return generate(431, formats=["json"])
    if class_name == "Isogeny":
        return protocol.isogeny_chain(instance("Parameters").basis(3)[0])
    return CALLABLES[class_name](PRIME)


@cache
def keys(class_name):
    """Return right values for the arguments of a scheme's methods."""
    scheme = instance(class_name)
    if class_name in SIDH_SCHEMES:
        values = {"side": "A", "secret": 6, "public_key": scheme.public_key("B", 6)}
        if class_name == "SIDH2017":
            values["compressed_key"] = scheme.compress("B", values["public_key"])
            values["public_key"] = scheme.public_key("A", 6)
        return values
    public_key, secret_key = scheme.keypair(protocol.DRBG(bytes(48)))
    ciphertext, _ = scheme.encapsulate(public_key, protocol.DRBG(bytes(48)))
    return {"public_key": public_key, "secret_key": secret_key, "ciphertext": ciphertext}


@pytest.fixture(scope="module")
def right_values(tmp_path_factory):
    """Return a right value for each argument that has no default, by its name."""
    folder = tmp_path_factory.mktemp("arguments")
    (folder / "scale.op3").write_text("x = X/Z")
    (folder / "proofs.toml").write_text(
        '[[function]]\nfile = "scale.op3"\nspec = "xmul:1"\nin = "X=X, Z=Z"\nout = "x=X/Z"\n'
    )
    certificate, script = find_primes("2^a-1", bits=(7, 7))[0].certificate()
    (folder / certificate).write_text(script)
    parameters = instance("Parameters")
    P, Q = parameters.basis(3)
    common = {"prime": PRIME, "parameters": parameters, "ell": 3, "curve": P.curve()}
    common |= {"P": P, "Q": Q, "R1": P + Q, "R2": P - Q, "U": P, "kernel": P, "h": P.x() ** 0}
    common |= {"seed": bytes(48), "length": 1, "folder": folder, "name": "xmul"}
    particular = {
        "find_primes": {"shape": "2^a-1", "bits": (7, 7)},
        "generate": {"prime": 431},
        "check": {"files": instance("Output").write(folder), "prime": 431},
        "recheck": {"path": folder / certificate},
        "prove": {"source": "U = X; V = Z", "spec": "xdbl", "inputs": "X=X, Z=Z"}
        | {"outputs": "U=X, V=Z"},
        "prove_manifest": {"path": folder / "proofs.toml"},
        "check_bindings": {"path": ROOT / "examples" / "constants" / "small" / "field.toml"},
    }
    return common, particular


def call_with_a_stranger(name, argument, right_values):
    common, particular = right_values
    class_name, _, method = name.rpartition(".")
    function = getattr(instance(class_name), method) if class_name else CALLABLES[name]
    if (name, argument) == ("audit", "patterns"):
        return function(Stranger())
    if name == "audit":
        return function("mont.j", **{argument: Stranger()})
    known = dict(common)
    if class_name in SIDH_SCHEMES + SIKE_SCHEMES:
        known |= keys(class_name)
    arguments = dict(particular.get(name, {}))
    for parameter in inspect.signature(function).parameters.values():
        if parameter.default is parameter.empty and parameter.name not in (argument, *arguments):
            arguments[parameter.name] = known[parameter.name]
    return function(**arguments | {argument: Stranger()})


@pytest.mark.parametrize(("name", "argument"), CASES)
def test_an_argument_of_the_wrong_type_is_named(name, argument, right_values):
    with pytest.raises(InputError, match=rf"\b{argument}\b.* must "):
        call_with_a_stranger(name, argument, right_values)
