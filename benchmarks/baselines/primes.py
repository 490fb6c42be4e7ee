"""Baseline: probable primes 2^a*3^b-1 by a loop in PARI. Usage: primes.py LOW HIGH BALANCE."""

import sys
from math import ceil, floor, log2

from cypari2 import Pari

pari = Pari()
low, high, balance = map(int, sys.argv[1:])
for b in range(1, high):
    size = b * log2(3)
    first, last = max(1, size - balance, low - 1 - size), min(size + balance, high - size)
    for a in range(ceil(first), floor(last) + 1):
        if pari(2**a * 3**b - 1).ispseudoprime():
            print(a, b)
