"""Which passes of a log may have made a change that a dump shows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from pyopt.running.functions import Path
from pyopt.workbench.logs.reading import MODULE, Dump

_MOST_NAMED = 5
_UNSEEN = "one that left no dump"


@dataclass(frozen=True)
class Suspects:
    """Passes in their order. Of many, the first few and the last are known by name."""

    names: tuple[str, ...] = ()
    count: int = 0
    targets: frozenset[str | None] = frozenset()
    """The symbols that they ran on, with None for a module."""

    @classmethod
    def of(cls, dump: Dump) -> Suspects:
        return cls((f"'{dump.banner.name}' (dump {dump.number})",), 1, frozenset([_target(dump)]))

    def __add__(self, later: Suspects) -> Suspects:
        fresh = [name for name in later.names if name not in self.names]
        names, count = (*self.names, *fresh), self.count + later.count - len(later.names) + len(fresh)
        kept = names if len(names) <= _MOST_NAMED else (*names[: _MOST_NAMED - 1], names[-1])
        return Suspects(kept, count, self.targets | later.targets)

    def __str__(self) -> str:
        *others, last = self.names or [_UNSEEN]
        others += [f"{self.count - len(self.names)} more"] * (self.count > len(self.names))
        return f"{', '.join(others)} or {last}" if others else last

    def as_subject(self, old: Dump, new: Dump) -> str:
        """For a sentence on what they did between those two dumps."""
        between = f"between dump {old.number} and dump {new.number}"
        if self.names in ((), (_UNSEEN,)):
            return f"a pass that left no dump, {between},"
        return f"the pass {self}" if self.count == 1 else f"{between}, the pass {self}"


def _target(dump: Dump) -> str | None:
    return None if dump.target.op == MODULE else dump.target.symbol


class Causes:
    """Is shown the dumps of a log in order. One after a pass shows its work, and one before shows that of the last."""

    def __init__(self) -> None:
        self._begun: dict[str | None, Dump] = {}
        """The pass that began last on each symbol, if no dump has shown its end."""

    def dumps_of(self, dump: Dump, changed: Sequence[Path]) -> list[Dump]:
        """One for each pass whose work `dump` shows."""
        if dump.banner.moment != "before":
            return [dump]
        scopes = [(None, *path) for path in changed] or [tuple(self._begun)]
        numbered = [{begun.number: begun for key in scope if (begun := self._begun.get(key))} for scope in scopes]
        lasts = {max(found): found[max(found)] for found in numbered if found}
        return [lasts[number] for number in sorted(lasts)]

    def of(self, dump: Dump, changed: Sequence[Path]) -> Suspects:
        if not (causes := self.dumps_of(dump, changed)):
            return Suspects((_UNSEEN,), 1, frozenset([None]))
        return sum(map(Suspects.of, causes), Suspects())

    def see(self, dump: Dump) -> None:
        if (target := _target(dump)) is None:
            self._begun.clear()
        self._begun.pop(target, None)
        if dump.banner.moment == "before":
            self._begun[target] = dump
