"""Each sample's depth: how much was sequenced or loaded, which moves every feature at once."""

from typing import TYPE_CHECKING

import numpy as np

from fslib._base.arrays import Floats

if TYPE_CHECKING:
    from fslib.data.dataset import Dataset

DEPTH, DETECTED = "log2 depth", "detected features"  # their names among the fields
_ASSAY = 100  # fewer logged features may all rise with a disease, and need not share a unit
_EVEN = 0.1  # the spread of log2 totals below which the counts were already scaled to one depth
_MOST = 0.8  # of the features, which rise with a level that is depth. Biology moves some up and others down.


def levels(X: Floats) -> Floats:
    """How far each sample's typical log value lies above the other samples'."""
    offsets = np.sort(_centred(X), axis=1)
    if not offsets.size:
        return np.zeros(len(X))
    return np.nan_to_num(offsets[np.arange(len(X)), np.count_nonzero(~np.isnan(offsets), axis=1) // 2])


def depths(data: Dataset, X: Floats) -> dict[str, Floats]:
    """The traces of depth in the numeric features `X`: the total of counts, or else a level and a number detected."""
    name, scale = data.transform.get("name", "none"), data.transform.get("scale", "log")
    if not data.depth:
        return {}
    if data.totals is not None and (name == "log_cpm" or scale == "counts"):
        total = np.log2(np.maximum(data.totals.to_numpy(float), 1e-300))
        # A few genes can swell a total, and the others' share can shrink at an even depth. Depth moves both.
        depth = min(total, total + levels(X), key=np.var) if name == "log_cpm" else total
        return {DEPTH: depth} if depth.std() > _EVEN else {}
    if name == "none" and scale == "counts" and X.shape[1] >= 10:
        X = np.log2(np.maximum(X, 0) + 1)
    elif name == "none" and (scale != "log" or X.shape[1] < _ASSAY):
        return {}
    found = {}
    if np.ptp(level := levels(X)) > 1e-6 and np.mean(level @ np.nan_to_num(_centred(X)) > 0) >= _MOST:
        found[DEPTH] = level
    # Per million, values lose their level but keep their zeros.
    detected = np.fmin.reduce(X) < X
    patchy = detected[:, np.abs(detected.mean(axis=0) - 0.5) < 0.4].astype(np.float32)
    patchy -= patchy.mean(axis=0)
    with_the_others = patchy.sum(axis=1) @ patchy - (patchy**2).sum(axis=0)
    if patchy.shape[1] >= 10 and np.mean(with_the_others > 0) >= _MOST:
        found[DETECTED] = detected.sum(axis=1).astype(float)
    return found


def _centred(X: Floats) -> Floats:
    """Some thousands of the features that most samples have above their floor."""
    X = X[:, :: max(X.shape[1] // 4000, 1)]
    X = X[:, (np.fmin.reduce(X) < X).mean(axis=0) > 0.5]
    return X - np.nanmean(X, axis=0)
