"""What a study found, in plain words."""

from collections.abc import Iterator
from typing import Any

from fslib.report import words
from fslib.report.dataset import DatasetResults
from fslib.report.results import where
from fslib.report.words import counted, listed, number
from fslib.study.protocols import HELD_OUT

_NAMED = 10  # features or methods in one sentence


def headline(datasets: list[DatasetResults]) -> str:
    """The verdicts in one line, the bad news first."""
    sentences = []
    for reliable, opening in ((False, "No reliable signature"), (True, "A reliable signature")):
        if names := [
            data.name for data in datasets if data.signature and data.signature["reliable"] == reliable
        ]:
            sentences.append(f"{opening} for {listed(names)}.")
    return " ".join(sentences)


def verdict(signature: dict[str, Any]) -> str:
    if signature["reliable"]:
        return f"A reliable signature of {counted(signature['k'], 'feature')}."
    return "No reliable signature."


def signature_names(data: DatasetResults) -> list[str]:
    features = data.signature_table("features")
    return _first(list(map(words.feature_name, features["feature"], features["annotation"])))


def signature_facts(signature: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    """Each question that a signature raises, the figure that answers it, and what to read it against."""
    cell = {name: number(value) for name, value in signature.items() if isinstance(value, float)}
    yield (
        "How well does it predict?",
        cell["balanced_accuracy"],
        "balanced accuracy on samples that took no part in any choice. Guessing gives "
        f"{cell['chance']}, and as many random features {cell.get('random_balanced_accuracy', 'NA')}.",
    )
    yield (
        "How stable is the list?",
        cell.get("stability", "NA"),
        f"where 1 is the same list every time. Permuted labels give {cell.get('permuted_stability', 'NA')}.",
    )
    if "halves_overlap" in cell:
        overlap = signature["halves_overlap"]
        advice = " Expect a mostly different list from a cohort of half this size." if overlap < 0.5 else ""
        yield (
            "Would I get it again?",
            words.percent(overlap),
            "of the features are common to two disjoint halves of the cohort "
            f"(by chance, {words.percent(signature['halves_chance'])}).{advice}",
        )
    if "batch_balanced_accuracy" in cell:
        yield "Could it be the batch?", cell["batch_balanced_accuracy"], "balanced accuracy from batch alone."
    if "validation_balanced_accuracy" in cell:
        yield (
            "Does it hold in a second cohort?",
            cell["validation_balanced_accuracy"],
            f"balanced accuracy on {counted(signature['validation_samples'], 'validation sample')}.",
        )


def method_findings(data: DatasetResults) -> Iterator[str]:
    """Which method scored highest, whether that means anything, and which was the most stable."""
    declared, labels, table = data.results.declared, data.results.labels, data.standings
    metric = words.METRICS[declared["metric"]]
    setting = words.CLASSIFIERS[declared["classifier"]]
    if not table["auto"].all():
        setting += f" on {counted(data.k, 'feature')}"
    if data.k == data.n_features and not table["auto"].all():
        yield f"At k = {data.k} a ranking keeps every feature, so rankings cannot differ there."
    scores = table["score"].dropna().round(9)
    if len(scores):
        leaders = list(scores.index[scores == scores.max()])
        named = _some([labels[name] + _own_size(data, name) for name in leaders])
        had = "had the highest" if len(scores) > 1 else "had"
        guess = "" if data.chance is None else f"; guessing gives {number(data.chance)}"
        had += " leak-free" if data.results.optimistic else ""
        yield f"With {setting}, {named} {had} {metric}: {number(scores.max())}{guess}."
        yield from _tested(data, leaders)
    if undefined := [labels[name] for name in table.index[table["score"].isna()]]:
        yield f"The {metric} is undefined (NA) for {_some(undefined)}."
    gain = (table["stability"] - table["floor"]).dropna()
    if len(gain) and gain.max() > 0:
        best = table.loc[gain.idxmax()]
        lead = "rose furthest above its floor in stability" if len(gain) > 1 else "had stability"
        value, floor = number(best["stability"]), number(best["floor"])
        yield f"{labels[gain.idxmax()]} {lead}: {value}, against {floor} with permuted labels."
    elif len(gain):
        yield "Where stability is defined, it was no higher than with permuted labels."


def _tested(data: DatasetResults, leaders: list[str]) -> Iterator[str]:
    tests, leader = where(data.tables["comparisons"], protocol=HELD_OUT), leaders[0]
    first, second = where(tests, method=leader), where(tests, other=leader)
    beaten = {*where(first, outcome="win")["other"], *where(second, outcome="loss")["method"]}
    tied = {*where(first, outcome="tie")["other"], *where(second, outcome="tie")["method"]} - set(leaders)
    labels = data.results.labels
    if beaten:
        rest = f", but not of {counted(len(tied), 'other')}" if tied else ""
        behind = _some([labels[name] for name in sorted(beaten)])
        yield f"A corrected test puts {labels[leader]} ahead of {behind}{rest}."
    elif tied:
        yield "That lead may be chance: no corrected test confirms it."


def _own_size(data: DatasetResults, method: str) -> str:
    row = data.standings.loc[method]
    return f" (its own {counted(row['size'], 'feature')})" if row["auto"] else ""


def _first(names: list[str]) -> list[str]:
    more = len(names) - _NAMED
    return [*names[:_NAMED], f"{more} more"] if more > 1 else names


def _some(names: list[str]) -> str:
    return listed(_first(names))
