"""Finds the definition of an op by its name.

pyopt's own dialect `x` is the `Dialect` named `x` in the module `pyopt.dialects.x`, imported on first use.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cache
from importlib import import_module

from pyopt.ir.definitions import Dialect, OpDef

_dialects: dict[str, Dialect] = {}
_unknown: dict[str, OpDef] = {}
_finders: list[Callable[[str], object]] = []
_missing: set[str] = set()


@cache
def _bundled() -> frozenset[str]:
    folder = os.path.join(os.path.dirname(os.path.dirname(__file__)), "dialects")
    return frozenset(name.removesuffix(".py") for name in os.listdir(folder) if not name.startswith("_"))


def register_dialect(dialect: Dialect) -> Dialect:
    """Make a dialect known to all IR that is read or built from now on, in place of any of its name."""
    _dialects[dialect.name] = dialect
    for name in [name for name in _unknown if name.startswith(dialect.name + ".")]:
        del _unknown[name]
    return dialect


def on_missing_dialect(finder: Callable[[str], object]) -> None:
    """Have `finder` called, once, with the name of each dialect that is not known. It may register one."""
    _finders.append(finder)
    _missing.clear()


def find_dialect(name: str) -> Dialect | None:
    if name in _dialects or name in _missing:
        return _dialects.get(name)
    if name in _bundled():
        _dialects[name] = getattr(import_module(f"pyopt.dialects.{name}"), name)
    else:
        _missing.add(name)
        for finder in _finders:
            finder(name)
    return _dialects.get(name)


def dialect_names() -> list[str]:
    return sorted(_bundled() | _dialects.keys())


def lookup(name: str) -> OpDef:
    """The definition of the op `name`. An unknown op gets one that promises nothing."""
    dialect = find_dialect(name.partition(".")[0])
    definition = (dialect and dialect.ops.get(name)) or _unknown.get(name)
    return definition or _unknown.setdefault(name, OpDef(name, dialect=dialect))
