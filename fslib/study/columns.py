"""The columns of the result tables."""

SELECTIONS = ("dataset", "method", "perturbation", "repeat", "rank", "feature", "annotation")
TIMINGS = ("dataset", "method", "perturbation", "repeat", "seconds")
SEARCHES = ("dataset", "method", "perturbation", "repeat", "size", "dependency", "generation", "fitness")
STABILITY = ("dataset", "method", "perturbation", "k", "measure", "value", "low", "high")
METRICS = ("accuracy", "balanced_accuracy", "precision", "f1", "mcc", "auc", "auc_pr")
PERFORMANCE = ("dataset", "method", "classifier", "k", "n_selected", "protocol", "repeat", *METRICS, "run")
FAILURES = ("dataset", "method", "stage", "log", "message")
