"""Checks on concrete instances, for what identities cannot see: branches, loops and non-units."""
