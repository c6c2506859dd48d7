"""The jobs behind the report and the workbook. `fslib.report` does their work."""

from importlib.metadata import version
from typing import TYPE_CHECKING, Any, NamedTuple

from fslib._base.schema import Section
from fslib.study.engine.keys import content_hash, short_hash
from fslib.study.engine.paths import PACKAGE
from fslib.study.engine.plan import Plan
from fslib.study.stages.compare.stage import Declared, declared

if TYPE_CHECKING:
    from fslib.study.config import Study


class Described(NamedTuple):
    title: str
    citation: str = ""


class WorkbookSettings(Section):
    datasets: list[str]
    notes: list[str]


class Settings(WorkbookSettings):
    declared: Declared
    methods: dict[str, Described]
    candidates: dict[str, Described] = {}  # for the signature
    models: dict[str, dict[str, dict[str, Any]]] = {}  # likewise, with their parameters, by data set
    chooses: bool = False  # whether inner folds choose among them
    test_folds: int = 0  # of its permutation test
    assets: str = ""  # a hash of the templates, the bibliography and the plotting libraries' versions


def add_jobs(plan: Plan, study: Study) -> None:
    rules = (
        "gather_selections",
        "gather_performance",
        "gather_stability",
        "gather",
        "compare",
        "publish_signatures",
    )
    tables = [job for rule in rules for job in plan.find(rule)]
    shared = WorkbookSettings(datasets=list(study.datasets), notes=study.comparison.notes)
    texts = [*sorted((PACKAGE / "report" / "templates").iterdir()), PACKAGE / "bibliography.yaml"]
    methods, candidates = (
        {label: Described(spec.entry.title, spec.entry.citation) for label, spec in section.methods.items()}
        for section in (study, study.signature)
    )
    sought = study.datasets if study.signature.enabled else {}
    models = {name: study.signature.models(data.kind) for name, data in sought.items()}
    assets = short_hash([*map(content_hash, texts), version("matplotlib"), version("seaborn")])
    settings = Settings(
        **shared.model_dump(),
        declared=declared(study),
        methods=methods,
        candidates=candidates,
        models=models,
        chooses=study.signature.chooses,
        test_folds=study.signature.few_folds,
        assets=assets,
    )
    plan.add("report", settings, tables + plan.find("provenance") + plan.find("normalize"))
    plan.add("workbook", shared, tables)
