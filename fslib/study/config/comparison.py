"""The `comparison` section."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from fslib.schema import Section
from fslib.study.columns import METRICS
from fslib.study.config.fields import Classifier, Size, as_list, one_of


class Comparison(Section):
    """What the tests between methods look at. It is declared beforehand, and so cannot be the luckiest."""

    k: Size | Literal["median"] | None = None  # 20 if that is among the sizes, else the last of them
    classifier: Classifier | None = None  # the first in use of logistic, svm, nb, knn, ...
    metric: Annotated[str, one_of("metric", METRICS)] = "balanced_accuracy"
    alpha: Annotated[float, Field(gt=0, le=0.5)] = 0.05
    # The methods to test against all others; every pair is tested if there are none.
    reference: Annotated[list[str], BeforeValidator(as_list)] = []
    # Also run the uncorrected tests that papers commonly report.
    paper_tests: bool = False
    # Figures to show beside ours: the name of a shipped study, or the path of a .tsv file.
    published: str | None = None
    # Sentences for the report.
    notes: Annotated[list[str], BeforeValidator(as_list)] = []
