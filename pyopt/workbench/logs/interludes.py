"""Finds the dumps of a program that a pass compiles for itself, as IREE's does to evaluate constants."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from pyopt.workbench.logs.reading import MODULE, Body, Dump

_FUNCTION = re.compile(r'^ +[\w.]*func\b[^@\n]*@([\w$.-]+)|^ +"[\w.]*func"\(\).*\bsym_name = "([^"]+)"', re.MULTILINE)


class Interlude(NamedTuple):
    first: Dump
    end: Dump
    """The next dump of the program that the log is about."""

    def holds(self, dump: Dump) -> bool:
        return self.first.number <= dump.number < self.end.number


def interludes(dumps: Iterable[Dump], read: Callable[[Dump], Body]) -> Iterator[Interlude]:
    """One starts with a module that has none of the functions so far, and ends where one of those is shown again.

    It is none if the log's first pass shows that, since the log is then of several programs.
    """
    known, opening, first = set[str](), None, None
    for dump in dumps:
        opening = opening or dump.banner
        body = read(dump) if dump.is_whole and dump.subject.op == MODULE else None
        shown = {custom or generic for custom, generic in _FUNCTION.findall(body.text)} if body else set()
        if known and shown and known.isdisjoint(shown):
            first = first or dump
        elif shown or dump.subject.symbol in known:
            if first and dump.banner != opening:
                yield Interlude(first, dump)
            known, first = shown if body and body.is_root else known | shown, None
