"""Small logistic regressions by Newton's method.

A signature needs some ten thousand of them, and at this size scikit-learn's overhead is most of a fit.
"""

from functools import cache

import numpy as np

from fslib.arrays import Floats, Ints

_STEPS = 100


def fit_logistic(X: Floats, y: Ints, sample_weight: Floats, C: float) -> tuple[Floats, Floats]:
    """Weights, classes by features, and intercepts, at the optimum that `LogisticRegression` seeks."""
    basis = _contrasts(int(y.max()) + 1)
    n_classes, n_free = basis.shape
    design = np.column_stack([X, np.ones(len(X))])
    truth = np.eye(n_classes)[y]
    # With two classes scikit-learn penalises the difference of the two rows, whose square is twice theirs.
    penalty = np.full((design.shape[1], n_free), (2 if n_classes == 2 else 1) / C)
    penalty[-1] = 0

    def evaluate(theta: Floats) -> tuple[float, Floats]:
        logs = log_softmax(design @ theta @ basis.T)
        return np.vdot(theta, penalty * theta) / 2 - sample_weight @ logs[np.arange(len(y)), y], np.exp(logs)

    theta = np.zeros_like(penalty)
    loss, chances = evaluate(theta)
    for _ in range(_STEPS):
        gradient = design.T @ (sample_weight[:, None] * (chances - truth) @ basis) + penalty * theta
        hessian = _curvature(design, chances, basis, sample_weight) + np.diag(penalty.ravel())
        step = np.linalg.solve(hessian, gradient.ravel()).reshape(theta.shape)
        if np.vdot(gradient, step) < 1e-9 * loss:
            theta -= step
            break
        while (tried := evaluate(theta - step))[0] > loss:
            step /= 2
        theta, (loss, chances) = theta - step, tried
    rows = basis @ theta.T
    return rows[:, :-1], rows[:, -1]


def log_softmax(scores: Floats) -> Floats:
    """As SciPy's, whose checks take longer than the sums at these sizes."""
    shifted = scores - scores.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


def _curvature(design: Floats, chances: Floats, basis: Floats, sample_weight: Floats) -> Floats:
    """The Hessian of the weighted log loss, in the order of `theta.ravel()`."""
    width, n_free = design.shape[1], basis.shape[1]
    deviation = basis - (chances @ basis)[:, None, :]
    covariance = np.einsum("nc,nca,ncb->abn", sample_weight[:, None] * chances, deviation, deviation)
    hessian = np.empty((width, n_free, width, n_free))
    for a in range(n_free):
        for b in range(a + 1):
            hessian[:, a, :, b] = hessian[:, b, :, a] = (design.T * covariance[a, b]) @ design
    return hessian.reshape(width * n_free, -1)


@cache
def _contrasts(n_classes: int) -> Floats:
    """An orthonormal basis of the vectors that sum to 0. Adding one number to every score changes nothing."""
    return np.linalg.qr(np.eye(n_classes)[:, 1:] - 1 / n_classes)[0]
