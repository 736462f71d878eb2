"""Runs pyopt, and finds the tools that judge it."""

import os
import shutil
import subprocess
import sys
import sysconfig
from collections import namedtuple
from pathlib import Path

import pytest

from pyopt import Pipeline, parse
from pyopt.cli.command import run
from pyopt.pipeline.text import parse_passes

ROOT = Path(__file__).parent.parent.parent
EXAMPLES = ROOT / "examples"
PYOPT = [sys.executable, "-P", "-m", "pyopt"]  # The installed package, even when run from the checkout.
ENVIRONMENT = os.environ | {"PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])}
Done = namedtuple("Done", "returncode stdout stderr")


def pyopt(*arguments, text="", **options):
    """The finished process. `text` is its standard input."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "env": ENVIRONMENT, "encoding": "utf-8"} | options
    done = subprocess.run([*PYOPT, *arguments], input=text, timeout=120, **options)
    assert "Traceback" not in str(done.stderr) and "internal error" not in str(done.stderr), done.stderr
    return done


def output(*arguments, **options):
    """The standard output of a run that must succeed."""
    done = pyopt(*arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def failure(*arguments, **options):
    """The standard error of a run that must fail, and print nothing."""
    done = pyopt(*arguments, **options)
    assert (done.returncode, done.stdout or "") == (1, ""), done.stderr
    return done.stderr


def in_process(capfd, *arguments):
    """A run without the cost of starting Python. It is not for plugins, which would stay loaded."""
    done = Done(run([*map(str, arguments)]), *capfd.readouterr())
    assert "internal error" not in done.stderr and "a plugin failed" not in done.stderr, done.stderr
    return done


def tool(*names):
    """The first of these programs that is installed. Without any, the test is skipped."""
    found = next(filter(None, (shutil.which(name, path=ENVIRONMENT["PATH"]) for name in names)), None)
    return found or pytest.skip(f"{names[0]} is not installed")


def natively(text, *lowering, level="-O0"):
    """The module as `mlir-opt` lowers it, and the process in which `mlir-runner` ran its @main."""
    runner = tool("mlir-runner-22")
    folder = Path(runner).resolve().parents[1] / "lib"
    libraries = ",".join(str(next(folder.glob(f"libmlir_{name}runner_utils.so*"))) for name in ("", "c_"))
    options = {"capture_output": True, "text": True, "errors": "surrogateescape", "check": True, "timeout": 60}
    lowered = subprocess.run([tool("mlir-opt-22"), *lowering], input=text, **options).stdout
    command = [runner, level, "-entry-point-result=void", f"--shared-libs={libraries}"]
    return lowered, subprocess.run(command, input=lowered, **options)


def after(text, passes):
    """The module, once that list of passes has run on it. Each is nested as it needs."""
    module = parse(text)
    Pipeline(*parse_passes(passes)).run(module)
    return module
