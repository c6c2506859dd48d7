"""The tables that go with a signature's answers."""

import re

import pandas as pd

from fslib.report import words
from fslib.report.signature.results import SignatureResults
from fslib.report.tables import Cell, Column, Table, tabulate

_EFFECTS = {"classes": "Adjusted difference", "survival": "Log hazard ratio per SD", "continuous": "Slope"}
_BY_CLASS = ("sensitivity", "specificity", "ppv", "npv")


def feature_table(found: SignatureResults) -> Table:
    cells = found.cells("features")
    cells = cells.assign(
        name=found.names,
        feature=cells["feature"] if found.names != list(cells["feature"]) else "",
        effect=cells["effect"] if found.kind != "classes" or found.adjusted_for else "",
        substitutes=list(
            map(substitutes, cells["substitutes"], cells["substitute_annotations"], strict=True)
        ),
    )
    shown = "name feature rank higher_in difference effect_size effect p_value fdr frequency substitutes"
    return tabulate(cells[shown.split()], name="Feature", feature="ID", effect=_EFFECTS[found.kind])


def substitutes(features: str, annotations: str) -> str:
    """
    >>> substitutes("1_at (0.91); 2_at (-0.83)", "TP53; ")
    'TP53 (1_at), r = 0.91; 2_at, r = −0.83'
    """
    pairs = re.findall(r"(?s)(.+?) \((-?\d\.\d\d)\)(?:; |$)", features)
    names = annotations.split("; ", len(pairs) - 1) if annotations else [""] * len(pairs)
    if len(pairs) > 1 and "; " in names[-1]:  # an annotation holds the separator, so they cannot be paired
        return f"{features}. These are: {annotations}"
    return "; ".join(
        f"{words.feature_name(feature, name)}, r = {words.number(float(r))}"
        for (feature, r), name in zip(pairs, names, strict=True)
    )


def field_table(found: SignatureResults) -> Table:
    return tabulate(found.cells("fields"), hide="metric", score=f"{words.sentence_case(found.metric)} alone")


def added_value_table(found: SignatureResults) -> Table:
    return tabulate(found.cells("added_value"), hide="metric", score=words.sentence_case(found.metric))


def validation_table(found: SignatureResults) -> Table:
    shown = "cohort samples left_out score low high spearman p_value aligned unaligned_score"
    cells = found.cells("validation").filter(shown.split())
    hidden = "" if found.validation["aligned"].any() else "unaligned_score"
    return tabulate(cells, hide=hidden, score=words.sentence_case(found.metric))


def pooled_table(found: SignatureResults) -> Table:
    return tabulate(found.cells("cohort_scores"))


def cohort_tables(found: SignatureResults, cohort: str) -> dict[str, Table]:
    """By title, for the held-out samples or a validation cohort."""
    metrics = found.cells("metrics", cohort=cohort)
    by_class = metrics["metric"].isin(_BY_CLASS)
    overall = {"Every metric": tabulate(metrics[~by_class], hide="cohort")}
    if found.kind != "classes":
        return overall
    return {
        "Confusion matrix": _confusion(found.table("confusion", cohort=cohort)),
        "Each class, with 95% intervals": _by_class(found.table("metrics", cohort=cohort)[by_class]),
        "Misclassified samples": _misclassified(found.predictions(cohort)),
    } | overall


def _confusion(rows: pd.DataFrame) -> Table:
    counts = rows.pivot_table(index="class", columns="predicted", values="samples", sort=False)
    columns = [Column("True class", False), *(Column(f"Called {name}", True) for name in counts)]
    cells = [
        [Cell(str(name)), *(Cell(f"{round(n, 1):,g}", n) for n in own)] for name, own in counts.iterrows()
    ]
    return Table(columns, cells, len(cells))


def _by_class(rows: pd.DataFrame) -> Table:
    columns = [Column("Class", False), *(Column(words.heading(name), False) for name in _BY_CLASS)]
    cells = [
        [Cell(str(name)), *map(Cell, map(words.interval, own["value"], own["low"], own["high"], strict=True))]
        for name, own in rows.groupby("class", sort=False)
    ]
    return Table(columns, cells, len(cells))


def _misclassified(rows: pd.DataFrame) -> Table:
    """The surest mistakes first."""
    truth = [row[f"probability_{row['class']}"] for row in rows.to_dict("records")]
    rounds = rows["repeat"].nunique() if "repeat" in rows else 1
    mean = pd.Series(truth, rows.index, float).groupby(rows["sample"]).mean()
    wrong = rows[rows["class"] != rows["predicted"]].groupby(["sample", "class"])["predicted"]
    table = wrong.agg(called=lambda calls: ", ".join(dict.fromkeys(calls)), n="size").reset_index()
    table = table.assign(value=table["sample"].map(mean)).sort_values("value", kind="stable")
    headings = {
        "class": "True class",
        "n": f"Wrong in rounds, of {rounds}",
        "value": "Probability of the true class",
    }
    return tabulate(table.astype(str), {}, "n" * (rounds == 1), **headings)
