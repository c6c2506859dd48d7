"""Information between each binned feature f, a partition Z of the samples, and the class C.

A partition holds, for each sample, its *part* of Z and its *group*, which is its part and class together.
Both are numbered without gaps and multiplied by the number of levels, so that adding a feature's code
gives the cell to count in. Sums of c log2 c are looked up in fixed point: they are exact, so equal
tables give equal scores whatever the order of the samples.
"""

from typing import NamedTuple

import numpy as np
from numba import uintp
from numpy.typing import NDArray

from fslib._base.arrays import Codes, Floats, Ints
from fslib.kernels.compiling import inner, kernel

Keys = NDArray[np.uint32]
Fixed = NDArray[np.int64]

ENTROPY = 0  # H(f|Z)
JOINT = 1  # I(f,Z;C)
CONDITIONAL = 2  # I(f;C|Z)
SYMMETRIC = 3  # I(f,Z;C) / H(f,Z,C)
NET = 4  # I(f;C) - I(f;Z)

PART, GROUP = 0, 1
_CLEAR_LEAD = 1e-6  # another thread's best may be a later feature, which must not win a tie
_ROOT_OF_HALF = int(np.sqrt(0.5).view(np.int64))


class Table(NamedTuple):
    codes: Codes  # features x samples, then one more row of zeros
    n_levels: int
    y: Keys
    class_shares: Floats
    class_entropy: float
    c_log_c: Fixed
    c_log_c_step: Fixed  # its rise from c to c + 1
    bits_per_unit: float  # of those two, divided by the number of samples
    relevance: Floats = np.empty(0)  # I(f;C) and H(f), which only NET needs
    entropy: Floats = np.empty(0)


class Partitions(NamedTuple):
    keys: Keys  # partitions x (PART, GROUP) x samples
    n_cells: Ints  # partitions x (PART, GROUP)
    members: Keys  # partitions x groups: one sample of each
    sums: Fixed  # of c log c, as partitions x (PART, GROUP)


class Fold(NamedTuple):
    measure: int
    shrink: bool  # applies to JOINT and CONDITIONAL
    minimum: bool
    scores: Floats
    n_seen: Ints  # how many of the partitions each score covers


class Workspace(NamedTuple):
    rows: Keys  # counts of (f,Z)
    cells: Keys  # counts of (f,Z,C)
    listed: Floats  # for shrinkage: by entry, its samples, the counts of its cell and its row, and its class's share


@kernel(inline="always")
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


@kernel()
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
        into.members[z, label[i]] = i
    into.n_cells[z, PART], into.n_cells[z, GROUP] = n_parts * n_levels, n_groups * n_levels
    into.sums[z, PART], into.sums[z, GROUP] = part_sum, group_sum


@inner
def _count(codes: Codes, f: int, keys: Keys, z: int, by: int, size: int, counts: Keys, table: Table) -> int:
    """Count feature f by the parts or the groups of partition z. Return the sum of c log c."""
    n, total = codes.shape[1], 0

    def cell_of(i: int) -> int:
        return keys[z, by, uintp(i)] + codes[f, uintp(i)]

    for cell in range(size):
        counts[cell] = 0
    if size < n:
        for i in range(0, n - 3, 4):  # finding four cells before writing to one keeps the processor busy
            for cell in (cell_of(i), cell_of(i + 1), cell_of(i + 2), cell_of(i + 3)):
                counts[cell] += 1
        for i in range(n - n % 4, n):
            counts[cell_of(i)] += 1
        for cell in range(size):
            total += table.c_log_c[counts[cell]]
    else:  # most cells stay empty, so keep the sum up while counting
        for i in range(n):
            cell = cell_of(i)
            total += table.c_log_c_step[counts[cell]]
            counts[cell] += 1
    return total


@inner
def _count_both(
    table: Table, partitions: Partitions, f: int, z: int, rows: Keys, cells: Keys
) -> tuple[int, int]:
    """Count (f,Z) into `rows` and (f,Z,C) into `cells`. Return the sum of c log c over each."""
    n_rows, n_cells = partitions.n_cells[z, PART], partitions.n_cells[z, GROUP]
    cell_sum = _count(table.codes, f, partitions.keys, z, GROUP, n_cells, cells, table)
    if n_cells >= len(table.y):
        return _count(table.codes, f, partitions.keys, z, PART, n_rows, rows, table), cell_sum
    row_sum = 0  # with few cells, adding the classes up is quicker than counting again
    for row in range(n_rows):
        rows[row] = 0
    for group, first in enumerate(range(0, n_cells, table.n_levels)):
        part = partitions.keys[z, PART, partitions.members[z, group]]
        for level in range(uintp(table.n_levels)):
            rows[part + level] += cells[uintp(first) + level]
    for row in range(n_rows):
        row_sum += table.c_log_c[rows[row]]
    return row_sum, cell_sum


@kernel(error_model="numpy", fastmath=False)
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


@inner
def _list_cells(table: Table, partitions: Partitions, f: int, z: int, work: Workspace) -> int:
    """List the occupied cells of (f,Z,C), or each sample's if most are empty. Return the number of entries."""
    codes, keys, n = table.codes, partitions.keys, len(table.y)
    rows, cells, listed = work
    _count_both(table, partitions, f, z, rows, cells)
    if partitions.n_cells[z, GROUP] >= 2 * n:
        for i in range(uintp(n)):
            listed[0, i], listed[1, i] = 1.0, cells[keys[z, GROUP, i] + codes[f, i]]
            listed[2, i], listed[3, i] = rows[keys[z, PART, i] + codes[f, i]], table.class_shares[table.y[i]]
        return n
    n_listed = 0
    for group in range(partitions.n_cells[z, GROUP] // table.n_levels):
        member = partitions.members[z, group]
        part, share = keys[z, PART, member], table.class_shares[table.y[member]]
        for level in range(uintp(table.n_levels)):
            # Written always and kept if occupied, which is quicker than a branch that cannot be predicted.
            at, in_cell = uintp(n_listed), cells[uintp(group * table.n_levels) + level]
            listed[0, at], listed[1, at], listed[2, at], listed[3, at] = (
                in_cell,
                in_cell,
                rows[part + level],
                share,
            )
            n_listed += in_cell > 0
    return n_listed


@kernel(error_model="numpy", fastmath={"contract"}, forceinline=True)
def _log(x: float) -> float:
    """Of a positive number, by the series of 2 artanh. Unlike a call to the C library, it vectorises."""
    bits = np.float64(x).view(np.int64)
    exponent = (bits - _ROOT_OF_HALF) >> 52
    near_one = np.int64(bits - (exponent << 52)).view(np.float64)
    s, series = (near_one - 1) / (near_one + 1), 0.0
    for power in range(19, 0, -2):
        series = series * (s * s) + 2 / power
    return float(s * series + np.int32(exponent) * np.log(2.0))


@kernel(error_model="numpy", _nrt=False, fastmath={"reassoc", "contract", "nsz"})
def _shrunk_information(listed: Floats, n_listed: int, n: int, weight: float) -> tuple[float, float]:
    """I(f,Z;C) of the listed table shrunk by `weight`, or by the best weight if it is negative; and that."""
    if weight < 0:
        qq = qu = aa = bb = 0.0
        for at in range(uintp(n_listed)):
            samples, in_cell, in_row, of_class = listed[0, at], listed[1, at], listed[2, at], listed[3, at]
            qq += samples * in_cell
            qu += samples * in_row * of_class
            aa += samples * in_row
            bb += samples * of_class
        weight = _shrinkage(float(n), qq / n**2, qu / n**2, aa / n**2, bb / n)

    nats = occupied = 0.0
    for at in range(uintp(n_listed)):
        q, u = listed[1, at], listed[2, at] * listed[3, at]
        shrunk, inverse = weight * u + (1 - weight) * q, 1 / (q * u)
        cells = listed[0, at] * u * inverse
        nats += cells * shrunk * _log(shrunk * q * inverse)
        occupied += cells * u
    if weight > 0:  # every empty cell becomes weight * u
        nats += (n - occupied) * weight * _log(weight)
    return nats / (n * np.log(2.0)), weight


@inner
def _term(
    table: Table, partitions: Partitions, measure: int, shrink: bool, f: int, z: int, work: Workspace
) -> float:
    unit, part_sum, group_sum = table.bits_per_unit, partitions.sums[z, PART], partitions.sums[z, GROUP]
    if measure in (ENTROPY, NET):
        row_sum = _count(
            table.codes, f, partitions.keys, z, PART, partitions.n_cells[z, PART], work.rows, table
        )
        left = (part_sum - row_sum) * unit
        return left if measure == ENTROPY else table.relevance[f] - (table.entropy[f] - left)
    if shrink:
        n_listed = _list_cells(table, partitions, f, z, work)
        joint, weight = _shrunk_information(work.listed, n_listed, len(table.y), -1.0)
        if measure == CONDITIONAL:  # less I(Z;C) from the same shrunk table, by the row of zeros
            n_listed = _list_cells(table, partitions, len(table.codes) - 1, z, work)
            joint -= _shrunk_information(work.listed, n_listed, len(table.y), weight)[0]
        return joint
    row_sum, cell_sum = _count_both(table, partitions, f, z, work.rows, work.cells)
    if measure == CONDITIONAL:
        return ((part_sum - group_sum) - (row_sum - cell_sum)) * unit
    joint = table.class_entropy - (row_sum - cell_sum) * unit
    return joint / ((table.c_log_c[-1] - cell_sum) * unit) if measure == SYMMETRIC else joint


@inner
def _sweep(
    table: Table,
    partitions: Partitions,
    n_partitions: int,
    fold: Fold,
    work: Workspace,
    bar: Floats,
    start: int,
    stop: int,
) -> None:
    measure, shrink, minimum, scores, n_seen = fold
    leader = -np.inf
    for f in range(start, stop):
        for z in range(n_seen[f], n_partitions):
            if minimum and scores[f] <= leader:
                break
            if measure == NET and scores[f] + (n_partitions - z) * table.relevance[f] <= leader:
                break
            term = _term(table, partitions, measure, shrink, f, z, work)
            scores[f], n_seen[f] = min(scores[f], term) if minimum else scores[f] + term, z + 1
        if scores[f] > leader:
            leader, bar[0] = scores[f], max(bar[0], scores[f] - _CLEAR_LEAD)
        leader = max(leader, bar[0])


@kernel()
def fold_terms(
    table: Table, partitions: Partitions, n_partitions: int, fold: Fold, bar: Floats, start: int, stop: int
) -> None:
    """Fold into each feature's score its measure under the partitions that it has not yet seen.

    Terms are added, or else their minimum is kept. A minimum only falls, and no NET term passes I(f;C),
    so these are left unfinished once they cannot beat an earlier feature, or pass `bar[0]`.
    """
    size = 0
    for z in range(n_partitions):
        size = max(size, partitions.n_cells[z, GROUP])
    listed = np.empty((4, fold.shrink * (len(table.y) + 1)))
    work = Workspace(np.empty(size, np.uint32), np.empty(size, np.uint32), listed)
    _sweep(table, partitions, n_partitions, fold, work, bar, start, stop)
