"""The `evaluation` section."""

from typing import Literal

from fslib.schema import Section


class Evaluation(Section):
    """How predictions become scores."""

    # With two classes: whether precision, F1 and the areas describe the positive one, or average both.
    average: Literal["positive", "macro"] = "positive"
    # Also score each round of folds as a whole, for classes too small to reach every fold.
    pool_folds: bool = False
