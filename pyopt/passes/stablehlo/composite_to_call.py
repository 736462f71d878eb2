"""`--stablehlo-legalize-composite-to-call`."""

from __future__ import annotations

from dataclasses import dataclass

from pyopt.dialects.func import CALL, FUNC
from pyopt.dialects.stablehlo import COMPOSITE
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SymbolTables
from pyopt.pipeline.passes import Pass, option
from pyopt.rewriting.builder import Builder
from pyopt.rewriting.replacer import Replacer
from pyopt.rewriting.rewriter import Rewriter


@dataclass(frozen=True, kw_only=True)
class LegalizeCompositeToCall(Pass):
    """Replace each stablehlo.composite with a call of its decomposition."""

    name = "stablehlo-legalize-composite-to-call"
    except_: tuple[str, ...] = option((), help="Names of composites to leave as they are.")

    def run(self, root: Operation) -> bool:
        symbols, replacer, changed = SymbolTables(), Replacer(Rewriter()), False
        for op in root.walk():
            if op.definition is not COMPOSITE or op["name"] in self.except_:
                continue
            callee = symbols.resolve(op, op["decomposition"])
            if callee is not None and callee.definition is FUNC:
                parts = {"callee": op["decomposition"], "result_types": op.result_types, "attributes": op.attributes}
                replacer.replace(op, Builder.before(op).create(CALL, op.operands, **parts).results)
                self.count("composites replaced")
                changed = True
        replacer.finish()
        return changed
