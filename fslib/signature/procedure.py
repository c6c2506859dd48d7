"""The candidates for a signature, and how hard it is tested."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from fslib._base.errors import InputError
from fslib._base.schema import Section, Size, as_list
from fslib.modelling.registry import CLASSIFIERS, Classifiers, default_model
from fslib.outcomes.base import OUTCOMES
from fslib.selectors.registry import methods_for
from fslib.selectors.spec import Methods

_TALL = 5000  # samples
# Selection inflates its features' effects, so a signature's model shrinks three times as much as the default.
_SHRUNK = {"classes": {"C": 0.03}, "survival": {"alpha": 300.0}, "continuous": {"alpha": 30.0}}


class Procedure(Section):
    methods: Annotated[Methods, Field(min_length=1, validate_default=True)] = {"stable": {}}  # type: ignore[dict-item]
    classifiers: Classifiers | None = None
    sizes: Annotated[list[Size], BeforeValidator(as_list), Field(min_length=1)] | None = None
    folds: Annotated[int, Field(ge=3, le=20)] = 10
    repeats: Annotated[int, Field(ge=1, le=100)] = 2
    # With fewer than 19, p cannot reach 0.05.
    permutations: Annotated[int, Field(ge=19, le=10_000)] | None = None

    def models(self, kind: str) -> dict[str, dict[str, Any]]:
        """The classifiers that take this outcome, once the methods are known to."""
        title = OUTCOMES[kind].title
        if unfit := [label for label, spec in self.methods.items() if kind not in spec.entry.outcomes]:
            raise InputError(
                f"signature.methods: {', '.join(unfit)} cannot take {title}. These can: "
                f"{', '.join(methods_for(kind))} and plug-ins."
            )
        if self.classifiers is None:
            return {default_model(kind): _SHRUNK[kind]}
        if fitting := {
            name: own for name, own in self.classifiers.items() if kind in CLASSIFIERS[name].outcomes
        }:
            return dict(sorted(fitting.items()))
        raise InputError(f"signature.classifiers: none of them takes {title}. Add {default_model(kind)}.")

    def sizes_for(self, n_features: int) -> list[int]:
        """By default 20, or on a narrow table half of its features."""
        return sorted({min(k, n_features) for k in self.sizes or [min(20, max(5, (n_features + 1) // 2))]})

    def batches(self, label: str) -> bool:
        """Whether this method ranks for all permutations at once."""
        return self.methods[label].method == "stable" and self.methods[label].parameters.keys() <= {
            "shrinkage"
        }

    @property
    def few_folds(self) -> int:
        """For the test and for inner folds. Only the score suffers from training on a fifth fewer samples."""
        return min(self.folds, 5)

    @property
    def chooses(self) -> bool:
        return max(len(self.methods), len(self.sizes or ()), len(self.classifiers or ())) > 1

    @property
    def linear(self) -> bool:
        return set(self.classifiers or ()) <= set(map(default_model, OUTCOMES))

    @property
    def all_batch(self) -> bool:
        return self.linear and all(map(self.batches, self.methods))

    def permutations_for(self, n_samples: int = 0, nominal: bool = False) -> int:
        """As many as cost seconds, not hours."""
        if self.all_batch and not nominal and n_samples <= _TALL:
            return self.permutations or (199 if self.chooses else 999)
        return self.permutations or (19 if self.chooses else 99)

    def runs(self, permutations: int, covariates: bool = False) -> int:
        """About how many times each method selects. With covariates, each fold has inner ones for the added value."""
        outer = (permutations + 1) * self.few_folds + self.repeats * self.folds * (
            1 + covariates * self.few_folds
        )
        return outer * (self.few_folds + 1 if self.chooses else 1) + self.repeats * self.folds + 20

    @property
    def selections(self) -> int:
        """Those that are run one at a time."""
        return self.runs(0 if self.all_batch else self.permutations_for()) * len(self.methods)
