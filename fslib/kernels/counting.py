"""Information between each binned feature f, a partition Z of the samples, and the class C.

A partition holds, for each sample, its *part* of Z and its *group*, which is its part and class together.
Both are numbered without gaps and multiplied by the number of levels, so that adding a feature's code
gives the cell to count in. Sums of c log2 c are looked up in fixed point: they are exact, so equal
tables give equal scores whatever the order of the samples.
"""

from typing import NamedTuple

import numpy as np
from numba import njit, uintp
from numpy.typing import NDArray

from fslib.arrays import Floats, Ints

Codes = NDArray[np.uint8]
Keys = NDArray[np.uint32]
Fixed = NDArray[np.int64]

ENTROPY = 0  # H(f,Z)
JOINT = 1  # I(f,Z;C)
CONDITIONAL = 2  # I(f;C|Z)
SYMMETRIC = 3  # I(f,Z;C) / H(f,Z,C)

PART, GROUP = 0, 1
_SMALL = 8  # cells in rows with fewer samples than this repeat often, and are shrunk once per kind


class Table(NamedTuple):
    codes: Codes  # features x samples, then one more row of zeros
    n_levels: int
    y: Keys
    class_shares: Floats
    class_entropy: float
    c_log_c: Fixed
    c_log_c_step: Fixed  # its rise from c to c + 1
    bits_per_unit: float  # of those two, divided by the number of samples


class Partitions(NamedTuple):
    keys: Keys  # partitions x (PART, GROUP) x samples
    n_cells: Ints  # partitions x (PART, GROUP)
    part_of_group: Keys  # partitions x groups
    information: Floats  # each partition's plug-in I(Z;C)


@njit(cache=True, nogil=True, inline="always")
def _split(label: Ints, n_labels: int, by: Codes | Keys, n_values: int, c_log_c: Fixed) -> tuple[int, int]:
    """Renumber `label` by its combinations with `by`; return their number, and their sum of c log c."""
    number, counts = np.zeros(n_labels * n_values, np.int32), np.zeros(len(label), np.int32)
    n_found = total = 0
    for i in range(len(label)):
        cell = label[i] * n_values + by[i]
        if not number[cell]:
            n_found += 1
            number[cell] = n_found
        label[i] = number[cell] - 1
        counts[label[i]] += 1
    for found in range(n_found):
        total += c_log_c[counts[found]]
    return n_found, total


@njit(cache=True, nogil=True)
def write_partition(table: Table, features: Ints, into: Partitions, z: int) -> None:
    """Write, as partition z, the distinct combinations of the values of `features`."""
    n, n_levels = len(table.y), table.n_levels
    label, n_parts, part_sum = np.zeros(n, np.intp), 1, table.c_log_c[n]
    for f in features:
        n_parts, part_sum = _split(label, n_parts, table.codes[f], n_levels, table.c_log_c)
    for i in range(n):
        into.keys[z, PART, i] = label[i] * n_levels
    n_groups, group_sum = _split(label, n_parts, table.y, len(table.class_shares), table.c_log_c)
    for i in range(n):
        into.keys[z, GROUP, i] = label[i] * n_levels
        into.part_of_group[z, label[i]] = into.keys[z, PART, i]
    into.n_cells[z, PART], into.n_cells[z, GROUP] = n_parts * n_levels, n_groups * n_levels
    into.information[z] = table.class_entropy - (part_sum - group_sum) * table.bits_per_unit


@njit(cache=True, nogil=True, error_model="numpy", _nrt=False)
def _count(table: Table, partitions: Partitions, f: int, z: int, rows: Keys, cells: Keys) -> tuple[int, int]:
    """Count (f,Z) into `rows` and (f,Z,C) into `cells`; return the sum of c log c over each."""
    codes, keys, step = table.codes, partitions.keys, table.c_log_c_step
    n, n_rows, n_cells = len(table.y), partitions.n_cells[z, PART], partitions.n_cells[z, GROUP]
    for row in range(n_rows):
        rows[row] = 0
    for cell in range(n_cells):
        cells[cell] = 0
    row_sum = cell_sum = 0
    if 2 * n_cells <= n:  # few cells: count, then read the table
        for i in range(n):
            cells[keys[z, GROUP, i] + codes[f, i]] += 1
        for group in range(n_cells // table.n_levels):
            for level in range(table.n_levels):
                count = cells[uintp(group * table.n_levels + level)]
                cell_sum += table.c_log_c[count]
                rows[uintp(partitions.part_of_group[z, group] + level)] += count
        for row in range(n_rows):
            row_sum += table.c_log_c[rows[row]]
    elif n_rows == n_cells:  # the class adds nothing to Z
        for i in range(n):
            cell = keys[z, GROUP, i] + codes[f, i]
            cell_sum += step[cells[cell]]
            cells[cell] += 1
        for row in range(n_rows):
            rows[row] = cells[row]
        row_sum = cell_sum
    else:  # most cells stay empty: keep the sums up while counting
        for i in range(n):
            row, cell = keys[z, PART, i] + codes[f, i], keys[z, GROUP, i] + codes[f, i]
            in_row, in_cell = rows[row], cells[cell]
            rows[row], cells[cell] = in_row + 1, in_cell + 1
            row_sum += step[in_row]
            cell_sum += step[in_cell]
    return row_sum, cell_sum


@njit(cache=True, nogil=True, error_model="numpy")
def _shrinkage(n: float, qq: float, qu: float, aa: float, bb: float) -> float:
    """The weight of independence (Sechidis et al. 2019), from four sums of products.

    q is a cell's frequency, a and b are its marginals, and u = ab.
    """
    variance = (1 - qq) / n
    covariance = ((n - 1) * (aa + bb - 2 * qu) + 1 - qq) / n**2
    e_qq = ((n - 1) * qq + 1) / n
    e_qu = ((n - 1) * ((n - 2) * qu + aa + bb + qq) + 1) / n**2
    e_uu = ((n - 1) * ((n - 2) * ((n - 3) * aa * bb + aa + bb + 4 * qu) + 2 * (aa + bb + qq) + 1) + 1) / n**3
    spread = e_qq + e_uu - 2 * e_qu
    return min(max((variance - covariance) / spread, 0.0), 1.0) if spread > 1e-15 else 0.0


@njit(cache=True, nogil=True, error_model="numpy", _nrt=False)
def _shrunk_information(
    table: Table,
    partitions: Partitions,
    f: int,
    z: int,
    rows: Keys,
    cells: Keys,
    tally: Keys,
    kinds: Keys,
    weight: float,
) -> tuple[float, float]:
    """I(f,Z;C) of the counted table shrunk by `weight`, or by the best weight if it is negative; and that."""
    codes, keys, shares, n = table.codes, partitions.keys, table.class_shares, len(table.y)
    n_kinds, first_large = uintp(0), uintp(len(shares) * _SMALL**2)
    for i in range(n):
        cell = uintp(keys[z, GROUP, i] + codes[f, i])
        in_row, in_cell = rows[keys[z, PART, i] + codes[f, i]], cells[cell]
        small = uintp((table.y[i] * _SMALL + in_row) * _SMALL + in_cell)
        kind = small if in_row < _SMALL else first_large + cell
        kinds[n_kinds, 0], kinds[n_kinds, 1] = kind, i
        n_kinds += uintp(tally[kind] == 0)
        tally[kind] += 1

    if weight < 0:
        qq = qu = aa = bb = 0.0
        for index in range(n_kinds):
            samples, i = tally[kinds[index, 0]], kinds[index, 1]
            in_row = rows[keys[z, PART, i] + codes[f, i]]
            qq += samples * cells[keys[z, GROUP, i] + codes[f, i]]
            qu += samples * in_row * shares[table.y[i]]
            aa += samples * in_row
            bb += samples * shares[table.y[i]]
        weight = _shrinkage(float(n), qq / n**2, qu / n**2, aa / n**2, bb / n)

    nats, empty_share = 0.0, 1.0
    for index in range(n_kinds):
        kind, i = kinds[index, 0], kinds[index, 1]
        expected = rows[keys[z, PART, i] + codes[f, i]] * shares[table.y[i]]
        u_over_q, share = expected / cells[keys[z, GROUP, i] + codes[f, i]], tally[kind] / n
        shrunk_over_q = weight * u_over_q + 1 - weight
        nats += share * shrunk_over_q * np.log(shrunk_over_q / u_over_q)
        empty_share -= share * u_over_q
        tally[kind] = 0
    if weight > 0:  # every empty cell becomes weight * u
        nats += empty_share * weight * np.log(weight)
    return nats / np.log(2.0), weight


@njit(cache=True, nogil=True, error_model="numpy")
def fold_terms(
    table: Table,
    partitions: Partitions,
    n_partitions: int,
    measure: int,
    shrink: bool,
    minimum: bool,
    scores: Floats,
    n_seen: Ints,
    start: int,
    stop: int,
) -> None:
    """Fold into each feature's score its `measure` under the partitions that it has not yet seen.

    Terms are added, or else their `minimum` is kept. A minimum only falls, so it is left stale
    once an earlier feature is known to score as much (Fleuret 2004).
    """
    n, no_feature = len(table.y), len(table.codes) - 1
    size = 0
    for z in range(n_partitions):
        size = max(size, partitions.n_cells[z, GROUP])
    rows, cells = np.empty(size, np.uint32), np.empty(size, np.uint32)
    tally = np.zeros(shrink * (len(table.class_shares) * _SMALL**2 + size), np.uint32)
    kinds = np.empty((shrink * n, 2), np.uint32)

    leader = -np.inf
    for f in range(start, stop):
        while n_seen[f] < n_partitions and (scores[f] > leader or not minimum):
            z = n_seen[f]
            row_sum, cell_sum = _count(table, partitions, f, z, rows, cells)
            term = table.class_entropy - (row_sum - cell_sum) * table.bits_per_unit
            if shrink:
                term, weight = _shrunk_information(table, partitions, f, z, rows, cells, tally, kinds, -1.0)
            if measure == ENTROPY:
                term = (table.c_log_c[n] - row_sum) * table.bits_per_unit
            elif measure == SYMMETRIC:
                term /= (table.c_log_c[n] - cell_sum) * table.bits_per_unit
            elif measure == CONDITIONAL and not shrink:
                term -= partitions.information[z]
            elif measure == CONDITIONAL:
                _count(table, partitions, no_feature, z, rows, cells)
                term -= _shrunk_information(
                    table, partitions, no_feature, z, rows, cells, tally, kinds, weight
                )[0]
            scores[f] = min(scores[f], term) if minimum else scores[f] + term
            n_seen[f] += 1
        leader = max(leader, scores[f])
