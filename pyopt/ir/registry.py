"""Finds the definition of an op by its name.

pyopt's own dialect `x` is the `Dialect` named `x` in the module `pyopt.dialects.x`, imported on first use.
"""

from __future__ import annotations

import os
from functools import cache
from importlib import import_module

from pyopt.ir.definitions import Dialect, OpDef

_dialects: dict[str, Dialect] = {}
_unknown: dict[str, OpDef] = {}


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


def find_dialect(name: str) -> Dialect | None:
    if name not in _dialects and name in _bundled():
        _dialects[name] = getattr(import_module(f"pyopt.dialects.{name}"), name)
    return _dialects.get(name)


def dialect_names() -> list[str]:
    return sorted(_bundled() | _dialects.keys())


def lookup(name: str) -> OpDef:
    """The definition of the op `name`. An unknown op gets one that promises nothing."""
    dialect = find_dialect(name.partition(".")[0])
    definition = (dialect and dialect.ops.get(name)) or _unknown.get(name)
    return definition or _unknown.setdefault(name, OpDef(name, dialect=dialect))
