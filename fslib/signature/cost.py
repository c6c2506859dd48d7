"""What a signature will cost, from a trial on the data."""

from time import perf_counter

import numpy as np

from fslib._base.errors import InputError
from fslib.data.cohort import Cohort
from fslib.modelling.preprocessing import Preprocess
from fslib.signature.adjustment import adjusted_for, design
from fslib.signature.folds import draw_folds
from fslib.signature.procedure import Procedure
from fslib.signature.search import Part, Search


def describe_cost(cohort: Cohort, procedure: Procedure, preprocess: Preprocess) -> str:
    fields, n = adjusted_for(cohort), len(cohort.X)
    search = Search(procedure, preprocess, cohort, design(cohort, fields))
    count = procedure.permutations_for(n, bool(cohort.nominal.any()))
    train, test = draw_folds(cohort, np.arange(n), procedure.few_folds, 0, cohort.outcome.strata)[0]
    size = 20 if procedure.all_batch and not cohort.nominal.any() else 1
    donors, times = cohort.outcome.permutations(size, np.random.default_rng(0)), [perf_counter()]
    try:
        part = Part(search, train, 0)
        times.append(perf_counter())
        for _ in range(2):  # the first run also imports, compiles and prepares
            part.try_all(donors, test)
            times.append(perf_counter())
    except RuntimeError as error:
        raise InputError(str(error)) from None
    preprocessing, first, second = np.diff(times)
    covariates = "covariate" in cohort.roles.values()
    # What a batched method prepares, it prepares in each training part. Others compile only once.
    prepared = preprocessing + max(first - second, 0) * (size > 1)
    seconds = (
        first + prepared * procedure.runs(0, covariates) + second / size * procedure.runs(count, covariates)
    )
    cost = f"{max(seconds, 1):.0f} s" if seconds < 120 else f"{seconds / 60:,.0f} minutes"
    given = f", given {', '.join(fields)}" if fields else ""
    return f"signature: {count} permutations{given}; roughly {cost} on one core"
