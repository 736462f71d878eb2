"""Finds the grammars, and their LALR tables: in the wheel, or else in the user's cache folder.

The cache is only ever a saving: a missing, damaged or unwritable entry just means building again.
"""

from __future__ import annotations

import marshal
import os
import zlib
from contextlib import suppress
from functools import cache
from typing import Any

_FORMAT = 3
_MARSHAL_VERSION = 4
"""Every supported Python reads it, so one wheel's tables serve them all."""
_PACKAGE = os.path.abspath(os.path.join(__file__, "../../.."))

TableData = dict[str, Any]
"""Lark's tables and rules as plain tuples and dictionaries."""
_loaded: dict[bytes, TableData] = {}


@cache
def grammar_text(name: str) -> str | None:
    """The text of `grammar/<name>.lark`, beside the package in a checkout and inside it in a wheel."""
    for folder in (_PACKAGE, os.path.dirname(_PACKAGE)):
        with suppress(FileNotFoundError), open(f"{folder}/grammar/{name}.lark", encoding="utf-8") as file:
            return file.read()
    return None


def cache_folder() -> str:
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.environ.get("PYOPT_CACHE_DIR") or os.path.join(home, "pyopt")


def load_tables(grammar: str, starts: list[str]) -> TableData:
    key = f"{_FORMAT} {starts}\n{grammar}".encode()
    if key not in _loaded:
        name = f"{zlib.crc32(key):08x}-{len(key)}.lalr"
        path = os.path.join(cache_folder(), name)
        data = _fetch(f"{_PACKAGE}/tables/{name}", key) or _fetch(path, key)
        if data is None:
            from pyopt.syntax.lalr.table_builder import build_tables  # Most of Lark is needed only here.

            data = build_tables(grammar, starts)
            _store(path, key + b"\0" + marshal.dumps(data, _MARSHAL_VERSION))
        _loaded[key] = data
    return _loaded[key]


def _fetch(path: str, key: bytes) -> TableData | None:
    with suppress(OSError), open(path, "rb") as file:
        checksum, entry = file.read(4), file.read()
        if checksum == zlib.crc32(entry).to_bytes(4) and entry.startswith(key + b"\0"):
            data: TableData = marshal.loads(entry[len(key) + 1 :])
            return data
    return None


def _store(path: str, entry: bytes) -> None:
    """Write under a name of this process's own, then rename, so that parallel runs see all or nothing."""
    scratch = f"{path}.{os.getpid()}"
    try:
        with suppress(OSError):
            os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
            with open(scratch, "wb") as file:
                file.write(zlib.crc32(entry).to_bytes(4) + entry)
            os.replace(scratch, path)
    finally:
        with suppress(OSError):
            os.unlink(scratch)
