"""The few things that the lower layers need of those above them, such as the printer for `str(op)`.

`pyopt/__init__.py` says which module provides each, so that no layer has to import a higher one.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

PROVIDERS: dict[str, str] = {}
"""By the name of a function, its module."""


@cache
def service(name: str) -> Callable[..., Any]:
    function: Callable[..., Any] = getattr(import_module(PROVIDERS[name]), name)
    return function
