"""Imports point one way."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent.parent / "pyopt"
MAY_IMPORT = {
    "ir": set(),
    "syntax": {"ir"},
    "rewriting": {"ir"},
    "dialects": {"ir", "syntax", "rewriting"},
    "passes": {"ir", "syntax", "rewriting", "dialects"},
    "workbench": {"ir", "syntax", "rewriting", "dialects", "passes"},
    "cli": {"ir", "syntax", "rewriting", "dialects", "passes", "workbench", "version"},
}


def imported_modules(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_every_folder_is_a_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(MAY_IMPORT)


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_a_layer_imports_only_those_below_it(layer):
    for path in (PACKAGE / layer).rglob("*.py"):
        layers = {name.split(".")[1] for name in imported_modules(path) if name.startswith("pyopt.")}
        assert layers <= MAY_IMPORT[layer] | {layer}, path
