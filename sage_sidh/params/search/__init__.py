"""
Finding all primes of a shape such as ``2^a*3^b-1``.

``shape`` reads the shape, and ``candidates`` lists its numbers in batches. ``sieve`` discards those
with a small factor, ``find`` tests and proves the rest, and ``checkpoint`` lets a search resume.
"""
