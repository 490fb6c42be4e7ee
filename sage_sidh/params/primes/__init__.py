"""
Getting from what a user types to a proved prime.

``reading`` accepts the name of one of the ``presets`` or an expression, and ``primality`` proves
the number prime. Nothing here computes a table, so ``check`` may use it too. ``sage_integer``
lets a prime act as Sage's integer without loading Sage before it has to.
"""
