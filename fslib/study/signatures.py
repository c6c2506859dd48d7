"""The signature stage: one data set's signature, as the record that the summary publishes."""

from typing import Any

from fslib.data.cohort import Cohort
from fslib.signature.discovery import find_signature
from fslib.signature.procedure import Candidate, Procedure
from fslib.streams import stream_seed


def signature_record(settings: dict[str, Any], cohort: Cohort, workers: int = 1) -> dict[str, Any]:
    methods = [Candidate(**method) for method in settings["methods"]]
    procedure = Procedure(methods=methods, **settings["procedure"])
    seed = stream_seed(settings["seed"], settings["dataset"], "signature")
    found = find_signature(cohort, procedure, seed, workers)
    return {
        "verdict": found.verdict.sentence,
        "summary": found.summary | {"reliable": found.verdict.reliable, "reason": found.verdict.reason},
        "tables": found.tables,
        "warnings": found.warnings,
        "model": found.model and found.model.model_dump(),
    }
