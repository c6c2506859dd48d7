"""Compiled loops. Kernels that call each other share a file, as numba's cache misses edits across files."""
