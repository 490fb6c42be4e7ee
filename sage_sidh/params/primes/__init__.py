"""
Getting from what a user types to a proved prime.

``reading`` accepts the name of one of the ``presets`` or an expression, and ``primality`` proves
the number prime. Nothing here computes a table, so ``check`` may use it too.
"""
