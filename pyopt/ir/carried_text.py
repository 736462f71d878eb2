"""The text of a carried op: an op in custom syntax that pyopt has no definition for.

The op's operands, successors and regions are ordinary IR. What its text names is in its properties:

- `sym_name` and `sym_visibility`, if it defines the symbol that its text starts with;
- `symbol`, if it only refers to that symbol;
- `embedded`: the other symbol references, alias uses, resources and dense constants, in order.

The kinds of hole record what the reader could only guess. The methods that edit IR keep to them.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import Final, TypeVar

from pyopt.ir.attributes import Attribute
from pyopt.ir.interned import Interned
from pyopt.ir.spelling import Speller

EMBEDDED: Final = "embedded"
LEADING_SYMBOL: Final = "symbol"

Name = TypeVar("Name", bound=Hashable)


class Hole(Enum):
    """A place in the text. The holes of one kind stand for the op's parts of that kind, in order."""

    OPERAND = auto()
    POINTER = auto()
    """An operand that, if another has its name, may be there to say which one is meant: `(%a, %b) -> %b`."""
    BINDING = auto()
    TIED = auto()
    """An operand and a binding at once: see `Binding.tied`."""
    LOCATION = auto()
    """The location of the binding before it."""
    PARAMETER = auto()
    """The location of a binding that has no name."""
    SUCCESSOR = auto()
    REGION = auto()
    EMBEDDED = auto()
    ATTRIBUTE = auto()
    """Embedded in an attribute, where `@x` is surely a reference. Elsewhere it may be a string, or define `x`."""
    VISIBILITY = auto()
    SYMBOL = auto()

    __hash__ = object.__hash__  # That of `Enum` is a call into Python.


USES: Final = (Hole.OPERAND, Hole.POINTER, Hole.TIED)
VALUES: Final = (*USES, Hole.BINDING)


class Embedded(Attribute):
    items: tuple[Interned, ...]

    def spell(self, p: Speller) -> str:
        return f"[{p.join(self.items)}]"


class CarriedText(Interned):
    name: str
    """The op's name as it was written."""
    parts: tuple[str | Hole, ...]
    others: tuple[str, ...] = ()
    """The names of further ops that the text may well hold, where the reader could not tell that this one ended."""

    @cached_property
    def essence(self) -> CarriedText:
        """The carried text without layout and locations. Carried ops can be equal only if these are."""
        tokens: list[str | Hole] = []
        for part in self.parts:
            if isinstance(part, str):
                tokens += re.findall(r'"(?>[^"\\]++|\\.)*+"|[\w$.]+|\S', part)
            elif part not in (Hole.LOCATION, Hole.PARAMETER):
                tokens.append(part)
        return CarriedText(self.name, tuple(tokens))

    @cached_property
    def operand_holes(self) -> list[Hole]:
        return [part for part in self.parts if isinstance(part, Hole) and part in USES]

    @cached_property
    def minds_names(self) -> bool:
        """Whether it may matter to the op which of its operands are written alike."""
        return any(hole is not Hole.OPERAND for hole in self.operand_holes)

    def with_values(self, holes: Iterable[Hole]) -> CarriedText:
        """With these in place of the holes for values. A location stays only after a binding."""
        remaining, last = iter(holes), Hole.OPERAND
        parts: list[str | Hole] = []
        for part in self.parts:
            if isinstance(part, Hole) and part in VALUES:
                part = last = next(remaining)
            if part is not Hole.LOCATION or last in (Hole.BINDING, Hole.TIED):
                parts.append(part)
        return CarriedText(self.name, tuple(parts), self.others)

    def meaningful(self, operands: Sequence[Name]) -> set[Name]:
        """The operands whose names may tell the op something."""
        counts = Counter(operands)
        pairs = zip(operands, self.operand_holes, strict=False)
        return {value for value, hole in pairs if hole is Hole.TIED or (hole is Hole.POINTER and counts[value] > 1)}

    def clashes(self, old: Sequence[Name], new: Sequence[Name]) -> set[Name]:
        """Those of the `old` operands that must keep a name of their own, and would share one among the `new`."""
        meaningful = self.meaningful(old) if self.minds_names else None
        if not meaningful:
            return set()
        owners = {value: value for value, after in zip(old, new, strict=True) if value == after}
        pairs = [(value, owners.setdefault(after, value)) for value, after in zip(old, new, strict=True)]
        return {value for value, owner in pairs if value != owner and (value in meaningful or owner in meaningful)}

    def splits(self, old: Sequence[Name], new: Sequence[Name]) -> bool:
        """Whether operands that must be written alike would no longer be."""
        meaningful, changes = self.meaningful(old), dict(zip(old, new, strict=True))
        return any(value in meaningful and changes[value] != after for value, after in zip(old, new, strict=True))

    def spell(self, p: Speller) -> str:
        return self.name + "".join([x if isinstance(x, str) else f"<{x.name.lower()}>" for x in self.parts])
