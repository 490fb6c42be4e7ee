"""Checking stored tables by what they mean, with Sage's own fields, curves and pairings."""
