"""A formula as data: a straight-line program that can be traced, read, counted and compiled."""
