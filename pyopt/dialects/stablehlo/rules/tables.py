"""The sets of rules that StableHLO's optimization passes are made of."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from pyopt.definitions.ops import Hook, OpDef
from pyopt.rewriting.rewriter import Pattern


class Settings(NamedTuple):
    limit: int
    """The most elements that a computed constant may have, unless it is a splat."""
    optimize_float: bool
    assume_pure: bool
    flattens: bool
    """Whether nested concatenations are being merged."""


def with_settings(rule: Callable[..., Any], settings: Settings) -> Pattern:
    return lambda op, rewriter: rule(op, rewriter, settings)  # Half the cost of a `partial` with a keyword.


class Rules:
    """A rule is a `Pattern`, which may take `settings` as a third argument. Those of an op are tried in order."""

    def __init__(self) -> None:
        self._rules: dict[OpDef, list[Callable[..., Any]]] = {}

    def on(self, *definitions: OpDef) -> Callable[[Hook], Hook]:
        def add(rule: Hook) -> Hook:
            for definition in definitions:
                self._rules.setdefault(definition, []).append(rule)
            return rule

        return add

    def patterns(self, definition: OpDef, settings: Settings) -> list[Pattern]:
        rules = self._rules.get(definition, ())
        return [with_settings(rule, settings) if rule.__code__.co_argcount == 3 else rule for rule in rules]


FOLDS = Rules()
SIMPLIFICATIONS = Rules()
FINISHES = Rules()
"""What only the pass that has both of the others adds."""
