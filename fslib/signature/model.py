"""The frozen model: plain, versioned JSON that holds all it needs to judge a new sample."""

import json
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

import numpy as np
from pydantic import AfterValidator, FiniteFloat, model_validator

from fslib._base.arrays import Floats
from fslib._base.atomic import write_text
from fslib._base.errors import InputError
from fslib._base.notes import some
from fslib._base.schema import Section, parse
from fslib.data.transforms import Transform
from fslib.modelling.learner import Frozen
from fslib.modelling.preprocessing import step_from_json
from fslib.modelling.steps import ByFeature, Keep
from fslib.outcomes.base import OUTCOMES, Outcome
from fslib.outcomes.classes import Classes
from fslib.outcomes.given import outcome_of
from fslib.signature.migration import from_format_1
from fslib.signature.profile import Profile

if TYPE_CHECKING:
    import pandas as pd

    from fslib.data.dataset import Dataset

FORMAT = "fslib-signature"
VERSION = 2


class StoredPreprocessing(Section):
    """The steps from `inputs` to the signature's features and then the `reference` ones."""

    inputs: list[str]
    levels: dict[str, list[str]]  # of each nominal input, by code
    steps: list[dict[str, Any]]
    reference: list[str] = []  # they only show whether new values are on the training scale


class Evidence(Section):
    """How the model was chosen and what it is worth. Predictions do not depend on it."""

    method: str
    classifier: str
    samples: int
    verdict: str
    reliable: bool
    reason: str
    p_value: float
    metric: str
    score: float | None


class Model(Section):
    """A signature with its preprocessing and classifier. Opening one runs no code from the file.

    Attributes
    ----------
    outcome : str
        `classes`, `survival` or `continuous`.
    classes, features : list of str
    positive : str or None
        With two classes, the one that precision, F1 and the areas describe.
    duplicate_names : list of str
        The features whose name the training file gave to several, which only their order tells apart.
    transform : Transform
        Such as taking logs. `predict` expects it done, as `read` does.
    """

    format: Literal["fslib-signature"] = "fslib-signature"
    version: Literal[2] = 2
    outcome: Annotated[str, AfterValidator(OUTCOMES.check)] = "classes"
    classes: list[str]
    positive: str | None
    features: list[str]
    duplicate_names: list[str]
    evidence: Evidence
    transform: Transform
    preprocessing: StoredPreprocessing
    classifier: Frozen
    profile: Profile | None = None
    pooled: bool = False  # trained on cohorts that were each scaled by itself, so no file is on its scale
    median_risk: FiniteFloat = 0.0  # in training

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Open a signature's `model.json`, of this format or an earlier one."""
        try:
            stored = json.loads(Path(path).read_text(encoding="utf-8"))
        except (OSError, ValueError) as error:
            raise InputError(
                f"{path}: cannot be read as a model ({error}). Give a signature's model.json."
            ) from None
        if not isinstance(stored, dict) or stored.get("format") != FORMAT:
            raise InputError(f"{path}: this is not an fslib model. Give a signature's model.json.")
        if "no_model" in stored:
            raise InputError(f"{path}: the study found no model. {stored['no_model']}")
        if stored.get("version") == 1:
            stored = from_format_1(stored, str(path))
        if stored.get("version") != VERSION:
            raise InputError(
                f"{path}: the model has format version {stored.get('version')!r}, "
                f"and this fslib reads up to {VERSION}. Upgrade fslib."
            )
        return parse(cls, stored, str(path))

    def save(self, path: str | Path) -> None:
        """Write the model as JSON."""
        write_text(path, json.dumps(self.model_dump(), indent=1, allow_nan=False) + "\n")

    def read(self, path: str | Path, inherited: dict[str, Any] | None = None, **options: Any) -> "Dataset":
        """New samples for `predict`, with the model's transform. Keys are as for `read_dataset`; outcomes are optional.

        Outcome keys that are `inherited` apply only if the file has their fields.
        """
        from fslib.data.assembly import read_new_files
        from fslib.data.entry import CohortSpec
        from fslib.data.loading import locate_files, plain

        stored = self.preprocessing
        keys = plain(options | {"path": path}) | ({"nominal": list(stored.levels)} if stored.levels else {})
        located, transform = locate_files(parse(CohortSpec, keys, "new samples")), self.transform.model_dump()
        return read_new_files(
            *located, transform=transform, features=stored.inputs, inherited=inherited or {}
        )

    def predict(
        self, X: "pd.DataFrame | Dataset", mixed: bool = False, reference: "Dataset | None" = None
    ) -> "pd.DataFrame":
        """Each sample's prediction, its scores, and how many of the signature's values it lacks.

        Features are matched by name. A sample that cannot be judged gets no prediction, and the reason in
        `no_call`. Values on another scale are refused, unless one of these two says how to align them.

        Parameters
        ----------
        mixed : bool
            Whether the samples are a whole cohort that holds every class.
        reference : Dataset
            Labelled samples from the same platform as `X`, a few of each class.
        """
        from fslib.signature.prediction import predict_cohort

        found = predict_cohort(self, X, mixed, reference)
        for warning in found.warnings:
            warnings.warn(warning, stacklevel=2)
        return found.table

    def score(self, predictions: "pd.DataFrame", labels: "pd.Series | pd.DataFrame") -> dict[str, float]:
        """The metrics of rows from `predict` that have a call, against their outcomes. Undefined ones are NaN."""
        called = predictions.dropna(subset="predicted")
        single = ["risk" if self.outcome == "survival" else "predicted"]
        scores = called[[f"probability_{name}" for name in self.classes] or single].to_numpy(float)
        return self.outcome_of(labels.loc[called.index]).score(scores)

    def outcome_of(self, y: "pd.Series | pd.DataFrame") -> Outcome:
        """Outcomes as a `Dataset` holds them, coded as in training."""
        if self.outcome == "continuous" and y.ndim == 1 and y.dtype.kind in "fi":
            y = y.astype(float).rename("response")
        if (found := outcome_of(y)).kind != self.outcome:
            raise InputError(
                f"The model predicts {OUTCOMES[self.outcome].title}, not {OUTCOMES[found.kind].title}."
            )
        return in_classes(found, self.classes, self.positive) if isinstance(found, Classes) else found

    @property
    def outputs(self) -> list[str]:
        """The features that the steps give."""
        return self.features + self.preprocessing.reference

    @property
    def normalizes(self) -> bool:
        """Whether a step looks across a sample's features."""
        return not all(
            isinstance(step_from_json(step), ByFeature | Keep) for step in self.preprocessing.steps
        )

    def prepared(self, inputs: Floats) -> Floats:
        for step in self.preprocessing.steps:
            inputs = step_from_json(step).apply(inputs)
        return inputs.reshape(len(inputs), len(self.outputs))

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        before, after, profile = self.preprocessing, self.classifier, self.profile
        try:
            with np.errstate(all="ignore"):
                values = self.prepared(np.full((1, len(before.inputs)), np.nan))
                scores = after.predict(values[:, : len(self.features)])
                if profile:
                    profile.distances(values[:, [name not in before.levels for name in self.outputs]])
            whole = (
                set(self.outputs) <= set(before.inputs)
                and len(after.source) == len(after.level) == len(after.offset) == len(after.spread)
                and before.levels.keys() <= set(before.inputs)
                and self.positive in (None, *self.classes)
                and (len(self.classes) >= 2) == (self.outcome == "classes")
                and scores.shape == (1, len(self.classes) or 1)
                and np.isfinite(scores).all()
            )
        except ValueError, TypeError, LookupError:
            whole = False
        if not whole:
            raise ValueError("the parts of this model do not fit together. Take a fresh copy of the file.")
        return self


def in_classes(given: Classes, names: list[str], positive: str | None) -> Classes:
    """Another cohort's classes under the training cohort's codes. Letter case counts only where it must."""
    codes = {name.casefold(): code for code, name in enumerate(names)} | {
        name: code for code, name in enumerate(names)
    }
    found = [codes.get(name, codes.get(name.casefold())) for name in given.names]
    if unknown := [name for name, code in zip(given.names, found, strict=True) if code is None]:
        raise InputError(
            f"The labels {some(unknown)} are not among the model's classes, {some(names)}. "
            "Rename them or leave them out with `classes`."
        )
    return Classes(
        np.array(found, np.intp)[given.y], names, None if positive is None else names.index(positive)
    )
