"""Run Sage's doctester in this Python, with the arguments of ``sage -t``."""

import runpy
import shutil
from importlib.util import find_spec

if __name__ == "__main__":
    if find_spec("sage.doctest.__main__"):
        runpy.run_module("sage.doctest", run_name="__main__", alter_sys=True)
    else:
        # Sage 10.4 has the doctester only as a script, which Sage 10.9 no longer has.
        runpy.run_path(shutil.which("sage-runtests") or "sage-runtests", run_name="__main__")
