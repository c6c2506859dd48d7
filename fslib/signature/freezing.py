"""From a fitted signature to its frozen model."""

import re

import numpy as np

from fslib.arrays import Ints
from fslib.data.cohort import Cohort
from fslib.signature.model import Evidence, Model, StoredClassifier, StoredPreprocessing, StoredTransform
from fslib.signature.procedure import TrainingPart


def freeze(cohort: Cohort, whole: TrainingPart, columns: Ints, evidence: Evidence) -> Model:
    """Train the evidence's classifier on these columns of `whole`, and keep only what prediction needs."""
    fitted, classifier = whole.preprocessing, whole.train(evidence.classifier, columns)
    chosen = fitted.kept[columns]
    inputs = chosen if fitted.reference is None else np.union1d(chosen, np.flatnonzero(fitted.numeric))
    levels = dict(zip(np.flatnonzero(cohort.nominal), cohort.levels.tolist(), strict=True))
    return Model(
        classes=cohort.classes.tolist(),
        positive=None if cohort.positive is None else str(cohort.classes[cohort.positive]),
        features=cohort.features[chosen].tolist(),
        namesakes=_namesakes(cohort.features[chosen].tolist(), set(cohort.features.tolist())),
        evidence=evidence,
        transform=StoredTransform(**cohort.transform),
        preprocessing=StoredPreprocessing(
            inputs=cohort.features[inputs].tolist(),
            fill=fitted.fill()[inputs].tolist(),
            levels={
                str(cohort.features[column]): [level for level in levels[column] if level]
                for column in inputs[cohort.nominal[inputs]]
            },
            reference=None if fitted.reference is None else fitted.reference.tolist(),
            offset=fitted.offset[columns].tolist(),
            spread=fitted.spread[columns].tolist(),
            # Quantile normalization goes by ranks, so it undoes any change of scale.
            ranges=_ranges(cohort, chosen[fitted.numeric[chosen]]) if fitted.reference is None else {},
        ),
        classifier=StoredClassifier(
            source=classifier.source.tolist(),
            level=[None if np.isnan(level) else level for level in classifier.level.tolist()],
            offset=classifier.offset.tolist(),
            spread=classifier.spread.tolist(),
            predictor=classifier.predictor,
            arrays={name: values.tolist() for name, values in classifier.arrays.items()},
        ),
    )


def _ranges(cohort: Cohort, columns: Ints) -> dict[str, list[float]]:
    """The lowest and highest value of each column that varies."""
    ends = (extreme.reduce(cohort.X[:, columns]).tolist() for extreme in (np.fmin, np.fmax))
    names = cohort.features[columns].tolist()
    return {name: [low, high] for name, low, high in zip(names, *ends, strict=True) if low < high}


def _namesakes(chosen: list[str], names: set[str]) -> list[str]:
    """The reader calls features of one name NAME, NAME#2 and so on."""
    stems = {name: re.sub(r"#\d+$", "", name) for name in chosen}
    return [name for name, stem in stems.items() if {stem, f"{stem}#2"} <= names]
