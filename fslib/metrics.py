"""Classification metrics. An undefined value is NaN, never 0.

They are computed here because scikit-learn's per-call checks cost more than fitting the classifiers.
"""

import numpy as np

from fslib.arrays import Floats, Ints, Mask


def score_predictions(truth: Ints, predicted: Ints, scores: Floats, positive: int | None) -> dict[str, float]:
    """Every metric for one test part, where `scores` has one column per class.

    Precision, F1 and the two areas describe class `positive`, or are macro averages if it is None.
    """
    n_classes = scores.shape[1]
    confusion = np.bincount(truth * n_classes + predicted, minlength=n_classes**2).reshape(n_classes, -1)
    hits, actual, called = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    n = len(truth)
    focus = list(range(n_classes)) if positive is None else [positive]
    auc, auc_pr = np.mean([_areas(truth == label, scores[:, label]) for label in focus], axis=0)
    with np.errstate(invalid="ignore"):
        mcc_scale = np.sqrt(float(n**2 - called @ called) * float(n**2 - actual @ actual))
        return {
            "accuracy": float(hits.sum() / n),
            "balanced_accuracy": float(np.mean(hits / actual)),
            "precision": float(np.mean((hits / called)[focus])),
            "f1": float(np.mean((2 * hits / (actual + called))[focus])),
            "mcc": float((hits.sum() * n - actual @ called) / mcc_scale),
            "auc": float(auc),
            "auc_pr": float(auc_pr),
        }


def _areas(is_member: Mask, scores: Floats) -> tuple[float, float]:
    """The area under the ROC curve, and average precision."""
    if is_member.all() or not is_member.any():
        return np.nan, np.nan
    _, threshold = np.unique(-scores, return_inverse=True)
    gained, cost = np.bincount(threshold, is_member), np.bincount(threshold, ~is_member)
    found, false = gained.cumsum(), cost.cumsum()
    auc = cost @ (found - gained / 2) / (found[-1] * false[-1])
    return auc, gained @ (found / (found + false)) / found[-1]
