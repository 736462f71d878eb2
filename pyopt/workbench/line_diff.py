"""A unified diff of printed IR, in which a line matches only one of the same function.

Lines that occur once on each side are paired first, and `difflib` sees only the gaps between those. That keeps
the time near linear, and keeps a new clone from being taken for a change in the function that it resembles.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import Match, SequenceMatcher

_Key = tuple[str, str]
_SYMBOL = re.compile(r' *+(?:[\w.$ ]++(@"[^"]*+"|@[\w$.-]++)|"[\w.$]++"\(\).*sym_name = ("[^"]*+"))')


def _keys(lines: Sequence[str]) -> list[_Key]:
    """Each line, with the names of the symbols that it is in."""
    keys: list[_Key] = []
    scopes = [(-1, "")]
    for line in lines:
        indent = len(line) - len(line.lstrip())
        if line.endswith("{") and (symbol := _SYMBOL.match(line)):
            scopes.append((indent, scopes[-1][1] + (symbol[1] or symbol[2])))
        keys.append((scopes[-1][1], line))
        if indent == scopes[-1][0] and line.startswith("}", indent) and not line.endswith("{"):
            scopes.pop()
    return keys


def _anchors(old: Sequence[_Key], new: Sequence[_Key]) -> list[tuple[int, int]]:
    """The positions of the most lines that occur once on each side, and in the same order."""
    old_counts, new_counts = Counter(old), Counter(new)
    places = {key: j for j, key in enumerate(new) if old_counts[key] == new_counts[key] == 1}
    ends: list[int] = []
    """For each length of a rising run, the lowest place in `new` at which one ends."""
    before: dict[int, int] = {}
    for key in old:
        if (j := places.get(key)) is not None:
            length = bisect_left(ends, j)
            before[j] = ends[length - 1] if length else -1
            ends[length : length + 1] = [j]
    origins = {key: i for i, key in enumerate(old)}
    pairs, j = [], ends[-1] if ends else -1
    while j >= 0:
        pairs.append((origins[new[j]], j))
        j = before[j]
    return pairs[::-1]


def _matches(old: list[_Key], new: list[_Key]) -> Iterator[Match]:
    i = j = 0
    for end_i, end_j in [*_anchors(old, new), (len(old), len(new))]:
        if end_i > i and end_j > j:
            gap = SequenceMatcher(None, old[i:end_i], new[j:end_j])
            yield from [Match(i + a, j + b, size) for a, b, size in gap.get_matching_blocks() if size]
        yield Match(end_i, end_j, int(end_i < len(old)))
        i, j = end_i + 1, end_j + 1


class _Matcher(SequenceMatcher[_Key]):
    """Has `difflib` group the matches that were found here."""

    def __init__(self, old: list[_Key], new: list[_Key]) -> None:
        super().__init__(None, (), ())
        self.runs = [Match(0, 0, 0)]
        for match in _matches(old, new):
            a, b, size = self.runs[-1]
            if match.size and (a + size, b + size) == (match.a, match.b):
                self.runs[-1] = Match(a, b, size + match.size)
            else:
                self.runs.append(match)

    def get_matching_blocks(self) -> list[Match]:
        return self.runs


def _span(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"


def hunks(old: list[str], new: list[str]) -> Iterator[str]:
    """The lines of the diff, without the two that name its sides."""
    for group in _Matcher(_keys(old), _keys(new)).get_grouped_opcodes() if old != new else ():
        yield f"@@ -{_span(group[0][1], group[-1][2])} +{_span(group[0][3], group[-1][4])} @@"
        for kind, old_start, old_end, new_start, new_end in group:
            yield from [(" " if kind == "equal" else "-") + line for line in old[old_start:old_end]]
            yield from ["+" + line for line in new[new_start:new_end] if kind != "equal"]
