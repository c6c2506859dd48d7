"""The whole of a signature: its features, its score, the verdict, and the frozen model."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from fslib.data.cohort import Cohort
from fslib.data.notes import some
from fslib.metrics import score_predictions
from fslib.processes import forked_map
from fslib.resampling import permute_for_splits, permute_labels
from fslib.signature.description import expression_rows, feature_rows
from fslib.signature.folds import TooFewSamples, distinct_labellings, units_per_class
from fslib.signature.freezing import freeze
from fslib.signature.model import Evidence, Model
from fslib.signature.procedure import Nested, Procedure, TrainingPart, choose, nested_rounds
from fslib.signature.references import batch_score, halves_overlap, random_set_scores, select_in
from fslib.signature.verdict import LEVEL, Verdict, judge
from fslib.stability import nogueira
from fslib.streams import stream_seed

Rows = list[dict[str, Any]]

# Three against three can be labelled in only ten ways, too few for a p of 0.05 to mean anything.
_FEWEST_UNITS = 4
_REDRAWS = 20


@dataclass(frozen=True)
class Signature:
    """What `find_signature` found. A cohort too small to test has a verdict and nothing else."""

    verdict: Verdict
    summary: dict[str, Any] = field(default_factory=dict)
    tables: dict[str, Rows] = field(default_factory=dict)  # features, expression, scores and choices
    model: Model | None = None

    @property
    def warnings(self) -> list[str]:
        """What the verdict does not see: permuting labels also breaks their tie to the batch."""
        batch = self.summary.get("batch_balanced_accuracy")
        if batch is None or not self.verdict.reliable or batch < np.max(self.verdict.permuted):
            return []
        return [
            f"Batch alone reaches a balanced accuracy of {batch:.2f}, so the signature may reflect batch."
        ]


def find_signature(cohort: Cohort, procedure: Procedure, seed: int = 0, workers: int = 1) -> Signature:
    """Score the procedure by nested cross-validation, test it by permutation, and run it on all samples.

    Each method is run about (permutations + 1) × repeats × folds² times. `workers` processes share the
    permutations, and change no result.
    """
    procedure = replace(procedure, sizes=sorted({min(k, cohort.X.shape[1]) for k in procedure.sizes}))
    try:
        _require_enough(cohort)
        return _find(cohort, procedure, seed, workers)
    except TooFewSamples as error:
        return Signature(Verdict(reliable=False, reason=str(error)))


def _find(cohort: Cohort, procedure: Procedure, seed: int, workers: int) -> Signature:
    rounds = nested_rounds(procedure, cohort, stream_seed(seed, "nested"))
    score = _mean_score(rounds)
    seeds = [stream_seed(seed, "permutation", index) for index in range(procedure.permutations)]
    with forked_map(partial(_permuted_score, procedure, cohort), seeds, workers, may_stop=True) as permuted:
        verdict = judge(score, permuted, procedure.permutations)
    splits = [split for outer in rounds for split in outer.splits]
    tested = np.unique(np.concatenate([cohort.y[split.test] for split in splits]))
    if untested := np.delete(cohort.classes, tested).tolist():
        caveat = f"Too few samples or groups to test, so the score leaves out: {some(untested)}."
        verdict = verdict._replace(reason=f"{verdict.reason} {caveat}")

    everyone, final = np.arange(len(cohort.y)), stream_seed(seed, "final")
    choice = choose(procedure, cohort, everyone, final)
    whole = TrainingPart(procedure, cohort, everyone, final)
    columns = whole.subsets(choice.method)[choice.k]

    shuffled = replace(
        cohort, y=permute_for_splits(cohort.y, cohort.groups, splits, stream_seed(seed, "floor"))
    )
    selections, floor = (
        select_in(procedure, labelled, choice, [split.train for split in splits], stream_seed(seed, "lists"))
        for labelled in (cohort, shuffled)
    )
    scores = {
        "nested": [outer.score for outer in rounds],
        "permuted": list(verdict.permuted),
        "random": random_set_scores(
            procedure, cohort, choice.classifier, len(columns), splits, stream_seed(seed, "random")
        ),
    }
    if cohort.batch is not None:
        scores["batch"] = [batch_score(cohort.y, cohort.batch, outer.splits) for outer in rounds]

    evidence = Evidence(
        method=choice.method,
        classifier=choice.classifier,
        samples=len(cohort.y),
        balanced_accuracy=score,
        p_value=verdict.p_value,
        reliable=verdict.reliable,
        reason=verdict.reason,
    )
    summary = evidence.model_dump() | {
        "k": len(columns),
        "permutations": len(verdict.permuted),
        "auc": float(np.mean([_auc(cohort, outer) for outer in rounds])),
        "chance": 1 / len(tested),
        "stability": nogueira(selections, cohort.X.shape[1]),
        "permuted_stability": nogueira(floor, cohort.X.shape[1]),
        "halves_overlap": halves_overlap(procedure, cohort, choice, stream_seed(seed, "halves")),
        "halves_chance": len(columns) / whole.X.shape[1],
        **{f"{kind}_balanced_accuracy": float(np.mean(scores[kind])) for kind in scores if kind != "nested"},
    }
    choices = [chosen for outer in rounds for chosen in outer.choices]
    tables = {
        "features": list(feature_rows(cohort, whole, columns, selections, ranked=choice.k is not None)),
        "expression": list(expression_rows(cohort, whole, columns)),
        "scores": [
            {"kind": kind, "repeat": repeat, "balanced_accuracy": value}
            for kind, values in scores.items()
            for repeat, value in enumerate(values, start=1)
        ],
        "choices": [
            chosen._asdict() | {"split": split, "k": chosen.k or "auto"}
            for split, chosen in enumerate(choices, start=1)
        ],
    }
    return Signature(verdict, summary, tables, freeze(cohort, whole, columns, evidence))


def _require_enough(cohort: Cohort) -> None:
    counts = units_per_class(cohort.y, cohort.groups)
    if np.count_nonzero(counts >= _FEWEST_UNITS) < 2:
        held = ", ".join(f"{name}: {count}" for name, count in zip(cohort.classes, counts, strict=True))
        raise TooFewSamples(
            f"The data set is too small to choose and test one: that needs two classes with at least "
            f"{_FEWEST_UNITS} {'samples' if cohort.groups is None else 'groups'} each ({held})."
        )
    if (labellings := distinct_labellings(cohort.y, cohort.groups)) < 1 / LEVEL:
        raise TooFewSamples(
            f"The data set is too small to test one: its groups can be labelled in only {labellings} distinct "
            f"ways, and a p of {LEVEL} needs {1 / LEVEL:.0f}, as from 6 pairs."
        )


def _permuted_score(procedure: Procedure, cohort: Cohort, seed: int) -> float:
    """The whole procedure, folds included, on permuted labels that can be split as the true ones could."""
    rng = np.random.default_rng(seed)
    for _ in range(_REDRAWS):
        try:
            shuffled = replace(cohort, y=permute_labels(cohort.y, cohort.groups, rng))
            return _mean_score(nested_rounds(procedure, shuffled, seed))
        except TooFewSamples:
            continue
    raise TooFewSamples("There are too few groups to cross-validate with permuted labels.")


def _mean_score(rounds: list[Nested]) -> float:
    return float(np.mean([outer.score for outer in rounds]))


def _auc(cohort: Cohort, outer: Nested) -> float:
    truth = np.concatenate([cohort.y[split.test] for split in outer.splits])
    chances = np.concatenate(outer.probabilities)
    return score_predictions(truth, chances.argmax(axis=1), chances, cohort.positive)["auc"]
