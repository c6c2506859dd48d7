"""Random bits, trees and permutation importance, written slowly from their definitions.

Each takes its random numbers in the same order as its kernel, so that the two can be compared exactly.
"""

from fractions import Fraction
from math import isqrt
from typing import NamedTuple

import numpy as np
from scipy.stats import norm

NORMAL_QUANTILES = norm.ppf((np.arange(4096) + 0.5) / 4096).astype(np.float32)


def splitmix64(state):
    while True:
        word = state = (state + 0x9E3779B97F4A7C15) % 2**64
        word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        word = (word ^ word >> 27) * 0x94D049BB133111EB % 2**64
        yield word ^ word >> 31


def index_and_weight(words, size):
    word = next(words)
    return (word >> 32) * size >> 32, NORMAL_QUANTILES[word % 4096]


def weighted_sum(weights, rows):
    return sum(weight * row for weight, row in zip(weights, rows, strict=True))


def random_bit(values, n_inputs, words):
    """Two threshold nodes on the features and one on them, each cut at a random sample's sum."""
    p, n = values.shape
    hidden, output_weights = [], []
    for _ in range(2):
        reads = {}
        while len(reads) < min(n_inputs, p):
            reads.setdefault(*index_and_weight(words, p))
        for _ in range(n_inputs - p):
            next(words)
        sums = weighted_sum(reads.values(), values[list(reads)])
        sample, weight = index_and_weight(words, n)
        hidden.append((sums >= sums[sample]).astype(np.float32))
        output_weights.append(weight)
    sums = weighted_sum(output_weights, hidden)
    return sums >= sums[index_and_weight(words, n)[0]]


def boosting_gain(bit, residual):
    return residual[bit].sum() ** 2 * len(bit) / (bit.sum() * (~bit).sum())


def without_side_means(residual, bit):
    return residual - np.where(bit, residual[bit].mean(), residual[~bit].mean())


def network_outputs(bits, values):
    """Bits by samples, computed from the stored networks."""
    outputs = []
    for inputs, weights, thresholds, table in zip(*bits[1:5], strict=True):
        h0, h1 = (weighted_sum(weights[h], values[inputs[h]]) >= thresholds[h] for h in range(2))
        outputs.append(table >> (h0 + 2 * h1) & 1)
    return np.array(outputs, dtype=bool)


class Node(NamedTuple):
    column: int  # or the class, in a leaf
    cut: float = 0.0
    child: int = 0


def gini(labels):
    """The impurity of a node, times its size."""
    return len(labels) * (1 - sum(Fraction(int(count), len(labels)) ** 2 for count in np.bincount(labels)))


def grow_tree(columns, y, deck, rng):
    """The bootstrap sample, and the nodes breadth first. `deck` is shuffled on from tree to tree."""
    bootstrap = np.array([int(rng.random() * len(y)) for _ in y])
    queue, nodes = [bootstrap], []
    for rows in queue:
        splits = []
        for place in range(isqrt(len(deck)) if len(set(y[rows])) > 1 else 0):
            other = place + int(rng.random() * (len(deck) - place))
            deck[place], deck[other] = deck[other], deck[place]
            levels = np.unique(columns[deck[place], rows])
            for cut in (levels[:-1] + levels[1:]) / 2:
                right = columns[deck[place], rows] >= cut
                splits.append((gini(y[rows[right]]) + gini(y[rows[~right]]), deck[place], cut, right))
        if splits:
            _, column, cut, right = min(splits, key=lambda split: split[0])
            nodes.append(Node(column, cut, len(queue)))
            queue += [rows[~right], rows[right]]
        else:
            nodes.append(Node(np.bincount(y[rows]).argmax()))
    return bootstrap, nodes


def path(nodes, sample):
    visited = [0]
    while (node := nodes[visited[-1]]).child:
        visited.append(node.child + int(sample[node.column] >= node.cut))
    return visited


def accuracy_drops(nodes, out, values, y, to_columns, reads, rng):
    """Accuracy on the samples `out`, minus that with each feature in turn shuffled among them."""

    def accuracy(features):
        return np.mean([nodes[path(nodes, x)[-1]].column for x in to_columns(features).T[out]] == y[out])

    drops, donors = np.zeros(len(values)), list(out)
    paths = {row: path(nodes, x) for row, x in zip(out, to_columns(values).T[out], strict=True)}
    splits = [place for place, node in enumerate(nodes) if node.child]
    for feature in dict.fromkeys(f for place in reversed(splits) for f in reads(nodes[place].column)):
        readers = [place for place in splits if feature in reads(nodes[place].column)]
        reached = [row for place in readers for row in sorted(out, key=paths.get) if place in paths[row]]
        for place in range(len(set(reached))):
            other = place + int(rng.random() * (len(out) - place))
            donors[place], donors[other] = donors[other], donors[place]
        shuffled = values.copy()
        shuffled[feature, list(dict.fromkeys([*reached, *out]))] = values[feature, donors]
        drops[feature] = accuracy(values) - accuracy(shuffled)
    return drops
