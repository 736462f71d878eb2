"""Runs each .mlir file here with the `pyopt` and `filecheck` of the current Python environment."""

import os
import shutil
import sysconfig
import tempfile

import lit.formats

config = config  # noqa: F821  (lit provides it)
config.name = "pyopt"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.environ.get("PYOPT_LIT_OUTPUT") or tempfile.mkdtemp(prefix="pyopt-lit-")
config.environment["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
for name in ("HOME", "XDG_CACHE_HOME", "PYOPT_CACHE_DIR"):
    if name in os.environ:
        config.environment[name] = os.environ[name]
if shutil.which("mlir-opt-22"):
    config.available_features.add("mlir-opt")
# FILECHECK=FileCheck-22 runs the same tests under LLVM's own tool.
config.substitutions.append((r"(?<![-\w])FileCheck(?![-\w])", os.environ.get("FILECHECK", "filecheck")))
