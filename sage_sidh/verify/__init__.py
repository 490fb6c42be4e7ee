"""Specifications and derivations, the prover, the catalogue of claims, and checks of tables."""
