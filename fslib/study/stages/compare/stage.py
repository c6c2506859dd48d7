"""What the methods are compared on, and the job that does it."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field

from fslib._base.errors import InputError, unknown_name
from fslib._base.schema import Section, Size, as_list
from fslib.modelling.registry import CLASSIFIERS, ClassifierName
from fslib.outcomes.base import OUTCOMES
from fslib.study.engine.plan import Plan
from fslib.study.selections import Sizes, resolve_sizes
from fslib.study.stages.compare.figures import read_published
from fslib.study.stages.evaluate import METRICS

if TYPE_CHECKING:
    from fslib.study.config import Study

_USUAL_K, _USUAL_METRIC = 20, "balanced_accuracy"


def _is_a_metric(name: str) -> str:
    if name not in METRICS:
        raise InputError(unknown_name("metric", name, METRICS))
    return name


class Comparison(Section):
    """What the tests between methods look at. It is declared beforehand, and so cannot be the luckiest."""

    # 20 if that is among the sizes, else the last of them; on narrow data, a smaller one.
    k: Size | Literal["median"] | None = None
    # A data set whose outcome does not take these two has its default model and its leading metric.
    classifier: ClassifierName | None = None  # the first in use of logistic, svm, nb, knn, ...
    metric: Annotated[str, AfterValidator(_is_a_metric)] = _USUAL_METRIC
    alpha: Annotated[float, Field(gt=0, le=0.5)] = 0.05
    # The methods to test against all others; every pair is tested if there are none.
    reference: Annotated[list[str], BeforeValidator(as_list)] = []
    # Also run the uncorrected tests that papers commonly report.
    paper_tests: bool = False
    # Figures to show beside ours: the name of a shipped study, or the path of a .tsv file.
    published: str | None = None
    # Sentences for the report.
    notes: Annotated[list[str], BeforeValidator(as_list)] = []


class Basis(NamedTuple):
    """Which methods are compared on one data set, and by what."""

    kind: str  # of its outcome
    methods: list[str]
    classifier: str
    metric: str


class Declared(Section):
    """The comparison with its defaults filled in."""

    k: int | str
    smaller: Sizes = []  # the sizes that narrow data may take instead
    datasets: dict[str, Basis]
    alpha: float = 0.05
    reference: list[str] = []
    paper_tests: bool = False

    def size(self, n_features: int) -> int:
        """The largest size that leaves out about half of the features or more, or else the smallest."""
        sizes = [resolve_sizes([size], n_features)[0] for size in (*self.smaller, self.k)]
        return next((k for k in reversed(sizes) if k <= n_features // 2 + 1), sizes[0])


class Settings(Declared):
    reconstructions: list[str] = []
    published: list[dict[str, Any]] = []  # the figures themselves, so that editing their file reruns the job


def add_jobs(plan: Plan, study: Study) -> None:
    settings = Settings(
        **declared(study).model_dump(),
        reconstructions=[
            label for label, spec in study.methods.items() if "reconstructed" in spec.entry.title
        ],
        published=read_published(study.comparison.published) if study.comparison.published else [],
    )
    (performance,) = plan.find("gather_performance")
    pooled = [job for job in performance.after if job.rule == "evaluate" and study.evaluation.pool_folds]
    rules = ("normalize", "split", "gather_selections", "gather_performance", "gather_stability")
    plan.add("compare", settings, [*(job for rule in rules for job in plan.find(rule)), *pooled])


def declared(study: Study) -> Declared:
    given = study.comparison
    k = given.k or (_USUAL_K if _USUAL_K in study.sizes else study.sizes[-1])
    if not study.methods:
        return Declared(k=k, datasets={})
    if k not in study.sizes:
        raise InputError(f"config: comparison.k: {k} is not among the sizes {study.sizes}")
    if given.classifier and given.classifier not in study.classifiers:
        raise InputError(
            f"config: comparison.classifier: {given.classifier} is not among the classifiers "
            f"{list(study.classifiers)}"
        )
    for label in sorted(set(given.reference) - study.methods.keys()):
        raise InputError(f"config: comparison.reference: {unknown_name('method', label, study.methods)}")
    bases = {name: _basis(study, name) for name in study.datasets}
    if given.metric not in (_USUAL_METRIC, *(basis.metric for basis in bases.values())):
        offered = dict.fromkeys(
            name for basis in bases.values() for name in OUTCOMES.load(basis.kind).metrics
        )
        raise InputError(
            f"config: comparison.metric: no data set's outcome has {given.metric}. Choose from {', '.join(offered)}."
        )
    return Declared(
        k=k,
        smaller=[] if given.k else study.sizes[: study.sizes.index(k)],
        datasets=bases,
        reference=sorted(set(given.reference)),
        **given.model_dump(include={"alpha", "paper_tests"}),
    )


def _basis(study: Study, name: str) -> Basis:
    given, kind, models = study.comparison, study.datasets[name].kind, study.classifiers_of(name)
    outcome = OUTCOMES.load(kind)
    return Basis(
        kind,
        list(study.methods_of(name)),
        given.classifier if given.classifier in models else min(models, key=list(CLASSIFIERS).index),
        given.metric if given.metric in outcome.metrics else outcome.headline,
    )
