import subprocess
import sys

# Results of many small lists make the pool's own thread start a collection, if it may.
GARBAGE_DURING_A_MAP = """
import gc
from sage.all import pari
from sage_sidh._support.workers import ordered_map

def lists(_):
    return [[gc.isenabled()] for _ in range(100000)]

for _ in range(3):
    gc.collect()
    gc.set_threshold(5000, 1, 1)
    for k in range(50):
        cycle = [pari(2**200 + k) * 3, pari(k).factor()]
        cycle.append(cycle)
    del cycle
    print(*(result[0][0] for result in ordered_map(lists, range(2), 2)), gc.isenabled())
"""


def test_no_other_thread_frees_objects_of_pari():
    command = [sys.executable, "-c", GARBAGE_DURING_A_MAP]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stderr == ""
    assert done.stdout.split() == ["True"] * 9
