"""Takes pipeline text and pass options apart, by `grammar/pipelines.lark`. It looks up no name."""

from __future__ import annotations

from functools import cache
from typing import Any, NamedTuple

from pyopt.syntax.lalr.tables import Table, Unexpected, grammar

_PAIRS = ("{}", '""', "''")


class Step(NamedTuple):
    """A pass with the text of its options, or an anchor with its steps."""

    name: str
    offset: int
    options: str = ""
    steps: list[Step] | None = None


class _Token(str):
    offset: int


def _token(text: str, offset: int) -> _Token:
    token = _Token(text)
    token.offset = offset
    return token


def _joined(*pieces: str) -> str:
    return "".join(pieces)


@cache
def _table() -> Table:
    callbacks: dict[str, Any] = {
        "nest": lambda name, steps: Step(str(name), name.offset, steps=steps),
        "one_pass": lambda name, options: Step(str(name), name.offset, options or ""),
        "option_text": _joined,
        "joined": _joined,
    }
    return Table(grammar("pipelines"), ["steps", "options", "items", "wrapped"], callbacks)


def read_steps(text: str) -> list[Step]:
    """Raises `Unexpected`."""
    steps: list[Step] = _table().parse_text(text, "steps", _token)
    return steps


def read_options(text: str) -> list[tuple[str, str | None]]:
    """The name of each option, and its value if it has `=`."""
    return [(name, None if items is None else ",".join(items)) for name, items in _read(text, "options")]


def read_items(text: str) -> list[str]:
    """The items of a list, which may be in braces."""
    return [item.strip() for item in _read(unwrap(text) if text.startswith("{") else text, "items") if item]


def unwrap(text: str) -> str:
    """Without the braces or quotes around all of it."""
    if text[:1] + text[-1:] not in _PAIRS:
        return text
    try:
        _table().parse_text(text, "wrapped")
    except Unexpected:
        return text
    return text[1:-1]


def _read(text: str, start: str) -> Any:
    try:
        return _table().parse_text(text, start)
    except Unexpected as problem:
        cause = f"unexpected '{text[problem.position]}'" if text[problem.position :] else "a bracket is never closed"
        raise ValueError(f"{cause} in '{text}'") from None
