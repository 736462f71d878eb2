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


def measure(command, output, environment=None, *, may_differ=False):
    """Run `command` with its output in the file `output`. Returns None if it fails.

    With `may_differ`, an exit code of 1 is no failure if there is output, as for `diff`.
    """
    with open(output, "wb") as file:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=file, stderr=subprocess.DEVNULL, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    process.returncode = status
    unit = 2**20 if sys.platform == "darwin" else 2**10
    differs = may_differ and os.waitstatus_to_exitcode(status) == 1 and os.path.getsize(output)
    return None if status and not differs else Run(seconds, usage.ru_maxrss / unit)


def write_workload(path, generator, size):
    """Generate in another process: a child's peak memory starts from its parent's."""
    code = f"""import sys, {generator.__module__} as module
made = module.{generator.__name__}({size})
sys.stdout.buffer.write(made if isinstance(made, bytes) else made.encode())"""
    with open(path, "wb") as file:
        subprocess.run([sys.executable, "-c", code], stdout=file, cwd=Path(__file__).parent, check=True)
