"""Making a selector from its import string and parameters."""

from collections.abc import Mapping
from importlib import import_module
from inspect import signature
from typing import Any

from fslib.selectors.base import Selector
from fslib.selectors.parameters import check_parameters

_OFFERED_TO_ALL = ("k", "random_state", "n_jobs")


def build_selector(target: str, parameters: Mapping[str, Any]) -> Selector:
    """Build `module:Class` or `plugin:PLACE:Name`. It gets `k`, `random_state` and `n_jobs` if it takes them."""
    if target.startswith("plugin:"):
        # Loaded by name, which keeps the plug-in code out of the keys of built-in methods.
        return import_module("fslib.selectors.plugin").wrap_plugin(target.removeprefix("plugin:"), parameters)
    module, _, name = target.rpartition(":")
    kind = getattr(import_module(module), name)
    accepted = signature(kind).parameters
    used = {key: value for key, value in parameters.items() if key in accepted or key not in _OFFERED_TO_ALL}
    check_parameters(kind, used)
    return kind(**used)
