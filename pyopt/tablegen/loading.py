"""Loads the dialects of a `.td` file, or of the JSON that `llvm-tblgen` makes of one."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Iterable
from functools import cache

from pyopt.caches import cached
from pyopt.definitions.dialects import Dialect
from pyopt.definitions.registry import bundled_names, find_dialect, register_dialect
from pyopt.syntax.lalr.tables import grammar
from pyopt.syntax.reader.other_files import is_compiled
from pyopt.tablegen.dialect import LoadedDialect
from pyopt.tablegen.program import dump, find_programs, included_by, refusal
from pyopt.tablegen.sketches import DialectSketch
from pyopt.version import __version__

_Path = str | os.PathLike[str]
_WHICH_FILE = "load the file that has the dialect's ops, such as its Ops.td"


def load_dialect(path: _Path, *, includes: Iterable[_Path] = (), tblgen: _Path | None = None) -> Dialect:
    """Make the dialects of a `.td` or `.json` file known, and return the one with the most ops.

    A `.td` file's includes are looked for in the folders `includes`, and then beside it. `tblgen` names the program
    `llvm-tblgen`, if that is not on the PATH. Raises `DefinitionError` for a file that cannot be read.
    """
    name = os.fspath(path)
    listed = [includes] if isinstance(includes, str | os.PathLike) else includes
    folders = [*[os.fspath(folder) for folder in listed], os.path.dirname(os.path.abspath(name))]
    text = _read(name)
    if name.lower().endswith(".json") or text[:1] == b"{":
        sketches = _sketches(name, [text], lambda: text)
    else:
        named = None if tblgen is None else find_programs(name, os.fspath(tblgen))
        parts = [text, *[part for found, held in included_by(text, folders) for part in (os.fsencode(found), held)]]
        sketches = _sketches(name, parts, lambda: dump(name, text, folders, named or find_programs(name, None)))
    if not sketches:
        raise refusal(name, "it defines no dialect", _WHICH_FILE)
    main, *others = sketches
    for sketch in others:
        if sketch["ops"] or sketch["name"] not in bundled_names():
            _register(name, sketch)
    return _register(name, main)


def _read(name: str) -> bytes:
    """Refuses what is plainly meant for another flag."""
    if name.endswith(".py") or os.path.isfile(os.path.join(name, "__init__.py")):
        raise refusal(name, "this is Python, not TableGen", "load a plugin with --load-dialect-plugin")
    if name.endswith((".mlir", ".mlirbc")):
        raise refusal(name, "this is MLIR, not TableGen", _WHICH_FILE)
    if os.path.isdir(name):
        raise refusal(name, "this is a folder", f"{_WHICH_FILE}, and give folders with -I")
    with open(name, "rb") as file:
        text = file.read()
    if is_compiled(text):
        raise refusal(name, "this is a compiled library or program, not TableGen", _WHICH_FILE)
    return text


def _sketches(name: str, contents: list[bytes], json: Callable[[], bytes]) -> list[DialectSketch]:
    """From the cache, if files of these `contents` were loaded before by this code."""

    def make() -> list[DialectSketch]:
        from pyopt.tablegen.sketching.dialects import NoDump, sketch_dialects

        try:
            return sketch_dialects(json())
        except NoDump as problem:
            hint = "load a .td file, or what `llvm-tblgen --dump-json -I FOLDER FILE.td` writes"
            raise refusal(name, f"cannot load a dialect from it, since {problem}", hint) from None

    key = _digest([_own_digest(), *contents])
    return cached(f"{key[:32].decode()}.dialects", key, make)


def _digest(parts: Iterable[bytes]) -> bytes:
    return hashlib.sha256(b"".join([hashlib.sha256(part).digest() for part in parts])).hexdigest().encode()


@cache
def _own_digest() -> bytes:
    """Of the code that makes and reads sketches, so that none is ever misread."""
    parts = [__version__.encode(), grammar("cpp").encode()]
    for folder, _, names in sorted(os.walk(os.path.dirname(__file__))):
        for name in sorted(name for name in names if name.endswith(".py")):
            with open(os.path.join(folder, name), "rb") as file:
                parts.append(file.read())
    return _digest(parts)


def _register(path: str, sketch: DialectSketch) -> Dialect:
    dialect = find_dialect(sketch["name"])
    if not isinstance(dialect, LoadedDialect):
        if dialect is not None and (dialect.complete or dialect.generic_only or dialect.find_op):
            return dialect  # It answers for all its ops.
        dialect = LoadedDialect(sketch["name"])
    dialect.add(path, sketch)
    return register_dialect(dialect)
