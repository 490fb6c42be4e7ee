"""Primes, bases, strategies and tables; limb layouts; and the C, Rust and JSON writers."""
