"""Runs tools as whole processes, for their time and peak memory."""

import os
import shutil
import subprocess
import sys
import sysconfig
import time
from pathlib import Path
from typing import NamedTuple


class Run(NamedTuple):
    seconds: float
    mebibytes: float


def find_tool(*names):
    """The first of `names` that is beside this Python or on PATH."""
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    return next(filter(None, (shutil.which(name, path=path) for name in names)), None)


def measure(command, output, environment=None):
    """Run `command` with its output in the file `output`. Returns None if it fails."""
    with open(output, "wb") as file:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=file, stderr=subprocess.DEVNULL, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    process.returncode = status
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return None if status else Run(seconds, usage.ru_maxrss / unit)


def write_workload(path, generator, size):
    """Generate in another process: a child's peak memory starts from its parent's."""
    code = f"import sys, workloads; sys.stdout.write(workloads.{generator.__name__}({size}))"
    with open(path, "wb") as file:
        subprocess.run([sys.executable, "-c", code], stdout=file, cwd=Path(__file__).parent, check=True)
