"""`--cse`: an op without side effects is replaced by an equal one that dominates it."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass

from pyopt.ir.blocks import Block, Region
from pyopt.ir.dominance import dominator_tree
from pyopt.ir.operations import Operation
from pyopt.pipeline.passes import Pass
from pyopt.rewriting.effects import is_pure
from pyopt.rewriting.equivalence import head, structure

_Known = dict[Hashable, Operation]
"""The ops that dominate the current one, innermost last."""


@dataclass(frozen=True, kw_only=True)
class CSE(Pass):
    """Merge equal ops that have no side effects, and erase unused ones."""

    name = "cse"

    def run(self, op: Operation) -> bool:
        search = _Search()
        for region in op.regions:
            search.region(region, {})
        self.count("ops merged", search.merged)
        self.count("dead ops erased", search.dead)
        return bool(search.dead or search.merged)


class _Search:
    def __init__(self) -> None:
        self.dead = self.merged = 0

    def region(self, region: Region, known: _Known) -> None:
        """Walk down the dominator tree. A number on the stack is the size to which `known` goes back."""
        tree = dominator_tree(region) if len(region.blocks) > 1 else {}
        stack: list[Block | int] = [*region.blocks[:1]]
        while stack:
            item = stack.pop()
            if isinstance(item, Block):
                stack += (len(known), *tree.get(item, ())[::-1])
                self.block(item, known)
            else:
                for _ in range(len(known) - item):
                    known.popitem()

    def block(self, block: Block, known: _Known) -> None:
        for op in block:
            definition = op.definition
            for region in op.regions:
                self.region(region, known if definition.defined and not definition.is_isolated else {})
            if definition.is_terminator or not (definition.is_pure or is_pure(op)):
                continue
            if not (op.results and op.results[0].uses) and not op.is_used:
                op.erase()
                self.dead += 1
                continue
            if op.regions:
                key = structure(op)
            else:
                key = (
                    head(op),
                    frozenset(op.operands) if definition.is_commutative and len(op.operands) == 2 else op.operands,
                )
            first = known.setdefault(key, op)
            if first is not op:
                op.replace_all_uses_with(first.results)
                op.erase()
                self.merged += 1
