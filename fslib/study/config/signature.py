"""The `signature` section."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from fslib.schema import Section
from fslib.study.config.fields import Classifiers, Size, as_list
from fslib.study.config.methods import Methods
from fslib.study.config.names import WEKA_CLASSIFIERS


class Signature(Section):
    """The candidates for each data set's signature, and how hard it is tested. `false` turns it off."""

    enabled: bool = True
    methods: Methods = Field(default={"stable": {}, "f_test": {}}, validate_default=True)
    classifiers: Classifiers = Field(default={"logistic": {}}, validate_default=True)
    sizes: Annotated[list[Size], BeforeValidator(as_list), Field(min_length=1)] = [3, 5, 10, 20, 50]
    folds: Annotated[int, Field(ge=3, le=20)] = 5
    repeats: Annotated[int, Field(ge=1, le=100)] = 2
    # With fewer than 19, p cannot reach 0.05.
    permutations: Annotated[int, Field(ge=19, le=10_000)] = 19

    @property
    def selections(self) -> int:
        """About how many selections one data set takes."""
        return (self.permutations + 1) * self.repeats * self.folds**2 * len(self.methods)

    @model_validator(mode="before")
    @classmethod
    def _accept_a_switch(cls, given: Any) -> Any:
        return {"enabled": given} if isinstance(given, bool | str) else given

    @model_validator(mode="after")
    def _can_be_frozen(self) -> Self:
        for name in sorted(self.classifiers.keys() & WEKA_CLASSIFIERS):
            raise ValueError(f"Weka's {name} cannot be stored as plain JSON. Use `tree` in its place")
        if self.classifiers.get("svm", {}).get("kernel", "linear") != "linear":
            raise ValueError("a signature's `svm` has a linear kernel")
        for key in sorted(self.classifiers.get("knn", {}).keys() - {"n_neighbors", "scale"}):
            raise ValueError(f"a signature's `knn` takes `n_neighbors` and `scale`, but not `{key}`")
        return self
