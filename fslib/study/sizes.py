"""The numbers of features that a study evaluates."""

from collections.abc import Iterable


def resolve_sizes(sizes: Iterable[int | str], n_features: int) -> list[int]:
    """Rising sizes, each once: capped at `n_features`, with `median` at the middle of the ranking.

    >>> resolve_sizes([5, 10, 50, "median"], 7)
    [4, 5, 7]
    """
    return sorted({n_features // 2 + 1 if size == "median" else min(int(size), n_features) for size in sizes})
