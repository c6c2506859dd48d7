"""What a job must know to build a selector, and the code that goes into its key."""

from pathlib import Path
from typing import Any

from fslib.errors import InputError
from fslib.selectors.registry import METHODS
from fslib.study.config.methods import MethodSpec
from fslib.study.keys import locate
from fslib.study.paths import PACKAGE


def describe_selector(spec: MethodSpec) -> tuple[dict[str, Any], list[Path]]:
    """The settings for `build_selector`, and the source files that the selector starts from."""
    if spec.plugin is None:
        method = METHODS[str(spec.method)]
        source = PACKAGE.parent.joinpath(*method.module.split(".")).with_suffix(".py")
        return {"target": f"{method.module}:{method.class_name}", "parameters": spec.parameters}, [source]

    place, _, name = spec.plugin.rpartition(":" if ":" in spec.plugin else ".")
    if not place or not name.isidentifier() or spec.plugin.endswith(".py"):
        raise InputError(f"plug-in {spec.plugin}: write `file.py:Name` or `package.module.Name`.")
    settings: dict[str, Any] = {"target": f"plugin:{place}:{name}", "parameters": spec.parameters}
    code = [PACKAGE / "selectors" / "plugin.py"]
    if place.endswith(".py"):
        if not Path(place).is_file():
            raise InputError(
                f"plug-in {spec.plugin}: no file {place!r} (relative paths start at {Path.cwd()})."
            )
        return settings, [*code, Path(place).resolve()]
    return settings, [*code, *locate(place, Path.cwd())]
