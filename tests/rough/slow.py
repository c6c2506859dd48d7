"""Fuzzy-rough dependency straight from its definition (Jensen and Shen 2009)."""

import numpy as np


def similarity(column, nominal=False):
    if nominal:
        return (column[:, None] == column).astype(float)
    return np.maximum(0, 1 - np.abs(column[:, None] - column) / (column.std(ddof=1) or 1))


def dependency(X, y, columns, nominal=()):
    relation = np.ones((len(y), len(y)))
    for column in columns:
        relation = np.maximum(0, relation + similarity(X[:, column], column in nominal) - 1)
    lower = [np.minimum(1, 1 - relation + (y == label)).min(axis=1) for label in set(y)]
    return np.max(lower, axis=0).mean()


def fitness(X, y, columns, alpha=0.9):
    return alpha * dependency(X, y, columns) + (1 - alpha) * (1 - len(columns) / X.shape[1])


def quickreduct(X, y):
    chosen, gamma = [], 0
    while rest := [column for column in range(X.shape[1]) if column not in chosen]:
        gammas = np.array([dependency(X, y, [*chosen, column]) for column in rest])
        if gammas.max() <= gamma + 1e-12:
            break
        chosen.append(rest[np.argmax(gammas >= gammas.max() - 1e-12)])
        gamma = gammas.max()
    return chosen


def crowded(seed, n=40, p=20, classes=3):
    """Twin samples of two factors, so that even large subsets leave samples close to other classes."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n // 2, 2))[np.arange(n) // 2][:, np.arange(p) % 2] + rng.normal(
        size=(n, p)
    ) * rng.uniform(0.005, 0.06, p)
    return X, rng.permutation(n) % classes
