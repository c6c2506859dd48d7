"""`fslib select`: one method's ranking of one file, as a tab-separated table."""

import csv
import sys
import warnings
from argparse import SUPPRESS, ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from fslib.cli.dataset_options import add_dataset_options, dataset_keys
from fslib.cli.progress import progress
from fslib.errors import InputError

if TYPE_CHECKING:
    from fslib.data.cohort import Cohort
    from fslib.data.spec import DatasetSpec

_PREPROCESS = {
    "min_expression": "keep features that reach this value, after any log",
    "min_fraction": "in this fraction of the samples (default 0.2)",
    "top_variance": "keep this many of the most variable features",
    "scale": "none (default), minmax or zscore",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", help="a matrix or table")
    parser.add_argument(
        "--method", default="f_test", help="a method's name, or a plug-in as file.py:Name (default f_test)"
    )
    parser.add_argument("-k", type=int, default=20, help="how many features (default 20)")
    parser.add_argument(
        "--param", "-p", action="append", default=[], metavar="NAME=VALUE", help="a parameter of the method"
    )
    parser.add_argument("--seed", type=int, default=0, help="for random methods (default 0)")
    parser.add_argument("--threads", type=int, default=1, help="changes no result (default 1)")
    add_dataset_options(parser)
    group = parser.add_argument_group("preprocessing")
    group.add_argument("--quantile", action="store_true", default=SUPPRESS, help="quantile normalization")
    for key, text in _PREPROCESS.items():
        group.add_argument(f"--{key.replace('_', '-')}", default=SUPPRESS, help=text)


def run(arguments: Namespace) -> int:
    from fslib.data.spec import DatasetSpec
    from fslib.preprocessing import fit_preprocessing
    from fslib.schema import parse

    steps = {key: value for key, value in vars(arguments).items() if key in ("quantile", *_PREPROCESS)}
    spec = parse(
        DatasetSpec, dataset_keys(arguments) | {"path": arguments.file, "preprocess": steps}, "options"
    )
    selector = _selector(arguments)
    cohort = _read(spec)
    with progress(f"selecting with {arguments.method}"), warnings.catch_warnings(record=True) as notices:
        fitted = fit_preprocessing(cohort.X, cohort.nominal, **spec.preprocess.model_dump())
        selector.fit(fitted.apply(cohort.X), cohort.y, nominal=cohort.nominal[fitted.kept])
    for notice in notices:
        print(f"warning: {notice.message}", file=sys.stderr)
    _write_ranking(cohort, fitted.kept[selector.selected_], selector)
    return 0


def _selector(arguments: Namespace) -> Any:
    from fslib.schema import parse
    from fslib.selectors.building import build_selector
    from fslib.study.config.methods import MethodSpec
    from fslib.study.planning.selectors import describe_selector

    offered = {"k": arguments.k, "random_state": arguments.seed, "n_jobs": arguments.threads}
    parameters = {}
    for entry in arguments.param:
        name, equals, parameters[name] = entry.partition("=")
        if not equals or name in offered:
            raise InputError(
                f"--param {entry}: write NAME=VALUE, as in bins=5. -k, --seed and --threads set the rest."
            )
    method, plugin = (
        (None, arguments.method) if set(":.") & set(arguments.method) else (arguments.method, None)
    )
    spec = parse(MethodSpec, {"method": method, "plugin": plugin, "parameters": parameters}, "options")
    settings, _ = describe_selector(spec)
    return build_selector(settings["target"], settings["parameters"] | offered)


def _read(spec: "DatasetSpec") -> "Cohort":
    from fslib.data.findings import describe, examine
    from fslib.data.loading import locate_files
    from fslib.data.notes import Notes

    notes = Notes()
    with progress(f"reading {spec.path[0]}"):
        examined = examine(*locate_files(spec), notes)
    notes.stop_on_errors()
    assert examined is not None
    print(*describe(examined.findings), *map(": ".join, notes), sep="\n", file=sys.stderr)
    return examined.cohort


def _write_ranking(cohort: "Cohort", columns: Any, selector: Any) -> None:
    from fslib.selectors.base import Ranker

    blank = [""] * len(columns)
    scores = selector.selected_scores_
    table = {
        "rank": range(1, len(columns) + 1) if isinstance(selector, Ranker) else blank,
        "feature": cohort.features[columns],
        "score": blank if scores is None else [f"{score:.6g}" for score in scores],
    }
    if cohort.annotation is not None:
        table["annotation"] = cohort.annotation[columns]
    writer = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
    writer.writerows([list(table), *zip(*table.values(), strict=True)])
