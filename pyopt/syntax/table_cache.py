"""Builds LALR tables with Lark, and keeps them in the user's cache folder between runs.

The cache is only ever a saving: a missing, damaged or unwritable entry just means building again.
"""

from __future__ import annotations

import marshal
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import lark
from lark.lexer import Lexer
from lark.parsers.lalr_analysis import Shift

_FORMAT = 1
_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))

TableData = dict[str, Any]
"""Lark's tables and rules as plain tuples and dictionaries."""


def grammar_text(name: str) -> str | None:
    """The text of `grammar/<name>.lark`, which is beside the package in a checkout and inside it in a wheel."""
    for folder in (_PACKAGE, os.path.dirname(_PACKAGE)):
        with suppress(FileNotFoundError), open(f"{folder}/grammar/{name}.lark", encoding="utf-8") as file:
            return file.read()
    return None


def cache_folder() -> str:
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.environ.get("PYOPT_CACHE_DIR") or os.path.join(home, "pyopt")


def load_tables(grammar: str, starts: list[str]) -> TableData:
    key = repr((_FORMAT, lark.__version__, sys.version_info[:2], starts, grammar)).encode()
    path = os.path.join(cache_folder(), f"{zlib.crc32(key):08x}-{len(key)}.lalr")
    with suppress(OSError), open(path, "rb") as file:
        checksum, entry = file.read(4), file.read()
        if checksum == zlib.crc32(entry).to_bytes(4) and entry.startswith(key):
            return marshal.loads(entry[len(key) :])  # type: ignore[no-any-return]
    data = _build(grammar, starts)
    _store(path, key + marshal.dumps(data))
    return data


def _store(path: str, entry: bytes) -> None:
    """Write under a name of this process's own, then rename, so that parallel runs see all or nothing."""
    scratch = f"{path}.{os.getpid()}"
    try:
        with suppress(OSError):
            os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
            with open(scratch, "wb") as file:
                file.write(zlib.crc32(entry).to_bytes(4) + entry)
            os.replace(scratch, path)
    finally:
        with suppress(OSError):
            os.unlink(scratch)


class _FedByScanner(Lexer):
    """Spares Lark the building of a lexer: `Scanner` feeds the parser."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, lexer_state: Any, parser_state: Any) -> Iterator[lark.Token]:
        return iter(())


def _build(grammar: str, starts: list[str]) -> TableData:
    parser = lark.Lark(grammar, parser="lalr", lexer=_FedByScanner, start=starts)
    table = parser.parser.parser.parser.parse_table
    numbers = {rule: number for number, rule in enumerate(parser.rules)}
    return {
        # A shift is its target state, and a reduction is the complement of its rule's number.
        "states": {
            state: {
                str(name): arg if action is Shift else ~numbers[arg] for name, (action, arg) in row.items()
            }
            for state, row in table.states.items()
        },
        "starts": {str(name): (table.start_states[name], table.end_states[name]) for name in starts},
        "rules": [
            (
                str(rule.origin.name),
                [(str(s.name), s.is_term, getattr(s, "filter_out", False)) for s in rule.expansion],
                rule.alias and str(rule.alias),
                rule.options.keep_all_tokens,
                rule.options.expand1,
                rule.options.template_source and str(rule.options.template_source),
                tuple(rule.options.empty_indices),
            )
            for rule in parser.rules
        ],
        "literals": {str(t.pattern.value): str(t.name) for t in parser.terminals if t.pattern.type == "str"},
        "patterns": {
            str(t.name): (str(t.pattern.to_regexp()), t.priority)
            for t in parser.terminals
            if t.pattern.type == "re"
        },
    }
