"""Preprocessing C without a compiler, for ``check``."""
