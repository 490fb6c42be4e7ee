"""
Finding all primes of a shape such as ``2^a*3^b-1``.

``shape`` reads the shape, and ``query`` checks what else was asked. ``candidates`` lists the
numbers in batches, and ``intervals`` by size if only the smallest are wanted. ``sieve`` discards
those with a small factor, and ``find`` tests and proves the rest. ``checkpoint`` lets a search
resume. Start reading at ``find``.
"""
