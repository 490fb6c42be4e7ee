import gc
import os

import sage.all
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


def pytest_runtest_setup():
    sage.all.set_random_seed(0)


def pytest_runtest_teardown():
    gc.collect(1)


def pytest_configure():
    # The threads of xdist and Dask must not free PARI objects, so only the teardown collects.
    gc.disable()
    # Tools that were installed beside this Python, such as gp, need no activated environment.
    os.environ["PATH"] += os.pathsep + os.path.join(sage.all.SAGE_LOCAL or "", "bin")
