"""The study's result tables, as one long table of values."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from fslib.study.selections import PROTOCOLS
from fslib.study.stages.compare.columns import ALL_CLASSIFIERS
from fslib.study.stages.compare.stage import Declared
from fslib.study.stages.evaluate import METRICS
from fslib.study.stages.split import Drawn

SERIES = ["dataset", "method", "protocol", "classifier", "k", "measure"]
_COLUMNS = [*SERIES, "run", "repeat", "value"]


class Design(NamedTuple):
    """What the statistics need to know of one data set."""

    k: int  # the declared size, resolved
    test_to_train: float

    @classmethod
    def of(cls, declared: Declared, n_features: int, splits: Drawn) -> Design:
        ratio = sum(map(len, splits.test)) / sum(map(len, splits.train))
        return cls(declared.size(n_features), ratio)


def read_text_table(paths: Iterable[str]) -> pd.DataFrame:
    """Every cell as text, since a method may be called `NA` or `007`."""
    return pd.concat([pd.read_csv(path, sep="\t", dtype=str, na_filter=False) for path in paths])


def scores(performance: pd.DataFrame) -> pd.DataFrame:
    """One row per metric and split, also for the mean over classifiers."""
    names = [name for name in _COLUMNS if name not in ("measure", "value")]
    long = performance.melt(names, list(METRICS), "measure", "value")
    long = _numeric(long[long.value != ""])  # a metric of another kind of outcome
    others = [name for name in _COLUMNS if name not in ("classifier", "value")]
    means = long.groupby(others, as_index=False, sort=False).value.mean(skipna=False)
    return pd.concat([long, means.assign(classifier=ALL_CLASSIFIERS)])


def selection_facts(performance: pd.DataFrame, timings: pd.DataFrame, searches: pd.DataFrame) -> pd.DataFrame:
    """Each selection's size and time, and for a search its final fitness and dependency."""
    sizes = performance.drop_duplicates(["dataset", "method", "protocol", "k", "run", "repeat"])
    sizes = sizes[(sizes.run == "") | (sizes.repeat == "1")]  # a run on all rows has one size on every split
    finals = searches.drop_duplicates(["dataset", "method", "perturbation", "repeat"], keep="last")
    facts = [sizes.assign(measure="n_selected", value=sizes.n_selected)]
    for table, measure in ((timings, "seconds"), (finals, "fitness"), (finals, "dependency")):
        scored = table[table.perturbation.isin(PROTOCOLS) & (table[measure] != "")]
        facts.append(
            scored.assign(
                protocol=scored.perturbation.map(PROTOCOLS),
                run=scored.repeat.where(scored.perturbation == "all_rows", ""),
                k="",
                measure=measure,
                value=scored[measure],
            )
        )
    return _numeric(pd.concat(facts).assign(classifier=""))


def stabilities(stability: pd.DataFrame) -> pd.DataFrame:
    named = stability.assign(measure=stability.measure + "_" + stability.perturbation)
    return _numeric(named.assign(protocol="", classifier="", run="", repeat=""))


def at_declared_k(table: pd.DataFrame, designs: Mapping[str, Design]) -> pd.Series:
    """Which rows are at the declared size, or have no choice of size."""
    declared = table.dataset.map({name: str(design.k) for name, design in designs.items()})
    return table.k.isin(["auto", ""]) | (table.k == declared)


def is_declared(table: pd.DataFrame, declared: Declared, column: str) -> pd.Series:
    """Which rows have their data set's declared `classifier`, or its metric as their `measure`."""
    field = "metric" if column == "measure" else column
    own = {name: getattr(basis, field) for name, basis in declared.datasets.items()}
    return table[column] == table.dataset.map(own)


def by_split(values: pd.DataFrame) -> pd.DataFrame:
    """One value per split: the mean over runs, where there are several."""
    return values.groupby([*SERIES, "repeat"], as_index=False, sort=False).value.mean(skipna=False)


def by_run_or_split(values: pd.DataFrame) -> pd.DataFrame:
    """One value per run if selection on all rows was repeated, else one per split."""
    repeated = (values.run != "") & (values.run == "2").any()
    units = values.assign(unit=values.run.where(repeated, values.repeat))
    return units.groupby([*SERIES, "unit"], as_index=False, sort=False).value.mean(skipna=False)


def _numeric(table: pd.DataFrame) -> pd.DataFrame:
    values = [np.nan if cell in ("NA", "") else float(cell) for cell in table.value]
    return table.assign(value=np.array(values, dtype=float))[_COLUMNS].reset_index(drop=True)
