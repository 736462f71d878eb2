"""A grammar, ready to run on Lark's LALR parser with callbacks inline, so that no parse tree is built."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import cache
from operator import attrgetter
from types import SimpleNamespace
from typing import Any

from lark import Tree
from lark.grammar import NonTerminal, Rule, RuleOptions, Terminal
from lark.parse_tree_builder import ParseTreeBuilder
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
        rules = [_rule(*fields) for fields in data["rules"]]
        self.actions: dict[int, dict[str, int]] = data["states"]
        self.literals = {word: Token(name, word) for word, name in data["literals"].items()}
        self.patterns: dict[str, tuple[str, int]] = data["patterns"]
        """Each terminal's regular expression and priority."""
        self.offers: dict[int, Any] = {}
        """For the scanner: what it has worked out about each state."""
        self._reductions = [(len(rule.expansion), rule.origin.name) for rule in rules]
        self._ends = {end for _, end in data["starts"].values()}
        functions: dict[Any, Any] = ParseTreeBuilder(rules, Tree, maybe_placeholders=True).create_callback(  # type: ignore[no-untyped-call]
            SimpleNamespace(__default__=_default, **{n: _spread(f) for n, f in callbacks.items()})
        )
        terminals = {symbol.name for rule in rules for symbol in rule.expansion if symbol.is_term}
        functions |= dict.fromkeys(terminals, attrgetter("value"))
        table: Any = IntParseTable(  # type: ignore[no-untyped-call]
            _States(self.actions, rules),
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
            size, origin = self._reductions[~action]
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


class _States(dict[int, dict[str, tuple[Any, Any]]]):
    """Lark's form of the table, with each row made when the parser first reaches it."""

    def __init__(self, actions: dict[int, dict[str, int]], rules: list[Rule]) -> None:
        self.actions = actions
        self.rules = rules

    def __missing__(self, state: int) -> dict[str, tuple[Any, Any]]:
        row = self.actions[state].items()
        self[state] = {name: (Shift, n) if n >= 0 else (Reduce, self.rules[~n]) for name, n in row}
        return self[state]


def _rule(
    origin: str,
    expansion: list[tuple[str, bool, bool]],
    alias: str | None,
    keep_all: bool,
    expand: bool,
    template: str | None,
    empty: tuple[bool, ...],
) -> Rule:
    symbols = [Terminal(name, hide) if is_term else NonTerminal(name) for name, is_term, hide in expansion]
    return Rule(NonTerminal(origin), symbols, 0, alias, RuleOptions(keep_all, expand, None, template, empty))


def _default(name: str, children: list[Any], _: object) -> Any:
    """Lark splices the children of a rule like `_name` into its parent's, and needs a `Tree` for that."""
    return Tree(name, children) if name[0] == "_" else children


def _spread(function: Callable[..., Any]) -> Callable[[list[Any]], Any]:
    return lambda children: function(*children)


class Rules(dict[str, Callable[..., Any]]):
    """Collects callbacks: as a decorator, it files a function under its own name."""

    def __call__(self, function: Callable[..., Any]) -> Callable[..., Any]:
        self[function.__name__] = function
        return function
