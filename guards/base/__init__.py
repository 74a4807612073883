"""Paths, wildcards, text, limits, and all that depends on the platform or on CPython."""
