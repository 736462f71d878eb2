"""Has lit work while the unit tests run, and so puts the tests that wait for it last."""

import os
import subprocess
import sys
from pathlib import Path

import pytest


def needs_lit(item):
    return item.path.name == "test_lit.py"


def pytest_collection_modifyitems(items):
    items.sort(key=needs_lit)


@pytest.fixture(scope="session", autouse=True)
def lit_run(request, tmp_path_factory):
    """The process, and the report that it will write."""
    if not any(map(needs_lit, request.session.items)):
        yield None
        return
    scratch = tmp_path_factory.mktemp("lit")
    report, folder = scratch / "report.json", Path(__file__).with_name("lit")
    command = [sys.executable, "-c", "from lit.main import main; main()", "-q", "-o", report, folder]
    environment = os.environ | {"PYOPT_LIT_OUTPUT": str(scratch)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        yield process, report
