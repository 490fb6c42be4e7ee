"""Say why this Python cannot run sage_sidh, before anything is downloaded.

The Makefile runs this with whatever ``python3`` the user has, so it keeps to Python 3.6's syntax.
"""

import argparse
import os
import platform
import shlex
import shutil
import sys
import sysconfig
from importlib.util import find_spec

OLDEST_PYTHON = (3, 11)
#: The newest Python for which passagemath has wheels. A user's own Sage may have a newer one.
NEWEST_PYTHON = (3, 14)
OLDEST_SAGE = (10, 4)

ANOTHER_PYTHON = (
    "Name another with `make PYTHON=python3.12 ...`; your system's packages, pyenv and "
    "conda-forge all have one."
)


def dotted(version: "tuple[int, ...]") -> str:
    return ".".join(map(str, version))


def must_compile() -> bool:
    """Return whether memory-allocator 0.1, which passagemath pins, has no wheel for this Python."""
    return sys.version_info[:2] > (3, 12) or platform.machine() != "x86_64"


def check_version(own_sage: bool) -> None:
    version = sys.version_info[:2]
    if version < OLDEST_PYTHON or (version > NEWEST_PYTHON and not own_sage):
        sys.exit(
            f"Set-up needs Python {dotted(OLDEST_PYTHON)} to {dotted(NEWEST_PYTHON)}, and "
            f"{sys.executable} is {dotted(version)}. {ANOTHER_PYTHON}"
        )


def check_venv() -> None:
    if not find_spec("ensurepip"):
        sys.exit(
            f"{sys.executable} cannot make a virtual environment. "
            f"On Debian and Ubuntu, install python{dotted(sys.version_info[:2])}-venv."
        )


def check_own_sage() -> None:
    from sage.version import version

    if tuple(map(int, version.split(".")[:2])) < OLDEST_SAGE:
        sys.exit(
            f"sage_sidh needs SageMath {dotted(OLDEST_SAGE)} or later, and {sys.executable} has "
            f"{version}. Name a Python without Sage, as in `make PYTHON=/usr/bin/python3 ...`, "
            "to get a newer one from wheels."
        )


def check_interpreter() -> None:
    if platform.python_implementation() != "CPython" or sysconfig.get_config_var("Py_GIL_DISABLED"):
        sys.exit(
            f"Set-up needs the ordinary build of CPython, and {sys.executable} is free-threaded "
            f"or another implementation. {ANOTHER_PYTHON}"
        )


def check_build_tools() -> None:
    version = dotted(sys.version_info[:2])
    reason = f"With Python {version} on {platform.machine()}, one small part of Sage is compiled"
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc")[0]
    if not shutil.which(compiler):
        sys.exit(
            f"{reason}, and the C compiler {compiler} is missing. Install it (on Debian and "
            "Ubuntu, build-essential), or name another in CC."
        )
    header = os.path.join(sysconfig.get_path("include"), "Python.h")
    if not os.path.exists(header):
        sys.exit(
            f"{reason}, and {header} is missing. Install Python's headers (on Debian and "
            f"Ubuntu, python{version}-dev; on Fedora, python3-devel)."
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--own-sage", action="store_true", help="this Python has Sage already")
    own_sage = parser.parse_args().own_sage
    check_version(own_sage)
    check_venv()
    if own_sage:
        check_own_sage()
        return
    check_interpreter()
    if must_compile():
        check_build_tools()


if __name__ == "__main__":
    main()
