"""Imports run one way."""

import ast

from tests.conftest import ROOT

LAYERS = [
    {"arrays", "atomic", "errors", "parallel", "processes", "schema", "streams", "encoding", "preprocessing"},
    {"data", "kernels"},
    None,  # every other module: the methods
    {"study"},
    {"report"},
    {"cli"},
]


def level(module):
    return next(
        (place for place, names in enumerate(LAYERS) if names and module in names), LAYERS.index(None)
    )


def test_no_module_imports_from_a_layer_above():
    imports = []
    for path in (ROOT / "fslib").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                parent = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                names = [f"{parent}{alias.name}".split(".") for alias in node.names]
                home = path.relative_to(ROOT / "fslib")
                imports += [(home, name[1]) for name in names if name[0] == "fslib" and len(name) > 1]
    assert len(imports) > 100
    assert [
        (str(home), name) for home, name in imports if level(name) > level(home.parts[0].removesuffix(".py"))
    ] == []
