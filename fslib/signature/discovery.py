"""The whole of a signature: its features, its score, the verdict, and the frozen model."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from fslib._base.notes import Notes
from fslib._base.streams import stream_seed
from fslib.data.cohort import Cohort
from fslib.modelling.preprocessing import Preprocess
from fslib.modelling.training import TrainingPart
from fslib.signature.adjustment import adjusted_for, design
from fslib.signature.description import all_feature_rows, cohort_effect_rows, expression_rows, feature_rows
from fslib.signature.fields import added_value_rows, field_rows, score_alone
from fslib.signature.folds import in_order, too_small, units_of
from fslib.signature.freezing import freeze
from fslib.signature.held_out import HeldOut, fitted_choice, halves_overlap, hold_out
from fslib.signature.intervals import CROSS_VALIDATED
from fslib.signature.model import Evidence
from fslib.signature.permutation import Test, conditional_test, plain_test
from fslib.signature.procedure import Procedure
from fslib.signature.results import Rows, calls, metric_estimates, result_tables, rows_of, single_score
from fslib.signature.search import Part, Search
from fslib.signature.signature import Signature
from fslib.signature.verdict import LEVEL, Verdict, judge
from fslib.stability import nogueira

if TYPE_CHECKING:
    from fslib.data.dataset import Dataset

HELD_OUT = "held_out"  # beside the validation cohorts' names


def discover(
    cohort: Cohort,
    procedure: Procedure,
    preprocess: Preprocess,
    validation: "Mapping[str, Dataset] | None" = None,
    seed: int = 0,
    workers: int = 1,
) -> Signature:
    """Run the procedure on all samples, score it in folds, test it by permutation, and validate it.

    `workers` processes share the folds, and change no result.
    """
    procedure.models(cohort.outcome.kind)
    if reason := too_small(cohort):
        return Signature(
            Verdict("none", f"The data set is too small to choose and test one: {reason}."),
            {"outcome": cohort.outcome.kind, "metric": cohort.outcome.headline},
        )
    if not validation:
        return _in_one_cohort(cohort, cohort, procedure, preprocess, seed, workers)
    from fslib.signature.validation import shared_features, validate  # which loads pandas

    shared = cohort.with_features(shared_features(cohort, validation, notes := Notes()))
    notes.stop_on_errors()
    found = _in_one_cohort(shared, cohort, procedure, preprocess, seed, workers)
    assert found.model
    tested = validate(found.model, shared, validation, stream_seed(seed, "validation"))
    rows = found.rows | {name: found.rows.get(name, []) + more for name, more in tested.tables.items()}
    found = replace(found, rows=rows, warnings=found.warnings + tested.warnings)
    scored = [row for row in tested.tables["validation"] if "p_value" in row]
    if not scored:
        return found
    verdict = found.judgement.after_validation(tested.p_value, scored, found.figures["chance"])
    mean = float(np.mean([row["score"] for row in scored]))
    figures = {
        "validation_samples": sum(row["samples"] for row in scored),
        "validation_p_value": tested.p_value,
    }
    figures |= dict.fromkeys(["validation_score", f"validation_{cohort.outcome.headline}"], mean)
    judged = {"verdict": verdict.name, "reliable": verdict.reliable, "reason": verdict.reason}
    assert found.model
    model = found.model.model_copy(update={"evidence": found.model.evidence.model_copy(update=judged)})
    return replace(found, judgement=verdict, figures=found.figures | figures, model=model)


def _in_one_cohort(
    given: Cohort,
    every_feature: Cohort,
    procedure: Procedure,
    preprocess: Preprocess,
    seed: int,
    workers: int,
) -> Signature:
    cohort, fields = _comparable(given), adjusted_for(given)
    outcome, metric = cohort.outcome, cohort.outcome.headline
    search = Search(procedure, preprocess, cohort, design(cohort, fields))
    whole = Part(search, search.truth[0], stream_seed(seed, "final"))
    choice, columns = fitted_choice(whole)
    held_out = hold_out(search, choice, len(columns), stream_seed(seed, "held out"), workers)
    scores = held_out.scores
    metrics = metric_estimates(outcome, scores, units_of(cohort), CROSS_VALIDATED)
    score, chance = metrics[metric, ""], outcome.chance()[metric]

    test = conditional_test(search, stream_seed(seed, "test"), workers)
    doubted = fields and (test is None or test.p_value > LEVEL)
    plain = plain_test(search, stream_seed(seed, "test"), workers) if doubted else None
    verdict = judge(metric, score, chance, fields, test, plain)
    evidence = Evidence(
        method=choice.method,
        classifier=choice.classifier,
        samples=len(outcome),
        metric=metric,
        score=None if np.isnan(score.value) else score.value,
        verdict=verdict.name,
        reliable=verdict.reliable,
        reason=verdict.reason,
        p_value=verdict.p_value,
    )

    lists, permuted_lists = map(list, zip(*(fold.lists for fold in held_out.every_fold), strict=True))
    everything = (
        whole.training if given is every_feature else TrainingPart(_comparable(every_feature), preprocess)
    )
    tested = all_feature_rows(_comparable(every_feature), everything)
    predictions = _prediction_rows(given, held_out)
    high_risk = np.array([row["predicted"] == "high" for row in predictions[: len(outcome)]])
    by_cohort = result_tables(given.outcome, scores, metrics, high_risk)
    baselines, score_rows = _baselines(cohort, held_out, test or plain)
    tables = {
        "features": list(feature_rows(whole.training, columns, lists, tested, ranked=choice.k is not None)),
        "all_features": tested,
        "expression": list(expression_rows(given, whole.training, columns)),
        "predictions": predictions,
        "scores": score_rows,
        "choices": [
            fold.choice._asdict() | {"split": split, "k": fold.choice.k or "auto"}
            for split, fold in enumerate(held_out.every_fold, start=1)
        ],
        "fields": list(field_rows(cohort, held_out)),
        "added_value": added_value_rows(cohort, held_out),
        "cohort_effects": list(cohort_effect_rows(whole.training.data, columns)),
        "cohort_scores": _cohort_scores(cohort, held_out),
        **{name: [{"cohort": HELD_OUT} | row for row in rows] for name, rows in by_cohort.items()},
    }
    figures = evidence.model_dump() | score._asdict() | baselines
    figures |= {name: own.value for (name, kind), own in metrics.items() if not kind}
    figures |= {
        f"{row['model']}_{end}": row[end] for row in tables["added_value"] for end in ("score", "low", "high")
    }
    figures |= {
        "outcome": outcome.kind,
        "k": len(columns),
        "chance": chance,
        "adjusted_for": "; ".join(fields),
        "stability": nogueira(lists, len(cohort.features)),
        "permuted_stability": nogueira(permuted_lists, len(cohort.features)),
        "halves_overlap": halves_overlap(search, choice, stream_seed(seed, "halves"), workers),
        "halves_chance": len(columns) / len(whole.training.data.features),
    }
    del figures["value"]
    tables = {name: rows for name, rows in tables.items() if rows or name == "features"}
    return Signature(
        verdict,
        figures,
        tables,
        freeze(whole, columns, evidence),
        _warnings(tables, score.value, int(units_of(cohort).max()) + 1),
    )


def _comparable(cohort: Cohort) -> Cohort:
    return cohort if cohort.cohort is None else replace(cohort, outcome=cohort.outcome.across(cohort.cohort))


def _prediction_rows(cohort: Cohort, held_out: HeldOut) -> Rows:
    outcome, rows = cohort.outcome, []
    for repeat, (splits, folds, scores) in enumerate(
        zip(held_out.splits, held_out.folds, held_out.scores, strict=True)
    ):
        fold = in_order(
            splits, [np.full(len(split.test), place) for place, split in enumerate(splits)]
        ).astype(int)
        columns = {"sample": cohort.samples, "repeat": [repeat + 1] * len(fold)} | outcome.columns()
        called = calls(
            getattr(outcome, "names", []), outcome.kind, scores, np.array([own.median for own in folds])[fold]
        )
        columns |= {
            "predicted": called["predicted"],
            "score": single_score(outcome, scores),
            "fold": fold + 1,
        } | called
        rows += rows_of(columns | ({} if cohort.cohort is None else {"cohort": cohort.cohort}))
    return rows


def _baselines(cohort: Cohort, held_out: HeldOut, test: Test | None) -> tuple[dict[str, Any], Rows]:
    """The figures for permuted outcomes, random lists and batch alone, and every score behind them."""
    assert test
    outcome, metric = cohort.outcome, cohort.outcome.headline
    beside = in_order(held_out.splits[0], [fold.beside_random for fold in held_out.folds[0]], axis=1)
    own, *random = map(outcome.lead, beside)
    scores = {
        "nested": [outcome.lead(own) for own in held_out.scores],
        "permuted": test.scores,
        "random": random,
    }
    if cohort.batch is not None:
        batches = [name for name, role in cohort.roles.items() if role == "batch"]
        scores["batch"] = [score_alone(cohort, batches, held_out)]
    figures: dict[str, Any] = {"permutations": len(test.scores), "random_lists": len(random)}
    figures["random_rank"] = 1 + sum(score >= own - 1e-12 for score in random)
    for kind in scores.keys() - {"nested"}:
        figures |= dict.fromkeys([f"{kind}_score", f"{kind}_{metric}"], float(np.mean(scores[kind])))
    rows = [
        {"kind": kind, "repeat": repeat, metric: value, "score": value}
        for kind, values in scores.items()
        for repeat, value in enumerate(values, start=1)
    ]
    return figures, rows


def _cohort_scores(cohort: Cohort, held_out: HeldOut) -> Rows:
    return [
        {"cohort": cohort.cohort[split.test[0]], "samples": len(split.test)}
        | cohort.outcome[split.test].score(fold.scores)
        for split, fold in zip(held_out.splits[0], held_out.folds[0], strict=True)
        if cohort.cohort is not None
    ]


def _warnings(tables: dict[str, Rows], score: float, units: int) -> list[str]:
    few = f"With {units} independent samples, treat any list as a lead to confirm."
    return [few] * bool(units < 20) + [
        f"The field {row['field']!r} alone scores {row['score']:.2f}, and is not adjusted for. If the genes must add "
        "to it, list it under `covariates` or `batch`."
        for row in tables.get("fields", [])
        if row["role"] == "other" and row["score"] >= score
    ]
