"""The linear support vector machine: minimise ½|w|² + C·Σ max(0, 1 − sign·(w·x + b)).

Both solvers start from, and overwrite, the dual variables `alpha`, where w = Σ alpha·sign·x. They stop when
no margin breaks the optimality conditions by more than `tolerance`, and return whether they got there.
"""

import numpy as np
from numba import uintp

from fslib._base.arrays import Floats, Ints, Mask
from fslib.kernels.compiling import kernel

MAX_DUAL_STEPS = 10_000_000
_TAG = (1 << 20) - 1  # more samples than any Gram matrix that fits in memory
_ON_THE_BOUNDARY = 1e-9  # where discrete data put many samples, whose side rounding must not decide
_SUMS = {"reassoc", "contract", "nsz"}  # lets sums use vector instructions, and keeps infinities


@kernel()
def _suits_gram(n_features: int, n_samples: int) -> bool:
    """Whether to use `solve_dual`. It crawls when there are too few features to separate the samples."""
    return n_features >= 0.75 * n_samples


@kernel()
def _tagged(value: float, index: int) -> int:
    """An integer that sorts as `value` does and ends in `index`: unlike an argmax, its maximum vectorises."""
    bits = np.float64(value).view(np.int64)
    return int((bits ^ ((bits >> 63) & (2**63 - 1))) & ~_TAG | index)


# Unless told, a kernel takes the `fastmath` of whichever caller compiles it first.
@kernel(error_model="numpy", fastmath=False)
def solve_dual(
    gram: Floats, signs: Floats, alpha: Floats, C: float, tolerance: float, max_steps: int | np.int64
) -> bool:
    """Sequential minimal optimisation with second-order choice of the pair (Fan et al. 2005)."""
    n = len(signs)
    positive = negative = 0.0
    for t in range(n):
        positive += alpha[t] * (signs[t] > 0)
        negative += alpha[t] * (signs[t] < 0)
    # `wanted` is the intercept that would put a sample on its margin. The bars are 0 where sign·alpha is
    # free to rise, or to fall, and infinite where it is not.
    wanted, diagonal = signs.copy(), np.empty(n)
    rise_bar, fall_bar = np.empty(n), np.empty(n)

    def room(t: int, direction: float) -> float:
        return C - alpha[t] if signs[t] * direction > 0 else alpha[t]

    def set_bars(t: int) -> None:
        rise_bar[t] = 0.0 if room(t, 1.0) > 0 else np.inf
        fall_bar[t] = 0.0 if room(t, -1.0) > 0 else np.inf

    for t in range(n):
        if alpha[t] > 0 and abs(positive - negative) > 1e-12 * (positive + negative):
            alpha[t] *= min(positive, negative) / (positive if signs[t] > 0 else negative)
        share = alpha[t] * signs[t]
        for u in range(n if share else 0):
            wanted[u] -= share * gram[t, u]
        diagonal[t] = gram[t, t]
        set_bars(t)

    for _ in range(max_steps):
        top = _tagged(-np.inf, 0)
        for t in range(n):
            top = max(top, _tagged(wanted[t] - rise_bar[t], t))
        i = top & _TAG
        highest, own = wanted[i] - rise_bar[i], diagonal[i]
        violators = top = 0
        for t in range(n):
            gap = max(highest - wanted[t] - fall_bar[t], 0.0)
            violators += gap > tolerance
            top = max(top, _tagged(gap * gap / max(own + diagonal[t] - 2 * gram[i, t], 1e-12), t))
        if violators == 0:
            return True
        j = top & _TAG
        curvature = max(own + diagonal[j] - 2 * gram[i, j], 1e-12)
        step = min((highest - wanted[j]) / curvature, room(i, 1.0), room(j, -1.0))
        for t, direction in ((i, 1.0), (j, -1.0)):
            moved = alpha[t] + direction * signs[t] * step
            alpha[t] = C if moved > C * (1 - 1e-15) else max(moved, 0.0)
            set_bars(t)
        for t in range(n):
            wanted[t] -= step * (gram[i, t] - gram[j, t])
    return False


@kernel(error_model="numpy", fastmath=_SUMS)
def solve_primal(
    rows: Floats, signs: Floats, alpha: Floats, weights: Floats, C: float, tolerance: float
) -> bool:
    """The augmented Lagrangian method with Newton steps, whose number hardly grows with the samples.

    `rows` is features by samples, and `weights` (w, then b) is both the start and the result.
    """
    d, n = rows.shape
    shortfall, change, trial = np.empty(n), np.empty(n), np.empty(n)
    gradient, direction = np.empty(d + 1), np.empty(d + 1)
    in_band, crossed = np.zeros(n, np.bool_), np.empty(n, np.intp)
    products, factor = np.zeros((d + 1, d + 1)), np.zeros((d + 1, d + 1))
    in_products, factored_at = np.zeros(n, np.bool_), 0.0
    _margins(rows, signs, weights, change)
    for t in range(n):
        shortfall[t] = 1 - change[t]

    penalty = min(C, 20 / d)
    for _ in range(5000):
        # The hinge is smoothed in a band around the margin; only samples in the band add curvature.
        n_crossed, bias_gradient, violation = 0, 0.0, 0.0
        for t in range(n):
            proposed = min(max(alpha[t] + penalty * shortfall[t], 0.0), C)
            trial[t] = proposed * signs[t]
            bias_gradient -= trial[t]
            violation += abs(proposed - alpha[t]) > penalty * tolerance
        for t in range(n):
            inside = (abs(trial[t]) > 0) & (abs(trial[t]) < C)
            if inside != in_band[t]:
                in_band[t], crossed[n_crossed] = inside, t
                n_crossed += 1
        few = penalty == factored_at and n_crossed <= d // 8
        if not (few and _update_factor(factor, rows, crossed[:n_crossed], in_band, penalty)):
            _add_products(products, rows, in_products, in_band)
            _factorise(products, penalty, factor)
            factored_at = penalty
        for f in range(d):
            total = weights[f]
            for t in range(n):
                total -= trial[t] * rows[f, t]
            gradient[f] = total
        gradient[d] = bias_gradient
        _solve_factored(factor, gradient, direction)
        _margins(rows, signs, direction, change)

        slope = along = curvature = 0.0
        for f in range(d + 1):
            slope += gradient[f] * direction[f]
            along += weights[f] * direction[f] * (f < d)
            curvature += direction[f] * direction[f] * (f < d)
        step, low, high = 1.0, 0.0, np.inf
        for _ in range(60):
            first, second = along + step * curvature, curvature
            for t in range(n):
                raw = alpha[t] + penalty * (shortfall[t] - step * change[t])
                first -= min(max(raw, 0.0), C) * change[t]
                second += penalty * change[t] * change[t] * ((raw > 0) & (raw < C))
            if abs(first) <= 1e-13 * C - 0.1 * slope:
                break
            low, high = (step, high) if first < 0 else (low, step)
            step -= first / max(second, 1e-300)
            if not low < step < min(high, 1e6):
                step = min((low + high) / 2, 2 * low + 1)
        for f in range(d + 1):
            weights[f] += step * direction[f]
        unsettled = far = 0
        for t in range(n):
            shortfall[t] -= step * change[t]
            unsettled += abs(change[t]) > tolerance
            far += abs(change[t]) * max(penalty / C, 1.0) > 0.3

        # Once the steps are short, the smoothed problem is solved well enough to narrow the band.
        if far == 0 or unsettled == 0:
            for t in range(n):
                alpha[t] = min(max(alpha[t] + penalty * shortfall[t], 0.0), C)
            if violation == 0 and unsettled == 0:
                return True
            penalty = min(4 * penalty, 1e4 * max(C, 1.0))
    return False


@kernel(fastmath=_SUMS)
def _margins(rows: Floats, signs: Floats, weights: Floats, out: Floats) -> None:
    for t in range(len(out)):
        out[t] = weights[len(rows)]
    for f in range(len(rows)):
        weight = weights[f]
        for t in range(len(out)):
            out[t] += weight * rows[f, t]
    for t in range(len(out)):
        out[t] *= signs[t]


@kernel(fastmath=False)
def _add_products(products: Floats, rows: Floats, in_products: Mask, in_band: Mask) -> None:
    """Bring Σ (x, 1)(x, 1)ᵀ, in the lower triangle, from the samples `in_products` to those `in_band`."""
    crossed, count, size = np.empty(len(in_band), np.intp), 0, len(products)
    for t in range(len(in_band)):
        crossed[count] = t
        count += in_products[t] != in_band[t]
        in_products[t] = in_band[t]
    if count:
        plain, signed = np.empty((size, count)), np.empty((size, count))
        for f in range(size):
            for place in range(count):
                plain[f, place] = value = rows[f, crossed[place]] if f < len(rows) else 1.0
                signed[f, place] = value if in_band[crossed[place]] else -value
        update = np.dot(signed, plain.T)
        for f in range(size):
            for g in range(f + 1):
                products[f, g] += update[f, g]


@kernel(fastmath=False)
def _factorise(products: Floats, penalty: float, factor: Floats) -> None:
    """The Hessian, I + penalty·products, as UᵀU, with U in the upper triangle. I all but omits the intercept."""
    size = len(products)
    for f in range(size):
        for g in range(f + 1):
            factor[f, g] = penalty * products[f, g]
        # The relative part keeps the matrix positive definite in spite of rounding.
        factor[f, f] += (1.0 if f < size - 1 else 1e-3) + 1e-10 * abs(factor[f, f])
    lower = np.linalg.cholesky(factor)  # which reads the lower triangle alone
    for f in range(size):
        for g in range(f, size):
            factor[f, g] = lower[g, f]


@kernel(error_model="numpy", fastmath=_SUMS)
def _update_factor(factor: Floats, rows: Floats, crossed: Ints, in_band: Mask, penalty: float) -> bool:
    """Rotate in the samples that entered the band, and out those that left: O(size²) each, where afresh is O(size³).

    False, with `factor` spoilt, if a removal would cancel too many digits.
    """
    size = len(factor)
    vectors = np.empty((len(crossed), size))
    for place in range(len(crossed)):
        for f in range(size):
            vectors[place, f] = np.sqrt(penalty) * (rows[f, crossed[place]] if f < len(rows) else 1.0)
    for f in range(size):
        for sign in (1.0, -1.0):  # adding first keeps the matrix positive definite throughout
            for place in range(len(crossed)):
                if in_band[crossed[place]] != (sign > 0):
                    continue
                share = vectors[place, f] / factor[f, f]
                squared = 1 + sign * share * share
                if squared < 1e-6:
                    return False
                growth = np.sqrt(squared)
                own, other = 1 / growth, sign * share / growth
                for g in range(uintp(f), uintp(size)):
                    factor[f, g] = turned = own * factor[f, g] + other * vectors[place, g]
                    vectors[place, g] = growth * vectors[place, g] - share * turned
    return True


@kernel(error_model="numpy", fastmath=_SUMS)
def _solve_factored(factor: Floats, gradient: Floats, out: Floats) -> None:
    """Write Newton's direction, which the Hessian takes to minus the gradient."""
    size = len(out)
    for f in range(size):
        out[f] = -gradient[f]
    for f in range(size):
        out[f] = solved = out[f] / factor[f, f]
        for g in range(uintp(f + 1), uintp(size)):
            out[g] -= solved * factor[f, g]
    for f in range(size - 1, -1, -1):
        total = out[f]
        for g in range(uintp(f + 1), uintp(size)):
            total -= factor[f, g] * out[g]
        out[f] = total / factor[f, f]


@kernel(fastmath=False)
def intercept(decisions: Floats, signs: Floats, alpha: Floats, C: float) -> float:
    """The b that puts the free support vectors on their margins, or else the middle of its optimal range."""
    total, n_free, low, high = 0.0, 0, -np.inf, np.inf
    for t in range(len(signs)):
        wanted = signs[t] - decisions[t]
        if 1e-8 * C < alpha[t] < (1 - 1e-8) * C:
            total += wanted
            n_free += 1
        elif (alpha[t] < C / 2) == (signs[t] > 0):
            low = max(low, wanted)
        else:
            high = min(high, wanted)
    return total / n_free if n_free else (low + high) / 2


@kernel(fastmath=_SUMS)
def count_correct(rows: Floats, y: Ints, folds: Ints, C: float, tolerance: float) -> int:
    """Correct held-out predictions, by one-against-one voting, over `folds` (repeats by samples)."""
    (d, n), n_classes, n_folds = rows.shape, y.max() + 1, int(folds.max()) + 1
    gram = np.dot(rows.T, rows) if _suits_gram(d, n // n_classes) else np.empty((0, 0))
    votes = np.zeros((len(folds), n, n_classes), np.int32)
    train, decisions = np.empty(n, np.intp), np.empty(n)
    for first in range(n_classes):
        for second in range(first + 1, n_classes):
            # Each fit starts from the last. That changes how soon it converges, not where.
            last_alpha, weights = np.zeros(n), np.zeros(d + 1)
            for fit in range(len(folds) * n_folds):
                repeat, fold = divmod(fit, n_folds)
                m = n_first = 0
                for t in range(n):
                    train[m] = t
                    m += (folds[repeat, t] != fold) & ((y[t] == first) | (y[t] == second))
                    n_first += (folds[repeat, t] != fold) & (y[t] == first)
                decisions[:] = 0.0
                bias = 1.0 if n_first else -1.0
                if 0 < n_first < m:
                    signs, alpha = np.empty(m), np.empty(m)
                    for u in range(m):
                        signs[u], alpha[u] = 1.0 if y[train[u]] == first else -1.0, last_alpha[train[u]]
                    _decide(rows, gram, train[:m], signs, alpha, weights, C, tolerance, decisions)
                    own = np.empty(m)
                    for u in range(m):
                        last_alpha[train[u]], own[u] = alpha[u], decisions[train[u]]
                    bias = intercept(own, signs, alpha, C)
                for t in range(n if m else 0):
                    winner = first if decisions[t] + bias > -_ON_THE_BOUNDARY else second
                    votes[repeat, t, winner] += folds[repeat, t] == fold
    correct = 0
    for repeat in range(len(folds)):
        for t in range(n):
            correct += votes[repeat, t].argmax() == y[t]
    return correct


@kernel(fastmath=_SUMS)
def _decide(
    rows: Floats,
    gram: Floats,
    train: Ints,
    signs: Floats,
    alpha: Floats,
    weights: Floats,
    C: float,
    tolerance: float,
    decisions: Floats,
) -> None:
    """Fit on the samples `train`, and add w·x to the decisions of all samples."""
    dual = len(gram) > 0 and _suits_gram(len(rows), len(train))
    source = gram if dual else rows
    part = np.empty((len(train) if dual else len(rows), len(train)))
    for f in range(len(part)):
        row = train[f] if dual else f
        for u in range(len(train)):
            part[f, u] = source[row, train[u]]
    if dual:
        solve_dual(
            part, signs, alpha, C, tolerance, np.int64(MAX_DUAL_STEPS)
        )  # a literal would compile it twice
    else:
        solve_primal(part, signs, alpha, weights, C, tolerance)
    for f in range(len(part)):
        row, weight = (train[f], alpha[f] * signs[f]) if dual else (f, weights[f])
        for t in range(len(decisions) if weight else 0):
            decisions[t] += weight * source[row, t]
