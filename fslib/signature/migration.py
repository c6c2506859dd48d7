"""Opening the models of earlier releases."""

from typing import Any

from fslib._base.errors import InputError


def from_format_1(stored: dict[str, Any], source: str) -> dict[str, Any]:
    """Format 1 has fixed fields for imputation, quantile normalization and scaling, where 2 lists steps."""
    try:
        stored, old = dict(stored), stored["preprocessing"]
        steps = [{"step": "Impute", "fill": old["fill"]}]
        if old["reference"] is not None:
            numeric = [name not in old["levels"] for name in old["inputs"]]
            steps.append({"step": "Quantile", "numeric": numeric, "reference": old["reference"]})
        steps.append({"step": "Keep", "columns": [old["inputs"].index(name) for name in stored["features"]]})
        steps.append({"step": "Scale", "offset": old["offset"], "spread": old["spread"]})
        kept = {key: old[key] for key in ("inputs", "levels")}
        evidence = dict(stored["evidence"])
        verdict = "predictive" if evidence["reliable"] else "none"
        scored = {
            "verdict": verdict,
            "metric": "balanced_accuracy",
            "score": evidence.pop("balanced_accuracy"),
        }
        stored |= {"evidence": evidence | scored, "profile": _profile(stored) if old.get("ranges") else None}
        stored["duplicate_names"] = stored.pop("namesakes")
    except LookupError, TypeError, ValueError, AttributeError, ArithmeticError:
        raise InputError(
            f"{source}: the parts of this model do not fit together. Take a fresh copy of the file."
        ) from None
    return stored | {"version": 2, "preprocessing": kept | {"steps": steps}}


def _profile(stored: dict[str, Any]) -> dict[str, Any] | None:
    """Format 1 knows each feature's range, and its classifier's scaling."""
    old, classifier = stored["preprocessing"], stored["classifier"]
    scalings = dict(
        zip(classifier["source"], zip(classifier["offset"], classifier["spread"], strict=True), strict=True)
    )
    centres, spreads, ranges = [], [], []
    for place, name in enumerate(stored["features"]):
        if name in old["levels"]:
            continue
        if name not in old["ranges"]:
            return None
        low, high = ((end - old["offset"][place]) / old["spread"][place] for end in old["ranges"][name])
        centre, spread = scalings.get(place, (low, 0))
        if not (low < centre < high and spread < high - low):  # they are no mean and standard deviation
            centre, spread = (low + high) / 2, (high - low) / 4
        centres.append(centre)
        spreads.append(spread)
        ranges.append([low, high])
    if not centres:
        return None
    moments = {
        "centre": centres,
        "spread": spreads,
        "means": [[0] * len(centres)],
        "unique": [1] * len(centres),
    }
    return moments | {
        "samples": stored["evidence"]["samples"],
        "loadings": [],
        "ranges": list(zip(*ranges, strict=True)),
    }
