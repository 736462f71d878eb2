"""Runs tests/lit under LLVM's lit, and reports each file as a test."""

import json
from pathlib import Path

import pytest

LIT = Path(__file__).parent / "lit"
FILES = sorted(p.relative_to(LIT).as_posix() for p in LIT.rglob("*.mlir") if "Inputs" not in p.parts)


@pytest.fixture(scope="module")
def results(lit_run):
    process, report = lit_run
    process.wait()
    return {test["name"].partition(" :: ")[2]: test for test in json.loads(report.read_text())["tests"]}


@pytest.mark.parametrize("name", FILES)
def test_lit(name, results):
    if results[name]["code"] == "UNSUPPORTED":
        pytest.skip("a tool that it requires is not installed")
    assert results[name]["code"] == "PASS", results[name]["output"]
