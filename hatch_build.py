"""Builds the wheel with its LALR tables ready, and its hottest modules compiled by mypyc.

Without a C compiler, with PYOPT_NO_COMPILE set, or for an editable install, the wheel is plain Python, which
does the same more slowly. A compiled module must not subclass a builtin container or be subclassed from outside.
"""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

COMPILED = {
    "ir": "blocks branches floats operations signatures spelling strings symbols values weak_tables",
    "definitions": "conformance ops parts",
    "analysis": "aliases dominance effects equivalence junctions liveness positions references sites tensor_reads "
    "verifier",
    "syntax": "op_templates print_templates scopes",
    "syntax/lalr": "reducers tables",
    "syntax/attributes": "numbers",
    "syntax/scanning": "characters literal_holes literals scanner",
    "syntax/formats": "elements notations op_formats writing",
    "syntax/carried": "bindings boundaries",
    "syntax/memo": "line_shapes shape_memo",
    "syntax/reader": "ir_builder op_forms op_grammars statement_parser",
    "syntax/printer": "aliases attribute_printer names op_printer",
    "bytecode": "container cursor emitter entries op_reader op_writer use_orders",
    "rewriting": "builder greedy inliner relays replacer rewriter subexpressions",
    "running": "folding",
    "dialects/shared": "functions",
    "dialects/shared/iree": "executables",
    "dialects/arith": "constants",
    "dialects/arith/rules": "bits comparisons selects sums",
    "dialects/scf": "trip_counts",
    "dialects/scf/rules": "counted_loops if_merging ifs",
    "dialects/stablehlo/rules": "arithmetic common constants layout plain_floats regions values",
    "dialects/torch/rules": "common tensors",
    "passes/buffers": "bufferizer callers holdings",
    "passes/iree": "objects",
    "passes/linalg": "drafts nests",
}
MYPY_FLAGS = ["--config-file=", "--ignore-missing-imports", "--no-site-packages", "--follow-imports=silent"]
# Some records are checked after the rules that name them, since `pyopt/__init__.py` ties all modules into one cycle.
MYPY_FLAGS += ["--disable-error-code=has-type"]
BUILD_TABLES = [sys.executable, "-m", "scripts.build_tables"]


class CompileHook(BuildHookInterface):
    scratch = None

    def initialize(self, version, build_data):
        if version == "editable":
            return
        self.scratch = Path(tempfile.mkdtemp())
        settings = {"PYOPT_CACHE_DIR": str(self.scratch / "tables"), "PYTHONDONTWRITEBYTECODE": "1"}
        with subprocess.Popen(BUILD_TABLES, cwd=self.root, env=os.environ | settings) as tables:
            if not os.environ.get("PYOPT_NO_COMPILE"):
                self.compile(build_data)
        if tables.returncode:
            raise RuntimeError("pyopt: could not build the LALR tables")
        build_data["force_include"][str(self.scratch / "tables")] = "pyopt/tables"

    def compile(self, build_data):
        shutil.copytree(Path(self.root, "pyopt"), self.scratch / "pyopt")
        (self.scratch / "setup.cfg").write_text("[build_ext]\nparallel = 2\n")  # The stubs, beside the library.
        files = [f"pyopt/{folder}/{name}.py" for folder, names in COMPILED.items() for name in names.split()]
        command = [sys.executable, "-m", "mypyc", *MYPY_FLAGS, *files]
        # The time goes to Python's own functions, so a higher level would only make installing slower.
        levels = {"MYPYC_OPT_LEVEL": "1", "MYPYC_DEBUG_LEVEL": "0"}
        if sys.platform == "linux":  # Direct calls, and without the `-Wall` of Python's own flags, which is slow.
            levels["CFLAGS"] = f"-DNDEBUG -fwrapv -fvisibility=hidden -fno-plt {os.environ.get('CFLAGS', '')}"
        done = subprocess.run(command, cwd=self.scratch, env=os.environ | levels, capture_output=True, text=True)
        # mypyc warns where its code will not do what Python's does, as when it makes a list of an endless generator.
        if done.returncode or re.search(r"\.py:\d+: warning:", done.stdout + done.stderr):
            self.app.display_warning(done.stdout + done.stderr)
            self.app.display_warning("pyopt: could not compile, so the wheel is plain Python")
            return
        pattern = "*" + sysconfig.get_config_var("EXT_SUFFIX")
        for path in [*self.scratch.glob(pattern), *self.scratch.glob(f"pyopt/**/{pattern}")]:
            build_data["force_include"][str(path)] = path.relative_to(self.scratch).as_posix()
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version, build_data, artifact_path):
        if self.scratch:
            shutil.rmtree(self.scratch)
