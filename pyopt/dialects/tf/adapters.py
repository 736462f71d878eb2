"""The rules of `tf` ops take operands in order, so that one serves ops whose operands have different names."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

Function = Callable[..., Any]


def keywords_of(rule: Function) -> list[str]:
    """The parts that it takes by name."""
    return inspect.getfullargspec(rule).kwonlyargs if inspect.isfunction(rule) else []


def asking_for(adapter: Function, names: list[str]) -> Function:
    """`adapter`, which ends in `**parts`, is to be bound to the parts with these names besides its own."""
    own = dict(list(inspect.signature(adapter).parameters.items())[:-1])
    more = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY) for name in names if name not in own]
    adapter.__dict__["__signature__"] = inspect.Signature([*own.values(), *more])
    return adapter
