"""`--symbol-privatize`."""

from __future__ import annotations

from dataclasses import dataclass

from pyopt.ir.operations import Operation
from pyopt.ir.symbols import VISIBILITY, set_visibility, symbol_name, visibility
from pyopt.ir.traits import Trait
from pyopt.pipeline.passes import Pass, option


@dataclass(frozen=True, kw_only=True)
class SymbolPrivatize(Pass):
    """Make the symbols of a module private."""

    name = "symbol-privatize"
    exclude: tuple[str, ...] = option((), help="Symbols to leave as they are.")

    def run(self, op: Operation) -> bool:
        changed = False
        for inner in [inner for region in op.regions for inner in region.ops()]:
            has_visibility = inner.definition.has(Trait.SYMBOL) or inner.attr(VISIBILITY) is not None
            if has_visibility and symbol_name(inner) not in (None, *self.exclude) and visibility(inner) != "private":
                set_visibility(inner, "private")
                changed = True
        return changed
