"""A grammar, ready to run on Lark's LALR parser, and what the scanner asks about its states."""

from __future__ import annotations

import re
from collections.abc import Callable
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


@cache
def definitions_in(text: str) -> dict[str, str]:
    """Each rule and terminal by name, and under "" Lark's own statements."""
    found, name = {"": ""}, ""
    for line in text.splitlines():
        if head := compiled(r"\s*[?!]*(\w+)(?:\{[\w, ]*\})?(?:\.-?\d+)?\s*:").match(line):
            name = head[1]
            found[name] = line
        elif line.lstrip().startswith("%"):
            found[""] += line.partition("//")[0] + "\n"
        elif line.strip() and not line.lstrip().startswith("//"):
            found[name] += "\n" + line
    return found


def needed_by(rules: str, *grammars: str) -> str:
    """The part of `grammars` that `rules` reach. A later grammar's rule hides an earlier one's of the same name."""
    sources = [definitions_in(text) for text in reversed(grammars)]
    texts, seen = [rules], set()
    for text in texts:
        for name in compiled(r"\w+").findall(text):
            if name not in seen:
                seen.add(name)
                texts += [source[name] for source in sources if name in source][:1]
    return "\n".join([*[source[""] for source in sources], *texts[1:]])


class Unexpected(Exception):
    """`Table.parse_text` met, at `position`, something other than one of the terminals `expected`."""

    def __init__(self, position: int, expected: list[str]) -> None:
        self.position = position
        self.expected = expected


class Table:
    def __init__(self, text: str, starts: list[str], callbacks: Callbacks) -> None:
        data = load_tables(text, starts)
        self.actions: dict[int, dict[str, int]] = data["states"]
        self.literals = {word: Token(name, word) for word, name in data["literals"].items()}
        self.patterns: dict[str, tuple[str, int]] = data["patterns"]
        """Each terminal's regular expression and priority."""
        self.offers: dict[int, Any] = {}
        """For the scanner: what it has worked out about each state."""
        self._words: dict[str, list[str]] = {}
        """The literals, by their first character."""
        self._rules: list[tuple[str, int]] = [(rule[0], rule[1]) for rule in data["rules"]]
        self._ends: set[int] = {end for _, end in data["starts"].values()}
        self._configurations = configurations(data, callbacks)

    def begin(self, start: str) -> Any:
        """A fresh `ParserState`, to be fed tokens and then `END`."""
        return ParserState(self._configurations[start], None)  # type: ignore[arg-type]

    def parse_text(self, text: str, start: str, convert: Callable[[str, int], Any] | None = None) -> Any:
        """Read all of a text in a small language of its own. Rules see each token, or `convert(token, offset)`.

        Of the terminals that the parser can take, the longest match wins, and a keyword before a pattern.
        Whitespace that no terminal takes is skipped.
        """
        parser, position = self.begin(start), 0
        stack = parser.state_stack
        while position < len(text):
            offered = [token for token in self._tokens_at(text, position, stack[-1]) if self.accepts(stack, token.type)]
            if offered:
                best = max(offered, key=lambda token: len(token.value))
                parser.feed_token(Token(best.type, convert(best.value, position)) if convert else best)
                position += len(best.value)
            elif text[position].isspace():
                position += 1
            else:
                break
        if position < len(text) or not self.accepts(stack, "$END"):
            terminals = [name for name in self.actions[stack[-1]] if name.isupper()]
            raise Unexpected(position, [name for name in terminals if self.accepts(stack, name)])
        return parser.feed_token(END, True)

    def _tokens_at(self, text: str, position: int, state: int) -> list[Token]:
        row, first = self.actions[state], text[position]
        if (words := self._words.get(first)) is None:
            words = self._words[first] = [word for word in self.literals if word[0] == first]
        tokens = [self.literals[word] for word in words if text.startswith(word, position)]
        for name, (pattern, _) in self.patterns.items():
            if name in row and (match := compiled(pattern).match(text, position)):
                tokens.append(Token(name, match[0]))
        return tokens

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
