"""
The key exchanges and the key encapsulation, with their formats. All were broken in 2022.

``scheme`` holds what the exchanges share. ``sidh`` is the plain one, which takes its kernels from
``fixed_basis``; ``costello_hisil`` allows any odd degree; ``compressed`` and ``sidh2017`` compress
their keys. ``sike`` builds a key encapsulation on them, and ``drbg`` seeds its known answers.
"""
