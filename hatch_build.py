"""Builds the wheel with its hottest modules compiled by mypyc.

Without a C compiler, with PYOPT_NO_COMPILE set, or for an editable install, the wheel is plain Python, which
does the same more slowly. A compiled module must not subclass a builtin container or be subclassed from outside.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

COMPILED = {
    "ir": "blocks definitions dominance operations signatures strings symbols values verifier",
    "syntax": "aliases assembler boundaries carried_scopes drafts formats layouts memo names outline printer scanner "
    "scopes tables",
    "rewriting": "effects equivalence references",
}
MYPY_FLAGS = ["--config-file=", "--ignore-missing-imports", "--no-site-packages"]


class CompileHook(BuildHookInterface):
    scratch = None

    def initialize(self, version, build_data):
        if version == "editable" or os.environ.get("PYOPT_NO_COMPILE"):
            return
        self.scratch = Path(tempfile.mkdtemp())
        shutil.copytree(Path(self.root, "pyopt"), self.scratch / "pyopt")
        files = [f"pyopt/{layer}/{name}.py" for layer, names in COMPILED.items() for name in names.split()]
        command = [sys.executable, "-m", "mypyc", *MYPY_FLAGS, *files]
        levels = {"MYPYC_OPT_LEVEL": "2", "MYPYC_DEBUG_LEVEL": "0"}
        if subprocess.run(command, cwd=self.scratch, env=os.environ | levels).returncode:
            self.app.display_warning("pyopt: could not compile, so the wheel is plain Python")
            return
        pattern = "*" + sysconfig.get_config_var("EXT_SUFFIX")
        for path in [*self.scratch.glob(pattern), *self.scratch.glob(f"pyopt/*/{pattern}")]:
            build_data["force_include"][str(path)] = path.relative_to(self.scratch).as_posix()
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version, build_data, artifact_path):
        if self.scratch:
            shutil.rmtree(self.scratch)
