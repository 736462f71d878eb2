"""Applies folds and patterns until none applies, erasing dead ops and pooling constants on the way."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pyopt.ir.attributes import Attribute
from pyopt.ir.blocks import Region
from pyopt.ir.definitions import OpDef
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value
from pyopt.rewriting.builder import constant_op
from pyopt.rewriting.effects import is_trivially_dead
from pyopt.rewriting.rewriter import Pattern, Rewriter

Patterns = Callable[[OpDef], Sequence[Pattern]]
"""Gives the patterns to try on a kind of op."""


def canonical_patterns(definition: OpDef) -> Sequence[Pattern]:
    return definition.rewrites


def rewrite_greedily(root: Operation, patterns: Patterns = canonical_patterns) -> bool:
    """Rewrite the ops inside `root`. Returns whether anything changed."""
    changed = False
    while _Driver(root, patterns).run():
        changed = True
    return changed


class _Driver(Rewriter):
    def __init__(self, root: Operation, patterns: Patterns) -> None:
        super().__init__()
        self.root = root
        self.patterns = patterns
        self.worklist: dict[Operation, None] = {}
        self.pool: dict[tuple[object, ...], Operation] = {}

    def touched(self, op: Operation) -> None:
        self.worklist[op] = None

    def erasing(self, op: Operation) -> None:
        for inner in op.walk():
            self.worklist.pop(inner, None)
            for value in inner.operands:
                producer = value.defining_op
                if producer and len(value.uses) <= 2 and op not in producer.ancestors():
                    self.touched(producer)

    def run(self) -> bool:
        ops = [op for region in self.root.regions for op in region.walk()]
        self.worklist = dict.fromkeys(reversed([op for op in ops if not self._pooled(op)]))
        changed = False
        while self.worklist:
            op, _ = self.worklist.popitem()
            if op.block is not None:
                changed |= self._visit(op)
        return changed

    def _pooled(self, op: Operation) -> bool:
        """Hoist a constant, or replace it with an equal one. Returns whether it was replaced."""
        if not op.definition.is_constant or op.spine is not None:
            return False
        home = _constant_home(op)
        key = (home, op.definition, op.properties, op.attributes, op.result.type)
        known = self.pool.get(key)
        if known is not None and known.block is not None and known is not op:
            self.replace(op, known.results)
            return True
        self.pool[key] = op
        if op.block is not home.entry or (op.prev and not op.prev.definition.is_constant):
            home.entry.insert(op, home.entry.first)
        return False

    def _visit(self, op: Operation) -> bool:
        if is_trivially_dead(op):
            self.erase(op)
            return True
        if op.spine is not None:
            return False
        self.block, self.point, self.origin = op.block, op, op
        if op.definition.is_commutative and len(op.operands) == 2:
            lhs, rhs = op.operands
            if lhs.constant is not None and rhs.constant is None:
                self.set_operands(op, (rhs, lhs))
                return True
        for fold in op.definition.folds:
            folded = fold(op)
            if folded is not None:
                values = []
                items = [folded] if isinstance(folded, Value | Attribute) else folded
                for item, result in zip(items, op.results, strict=True):
                    if isinstance(item, Attribute):
                        constant = constant_op(item, result.type, op.definition.dialect)
                        assert constant is not None
                        constant.locate_at(op)
                        item = self.insert(constant).result
                    values.append(item)
                self.replace(op, values)
                return True
        for pattern in self.patterns(op.definition):
            outcome = pattern(op, self)
            if outcome is not None and outcome is not False:
                if outcome is not True:
                    self.replace(op, [outcome] if isinstance(outcome, Value) else outcome)
                return True
        return False


def _constant_home(op: Operation) -> Region:
    """The outermost region that a constant may rise to: not out of an op that is isolated, or may be."""
    while True:
        assert op.block is not None and op.block.region is not None
        region, parent = op.block.region, op.block.region.op
        if (
            parent is None
            or parent.block is None
            or parent.definition.is_isolated
            or not parent.definition.defined
        ):
            return region
        op = parent
