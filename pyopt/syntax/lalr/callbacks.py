"""Stored tables in the form that Lark's parser runs on, with callbacks inline, so that no parse tree is built."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import Any

from lark.parsers.lalr_analysis import IntParseTable, Reduce, Shift
from lark.parsers.lalr_parser_state import ParseConf

from pyopt.syntax.lalr.reducers import reducer
from pyopt.syntax.lalr.table_cache import TableData

Callbacks = Mapping[str, Callable[..., Any]]
"""By the name of a rule or alias, the function that gets its children. A rule without one gives a list."""


class Rules(dict[str, Callable[..., Any]]):
    """Collects callbacks: as a decorator, it files a function under its own name."""

    def __call__(self, function: Callable[..., Any]) -> Callable[..., Any]:
        self[function.__name__] = function
        return function


def configurations(data: TableData, callbacks: Callbacks) -> dict[str, Any]:
    """Lark's `ParseConf` for each start rule."""
    functions: dict[Any, Any] = dict.fromkeys(data["terminals"], attrgetter("value"))
    table: Any = IntParseTable(  # type: ignore[no-untyped-call]
        _States(data, callbacks, functions),
        {name: pair[0] for name, pair in data["starts"].items()},
        {name: pair[1] for name, pair in data["starts"].items()},
    )
    return {name: ParseConf(table, functions, name) for name in data["starts"]}


class _Rule:
    """All that Lark's parser needs of a rule: `len(expansion)` and `origin.name`."""

    __slots__ = ("expansion", "name", "origin")

    def __init__(self, name: str, length: int) -> None:
        self.name = name
        self.origin = self
        self.expansion = range(length)


class _States(dict[int, dict[str, tuple[Any, Any]]]):
    """Lark's form of the table. A row, and the callbacks of its rules, are made when the parser reaches it."""

    def __init__(self, data: dict[str, Any], callbacks: Callbacks, functions: dict[Any, Any]) -> None:
        self.data = data
        self.callbacks = callbacks
        self.functions = functions
        self.reductions: dict[int, tuple[Any, _Rule]] = {}

    def __missing__(self, state: int) -> dict[str, tuple[Any, Any]]:
        row = self.data["states"][state].items()
        self[state] = {name: (Shift, n) if n >= 0 else self._reduction(~n) for name, n in row}
        return self[state]

    def _reduction(self, number: int) -> tuple[Any, _Rule]:
        if number not in self.reductions:
            name, length, callback, is_inlined, children = self.data["rules"][number]
            rule = _Rule(name, length)
            self.functions[rule] = reducer(self.callbacks.get(callback), is_inlined, children)
            self.reductions[number] = Reduce, rule
        return self.reductions[number]
