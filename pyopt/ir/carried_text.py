"""The text of a carried op: an op in custom syntax that pyopt has no definition for.

The op's operands, successors and regions are ordinary IR. What its text names is in its properties:

- `sym_name` and `sym_visibility`, if it defines the symbol that its text starts with;
- `symbol`, if it only refers to that symbol;
- `embedded`: the other symbol references, alias uses, resources and dense constants, in order.
"""

from __future__ import annotations

import re
from enum import Enum, auto
from functools import cached_property
from typing import Final

from pyopt.ir.attributes import Attribute
from pyopt.ir.interned import Interned, Speller

EMBEDDED: Final = "embedded"
LEADING_SYMBOL: Final = "symbol"


class Hole(Enum):
    """A place in the text. The holes of one kind stand for the op's parts of that kind, in order."""

    OPERAND = auto()
    BINDING = auto()
    TIED = auto()
    """An operand and a binding at once: see `Binding.tied`."""
    LOCATION = auto()
    """The location of the binding before it."""
    SUCCESSOR = auto()
    REGION = auto()
    EMBEDDED = auto()
    VISIBILITY = auto()
    SYMBOL = auto()

    __hash__ = object.__hash__  # That of `Enum` is a call into Python.


class Embedded(Attribute):
    items: tuple[Interned, ...]

    def spell(self, p: Speller) -> str:
        return f"[{p.join(self.items)}]"


class CarriedText(Interned):
    name: str
    """The op's name as it was written."""
    parts: tuple[str | Hole, ...]

    @cached_property
    def essence(self) -> CarriedText:
        """The carried text without layout and locations. Carried ops can be equal only if these are."""

        tokens: list[str | Hole] = []
        for part in self.parts:
            if isinstance(part, str):
                tokens += re.findall(r'"(?:[^"\\]++|\\.)*+"|[\w$.]+|\S', part)
            elif part is not Hole.LOCATION:
                tokens.append(part)
        return CarriedText(self.name, tuple(tokens))

    def spell(self, p: Speller) -> str:
        return self.name + "".join([x if isinstance(x, str) else f"<{x.name.lower()}>" for x in self.parts])
