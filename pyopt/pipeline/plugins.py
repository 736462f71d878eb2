"""Plugins: Python modules whose passes and dialects join pyopt's own. Their patterns attach as they are imported."""

from __future__ import annotations

import os
import sys
import zlib
from functools import cache
from types import ModuleType
from typing import TYPE_CHECKING

from pyopt.caches import cached
from pyopt.definitions.dialects import Dialect
from pyopt.definitions.registry import register_dialect
from pyopt.ir.diagnostics import DefinitionError, Diagnostic
from pyopt.ir.source import Source

if TYPE_CHECKING:
    from importlib.metadata import EntryPoints

ENTRY_POINT_GROUP = "pyopt.plugins"


def load_plugin(path: str | os.PathLike[str]) -> None:
    """Run a Python file, or a package's folder, and register each `Dialect` and each named `Pass` at its top level."""
    name, is_package = f"_pyopt_plugin_{len(sys.modules)}", os.path.isdir(path)
    source = os.path.join(path, "__init__.py") if is_package else os.fspath(path)
    code = compile(_read(source), source, "exec", dont_inherit=True)
    module = sys.modules[name] = ModuleType(name)  # Dataclasses and type hints look their module up by name.
    module.__file__ = source
    if is_package:
        module.__package__, module.__path__ = name, [os.path.abspath(path)]
    exec(code, vars(module))
    _register(module)


def _read(path: str) -> bytes:
    """Refuses what is no Python, such as the library that `mlir-opt` takes under the same flag."""
    from pyopt.syntax.reader.other_files import is_compiled

    with open(path, "rb") as file:
        text = file.read()
    if path.endswith((".td", ".json")):
        problem = "this is not Python; --load-dialect=FILE takes a dialect from a .td file or its JSON"
    elif is_compiled(text):
        problem = "this is a compiled library, and a plugin of pyopt is Python; --load-dialect=FILE takes a .td file"
    elif b"\0" in text:
        problem = "this is not Python in UTF-8; if it is UTF-16 text, save it as UTF-8"
    else:
        return text
    raise DefinitionError(Diagnostic("error", problem, source=Source("", path)))


@cache
def load_installed_plugins() -> None:
    """Load what installed packages name in the entry point group `pyopt.plugins`: modules, passes or dialects."""
    if _any_installed():
        for entry in _entry_points():
            _register(entry.load())


def _entry_points() -> EntryPoints:
    from importlib.metadata import entry_points  # Importing this takes a quarter of a short run.

    return entry_points(group=ENTRY_POINT_GROUP)


def _any_installed() -> bool:
    """The answer holds until a folder of `sys.path` changes, as one does when a package is installed."""
    stamps = [
        (folder, os.stat(folder).st_mtime_ns) for folder in map(os.path.abspath, sys.path) if os.path.exists(folder)
    ]
    name = f"{zlib.crc32(os.fsencode(sys.prefix)):08x}.plugins"
    return cached(name, ascii(stamps).encode(), lambda: bool(_entry_points()))


def _register(found: object) -> None:
    from pyopt.pipeline.passes import Pass
    from pyopt.pipeline.registry import register_pass

    for item in list(vars(found).values()) if isinstance(found, ModuleType) else [found]:
        if isinstance(item, Dialect):
            register_dialect(item)
        elif isinstance(item, type) and issubclass(item, Pass) and "name" in vars(item):
            register_pass(item)
