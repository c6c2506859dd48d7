"""Hashes of what decides a job's result: its settings, its data and the code it uses."""

import ast
import json
from collections.abc import Iterator
from functools import cache
from hashlib import file_digest, sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fslib.study.paths import PACKAGE

_NUMERIC_LIBRARIES = ("numba", "numpy", "pandas", "scikit-learn", "scipy")


def short_hash(value: Any) -> str:
    """A key for JSON-like data, whatever the order of its mappings."""
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


@cache
def content_hash(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


@cache
def code_hash(*entries: Path) -> str:
    """A hash of these Python files, of all they import from fslib, and of library versions.

    Comments, docstrings and layout are left out.
    """
    seen: set[Path] = set()
    waiting = list(entries)
    while waiting:
        if (path := waiting.pop()) not in seen:
            seen.add(path)
            waiting += _read_source(path)[1]
    return short_hash([sorted(_read_source(path)[0] for path in seen), _library_versions()])


def module_file(module: str, root: Path = PACKAGE.parent) -> Path | None:
    """The source of a dotted module under `root`, found without importing it."""
    stem = root.joinpath(*module.split("."))
    return next(
        (path for path in (stem / "__init__.py", stem.with_name(f"{stem.name}.py")) if path.is_file()), None
    )


@cache
def _library_versions() -> list[str]:
    return [version(library) for library in _NUMERIC_LIBRARIES]


@cache
def _read_source(path: Path) -> tuple[str, list[Path]]:
    """One file's hash, and the files that it imports."""
    tree = ast.parse(path.read_bytes(), filename=str(path))
    imported = [file for statement in _statements(tree) for file in _imported_files(statement, path) if file]
    return sha256(ast.dump(tree).encode()).hexdigest(), imported


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Every statement that can run. Docstrings are removed from the tree on the way."""
    for field in ("body", "orelse", "finalbody", "handlers", "cases"):
        block = getattr(node, field, [])
        block[:] = [
            child
            for child in block
            if not (isinstance(child, ast.Expr) and isinstance(child.value, ast.Constant))
        ]
        if field == "body" and getattr(getattr(node, "test", None), "id", "") == "TYPE_CHECKING":
            continue
        for child in block:
            yield child
            yield from _statements(child)


def _imported_files(statement: ast.AST, path: Path) -> Iterator[Path | None]:
    if isinstance(statement, ast.Import):
        modules, level = [alias.name for alias in statement.names], 0
    elif isinstance(statement, ast.ImportFrom):
        parent = [statement.module] if statement.module else []
        modules, level = (
            parent + [".".join([*parent, alias.name]) for alias in statement.names],
            statement.level,
        )
    else:
        return
    for module in modules:
        if level:
            yield module_file(module, path.parents[level - 1])
        elif module.partition(".")[0] == "fslib":
            yield module_file(module)
