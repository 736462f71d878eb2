"""A grammar, ready to run on Lark's LALR parser with callbacks inline, so that no parse tree is built."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import cache
from operator import attrgetter, itemgetter
from typing import Any

from lark.parsers.lalr_analysis import IntParseTable, Reduce, Shift
from lark.parsers.lalr_parser_state import ParseConf, ParserState

from pyopt.syntax.table_cache import grammar_text, load_tables

Callbacks = Mapping[str, Callable[..., Any]]
"""By the name of a rule or alias, the function that gets its children. A rule without one gives a list."""


class Token:
    """All that Lark's parser needs of a token. The rules see only `value`."""

    __slots__ = ("type", "value")

    def __init__(self, type_: str, value: Any = None) -> None:
        self.type = type_
        self.value = value


END = Token("$END")


def grammar(*names: str) -> str:
    return "\n".join([grammar_text(name) or "" for name in names])


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)


class Table:
    def __init__(self, text: str, starts: list[str], callbacks: Callbacks) -> None:
        data = load_tables(text, starts)
        self.actions: dict[int, dict[str, int]] = data["states"]
        self.literals = {word: Token(name, word) for word, name in data["literals"].items()}
        self.patterns: dict[str, tuple[str, int]] = data["patterns"]
        """Each terminal's regular expression and priority."""
        self.offers: dict[int, Any] = {}
        """For the scanner: what it has worked out about each state."""
        self._rules = data["rules"]
        self._ends = {end for _, end in data["starts"].values()}
        functions: dict[Any, Any] = dict.fromkeys(data["terminals"], attrgetter("value"))
        table: Any = IntParseTable(  # type: ignore[no-untyped-call]
            _States(data, callbacks, functions),
            {name: pair[0] for name, pair in data["starts"].items()},
            {name: pair[1] for name, pair in data["starts"].items()},
        )
        self._configurations = {name: ParseConf(table, functions, name) for name in starts}

    def begin(self, start: str) -> Any:
        """A fresh `ParserState`, to be fed tokens and then `END`."""
        return ParserState(self._configurations[start], None)  # type: ignore[arg-type]

    def accepts(self, stack: list[int], terminal: str) -> bool:
        """Whether the parser would take `terminal` next.

        A state's row alone says too much, since LALR merges the lookaheads of several contexts.
        """
        actions, state, depth = self.actions, stack[-1], len(stack) - 1
        pushed: list[int] = []
        while (action := actions[state].get(terminal)) is not None:
            if action >= 0:
                return True
            origin, size, _, _, _ = self._rules[~action]
            if size >= len(pushed):
                depth -= size - len(pushed)
                pushed = []
            elif size:
                del pushed[-size:]
            state = actions[pushed[-1] if pushed else stack[depth]][origin]
            if state in self._ends:
                return terminal == "$END"
            pushed.append(state)
        return False

    def alternation(self, names: list[str]) -> str:
        """A regular expression for the first of these terminals that matches, each in a named group."""
        return "|".join([f"(?P<{name}>{self.patterns[name][0]})" for name in names])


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
            self.functions[rule] = _reducer(self.callbacks.get(callback), is_inlined, children)
            self.reductions[number] = Reduce, rule
        return self.reductions[number]


def _reducer(
    callback: Callable[..., Any] | None, is_inlined: bool, plan: list[int | None]
) -> Callable[[list[Any]], Any]:
    """The function from the values of a rule's symbols to the value of the rule."""
    if is_inlined and len(plan) == 1 and plan[0] is not None and plan[0] >= 0:
        return itemgetter(plan[0])

    def reduce(values: list[Any]) -> Any:
        children: list[Any] = []
        for index in plan:
            if index is None or index >= 0:
                children.append(index if index is None else values[index])
            elif children:
                children += values[~index]
            else:
                children = values[~index]  # Growing a left-recursive list in place keeps it linear.
        if is_inlined and len(children) == 1:
            return children[0]
        return callback(*children) if callback else children

    return reduce


class Rules(dict[str, Callable[..., Any]]):
    """Collects callbacks: as a decorator, it files a function under its own name."""

    def __call__(self, function: Callable[..., Any]) -> Callable[..., Any]:
        self[function.__name__] = function
        return function
