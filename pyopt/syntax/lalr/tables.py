"""A grammar, ready to run on Lark's LALR parser, and what the scanner asks about its states."""

from __future__ import annotations

import re
from functools import cache
from typing import Any

from lark.parsers.lalr_parser_state import ParserState

from pyopt.syntax.lalr.callbacks import Callbacks, configurations
from pyopt.syntax.lalr.table_cache import grammar_text, load_tables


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
        self._rules: list[tuple[str, int]] = [(rule[0], rule[1]) for rule in data["rules"]]
        self._ends: set[int] = {end for _, end in data["starts"].values()}
        self._configurations = configurations(data, callbacks)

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
            origin, size = self._rules[~action]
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
