"""Each data set's signature, its validation, and the files that users read."""

from typing import TYPE_CHECKING, Any

from pydantic import model_validator

from fslib._base.errors import InputError
from fslib._base.schema import Section
from fslib._base.streams import stream_seed
from fslib.data.sources import resolve
from fslib.modelling.preprocessing import Preprocess
from fslib.modelling.registry import CLASSIFIERS, default_model
from fslib.signature.procedure import Procedure
from fslib.study.engine.plan import Plan
from fslib.study.stages.normalize import readings

if TYPE_CHECKING:
    from fslib.study.config import Study

SUMMARY = (
    *("dataset", "method", "k", "balanced_accuracy", "stability", "reliable", "classifier", "reason"),
    *("p_value", "permutations", "auc", "chance", "permuted_balanced_accuracy", "permuted_stability"),
    *("random_balanced_accuracy", "halves_overlap", "halves_chance", "batch_balanced_accuracy"),
    *("validation_samples", "validation_balanced_accuracy", "verdict", "metric", "score", "low", "high"),
    *("outcome", "samples", "adjusted_for", "permuted_score", "random_score", "random_rank", "random_lists"),
    *("batch_score", "covariates_score", "gain_score", "gain_low", "gain_high"),
    *("validation_score", "validation_p_value"),
)
VALIDATION = (
    *("dataset", "cohort", "samples", "aligned", "balanced_accuracy", "auc", "concordance", "r2"),
    *("metric", "score", "low", "high", "p_value", "unaligned_score", "left_out", "spearman"),
)


class SignatureSection(Procedure):
    """`signature` in the config; `false` turns it off."""

    enabled: bool = True

    @model_validator(mode="before")
    @classmethod
    def _accept_a_switch(cls, given: Any) -> Any:
        return {"enabled": given} if isinstance(given, bool | str) else given


class Settings(Section):
    seed: int
    procedure: SignatureSection
    preprocess: Preprocess
    validation: dict[str, dict[str, Any]]  # each cohort's reading options
    inherited: dict[str, Any]  # the data set's own


def add_jobs(plan: Plan, study: Study) -> None:
    """The summary runs even when signatures are off, to remove those of an earlier run."""
    section = study.signature
    for name, data in study.datasets.items() if section.enabled else ():
        try:
            uses = [CLASSIFIERS[model] for model in (*section.models(data.kind), default_model(data.kind))]
        except InputError as error:
            raise InputError(f"config: datasets.{name}: {error}") from None
        uses += [entry for spec in section.methods.values() for entry in spec.uses]
        second = readings(plan, data.validation, f"datasets.{name}.validation")
        settings = Settings(
            seed=stream_seed(study.seed, name, "signature"),
            procedure=section,
            preprocess=data.preprocess,
            validation=second.options,
            inherited=resolve(data)[0] if data.validation else {},
        )
        after = plan.find("normalize", name) + second.downloads
        plan.add(
            "signature", settings, after, names={"dataset": name}, files=second.files, uses=uses + second.uses
        )
    plan.add("publish_signatures", Section(), plan.find("signature"))
