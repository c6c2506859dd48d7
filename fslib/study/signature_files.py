"""The paths and columns of what the signature stage writes."""

from fslib.study.columns import METRICS

FOUND = "results/work/{dataset}/signature-{key}.json"
VALIDATED = "results/work/{dataset}/validation-{key}.json"
FOLDER = "results/signatures"
PUBLISHED = f"{FOLDER}/.published.json"  # the data sets whose folders the last run wrote
VERDICT = "verdict.txt"
MODEL = "model.json"

SUMMARY = (
    *("dataset", "method", "k", "balanced_accuracy", "stability", "reliable", "classifier", "reason"),
    *("p_value", "permutations", "auc", "chance", "permuted_balanced_accuracy", "permuted_stability"),
    *("random_balanced_accuracy", "halves_overlap", "halves_chance", "batch_balanced_accuracy"),
    *("validation_samples", "validation_balanced_accuracy"),
)
TABLES = {
    "features": (
        *("rank", "feature", "annotation", "frequency"),
        *("higher_in", "difference", "effect_size", "substitutes"),
    ),
    "expression": ("sample", "class", "feature", "value", "z"),
    "scores": ("kind", "repeat", "balanced_accuracy"),
    "choices": ("split", "method", "k", "classifier"),
    "validation_predictions": (),  # its columns follow the classes
    "validation_metrics": ("samples", *METRICS),
}
