"""Gives one rule to many ops."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from pyopt.definitions.ops import OpDef

Rule = TypeVar("Rule", bound=Callable[..., Any])


def for_each(definitions: Iterable[OpDef], attach: Callable[[OpDef, Any], object]) -> Callable[[Rule], Rule]:
    """A decorator that calls `attach`, such as `OpDef.fold`, with each record and the rule."""

    def decorate(rule: Rule) -> Rule:
        for definition in definitions:
            attach(definition, rule)
        return rule

    return decorate
