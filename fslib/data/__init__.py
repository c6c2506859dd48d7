"""Data sets: the catalog, the readers and the checks."""
