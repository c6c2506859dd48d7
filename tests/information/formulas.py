"""The Shannon criteria, written slowly from their definitions."""

from collections import Counter
from fractions import Fraction
from itertools import combinations

import numpy as np


def cut(column, bins):
    low, high = Fraction(column.min()), Fraction(column.max())
    return [min(int((Fraction(value) - low) * bins / (high - low)), bins - 1) for value in column]


def H(*variables):
    shares = np.array(list(Counter(zip(*variables, strict=True)).values())) / len(variables[0])
    return -shares @ np.log2(shares)


def MI(a, b):
    return H(a) + H(b) - H(a, b)


def joint(features, y):
    return H(*features) + H(y) - H(*features, y)


def conditional(f, given, y):
    return joint([f, *given], y) - joint(given, y)


def ratio(above, below):
    return above / below if abs(below) > 1e-12 else 0.0


def shrunk_table(features, y):
    """The distinct rows of `features`, and their shrunk frequencies by class."""
    rows, row = np.unique(np.transpose(features), axis=0, return_inverse=True)
    n, q = len(y), np.zeros((len(rows), max(y) + 1))
    np.add.at(q, (row, y), 1 / n)
    a, b = q.sum(axis=1, keepdims=True), q.sum(axis=0, keepdims=True)
    u, m = a * b, a + b
    V = q * (1 - q) / n
    K = q * ((n - 1) * (m - 2 * u) + 1 - q) / n**2
    Eqq = ((n - 1) * q**2 + q) / n
    Equ = q * ((n - 1) * (n - 2) * u + (n - 1) * (m + q) + 1) / n**2
    Euu = (n - 1) * (n - 2) * ((n - 3) * u**2 + u * (m + 4 * q)) + (n - 1) * (2 * q * m + 2 * q**2 + u) + q
    weight = np.clip(ratio((V - K).sum(), (Eqq + Euu / n**3 - 2 * Equ).sum()), 0, 1)
    return rows, weight * u + (1 - weight) * q


def table_information(table):
    independent = np.outer(table.sum(axis=1), table.sum(axis=0))
    return np.sum(table[table > 0] * np.log2(table[table > 0] / independent[table > 0]))


def shrunk_joint(features, y):
    return table_information(shrunk_table(features, y)[1])


def shrunk_conditional(f, given, y):
    rows, table = shrunk_table([f, *given], y)
    slices = [table[(rows[:, 1:] == z).all(axis=1)] for z in np.unique(rows[:, 1:], axis=0)]
    return sum(part.sum() * table_information(part / part.sum()) for part in slices)


def pairs(S):
    return list(combinations(S, 2)) or [S]


def wrfs_term(f, s, y):
    w_f, w_s = ratio(MI(f, y), joint([f, s], y)), ratio(MI(s, y), joint([f, s], y))
    return w_f * conditional(f, [s], y) + w_s * conditional(s, [f], y) - MI(f, s)


def each(score):
    return lambda candidates, S, y: np.array([score(f, S, y) for f in candidates])


def migm(candidates, S, y):
    gains = np.array([conditional(f, S, y) for f in candidates])
    return gains if gains.max() > 1e-12 else np.array([MI(f, y) for f in candidates])


def mifs_nd(candidates, S, y):
    relevance = np.array([MI(f, y) for f in candidates])
    redundancy = np.array([np.mean([MI(f, s) for s in S]) for f in candidates])
    u, v = ((values < values[:, None] - 1e-12).sum(axis=1) for values in (relevance, redundancy))
    return u - v + u / len(candidates)


PLUGIN = {"estimator": "plugin"}
CRITERIA = [
    ("mim", {}, each(lambda f, S, y: MI(f, y))),
    ("mifs", {"beta": 0.5}, each(lambda f, S, y: MI(f, y) - 0.5 * sum(MI(f, s) for s in S))),
    ("mifs_u", {}, each(lambda f, S, y: MI(f, y) - sum(MI(f, s) * MI(s, y) / H(s) for s in S))),
    ("mrmr", {}, each(lambda f, S, y: MI(f, y) - np.mean([MI(f, s) for s in S]))),
    ("nmifs", {}, each(lambda f, S, y: MI(f, y) - np.mean([MI(f, s) / min(H(f), H(s)) for s in S]))),
    ("jmi", {}, each(lambda f, S, y: sum(joint([f, s], y) for s in S))),
    ("cmim", {}, each(lambda f, S, y: min(conditional(f, [s], y) for s in S))),
    ("cmim", {"capped": True}, each(lambda f, S, y: min(MI(f, y), *(conditional(f, [s], y) for s in S)))),
    ("disr", {}, each(lambda f, S, y: sum(joint([f, s], y) / H(f, s, y) for s in S))),
    ("jmim", {}, each(lambda f, S, y: min(joint([f, s], y) for s in S))),
    ("njmim", {}, each(lambda f, S, y: min(joint([f, s], y) / H(f, s, y) for s in S))),
    ("igfs", {}, each(lambda f, S, y: MI(f, y) + np.mean([conditional(f, [s], y) - MI(f, y) for s in S]))),
    ("mifs_nd", {}, mifs_nd),
    ("jmi3", PLUGIN, each(lambda f, S, y: sum(joint([f, *pair], y) for pair in pairs(S)))),
    ("jmi3", {}, each(lambda f, S, y: sum(shrunk_joint([f, *pair], y) for pair in pairs(S)))),
    ("cmim3", PLUGIN, each(lambda f, S, y: min(conditional(f, pair, y) for pair in pairs(S)))),
    ("cmim3", {}, each(lambda f, S, y: min(shrunk_conditional(f, pair, y) for pair in pairs(S)))),
    ("migm", {}, migm),
    ("wrfs", {}, each(lambda f, S, y: sum(wrfs_term(f, s, y) for s in S))),
]


def greedy(features, y, k, criterion, information=joint):
    remaining, chosen, scores = list(range(len(features))), [], []
    J = np.array([information([f], y) for f in features])
    while True:
        place = np.flatnonzero(J.max() - J <= 1e-12 * max(1, abs(J.max())))[0]
        chosen.append(remaining.pop(place))
        scores.append(J[place])
        if len(chosen) == k:
            return chosen, scores
        J = criterion([features[f] for f in remaining], [features[s] for s in chosen], y)
