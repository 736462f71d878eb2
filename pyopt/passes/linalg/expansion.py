"""Gets a reshape out of the way by giving a `linalg.generic` a loop for each dimension of the finer shape.

The new loops stand where the one that they split stood, so the iterations keep their order.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any, Final

from pyopt.analysis.effects import is_pure
from pyopt.dialects import tensor
from pyopt.dialects.linalg import INDEX_OP, LoopNest, count_inputs, nest_of
from pyopt.dialects.linalg.building import generic_around
from pyopt.dialects.linalg.common import shape_of as static_shape
from pyopt.dialects.shared.shaped.computing import applied, size_of
from pyopt.dialects.shared.shaped.reshaping import output_sizes
from pyopt.dialects.shared.shaped.retyping import as_index, cast_to
from pyopt.dialects.shared.shaped.shapes import Groups, collapsed_shape, sizes, with_shape
from pyopt.dialects.shared.shaped.slices import Index, list_parts, operands_in, shape_of
from pyopt.dialects.shared.sizes import product
from pyopt.ir.affine import AffineExpr, AffineMapAttr, Dim, Symbol, add, multiply, substitute
from pyopt.ir.blocks import Block, Region
from pyopt.ir.operations import Operation
from pyopt.ir.types import Shape, TensorType
from pyopt.ir.values import Value
from pyopt.passes.linalg.nests import is_editable, is_elementwise, is_plain_tensor, loop_sizes
from pyopt.rewriting.builder import Builder

_MAX_LOOPS: Final = 16
"""It also bounds how often one op is rebuilt."""


def expand_producer(expansion: Operation, builder: Builder) -> bool:
    """expand(generic(x)) -> generic(expand(x))"""
    source: Any = expansion["src"]
    op = source.defining_op
    if op is None or not is_editable(op) or op.block is not expansion.block or not source.has_one_use:
        return False
    if any(result.is_used for result in op.results if result is not source) or not is_pure(op):
        return False
    split = _split_loops(op, count_inputs(op) + source.index, expansion["reassociation"], sizes(expansion.result))
    if split is None:
        return False
    shape = output_sizes(expansion)
    results = _Expansion(op, {loop: [shape[axis] for axis in group] for loop, group in split.items()}).build(builder)
    _hand_over(expansion, [cast_to(builder, results[source.index], expansion.result.type)])
    op.erase()
    return True


def expand_consumer(op: Operation, builder: Builder) -> bool:
    """generic(collapse(x)) -> collapse(generic(x)), if that brings it next to a producer that it can take in."""
    for index, value in enumerate(op.operands[: count_inputs(op)]):
        collapse = value.produced_by(tensor.COLLAPSE_SHAPE)
        if collapse is None or not value.has_one_use or not _leads_to_fusion(source := collapse["src"]):
            continue
        if (split := _split_loops(op, index, collapse["reassociation"], sizes(source))) is not None:
            parts = {loop: [size_of(builder, source, axis) for axis in group] for loop, group in split.items()}
            expansion = _Expansion(op, parts)
            _hand_over(op, expansion.collapsed(builder, expansion.build(builder, {index: source})))
            collapse.erase()
            return True
    return False


def _hand_over(op: Operation, values: Sequence[Any]) -> None:
    """Erase `op`. Its results take the places of `values`, which are unused, so no user changes, however wide."""
    for old, new in zip(op.results, values, strict=True):
        old.op = new.op
        new.op.set_results([old if result is new else result for result in new.op.results])
    op.erase()


def _leads_to_fusion(value: Value) -> bool:
    producer = value.defining_op
    return producer is not None and value.has_one_use and is_elementwise(producer)


def _split_loops(op: Operation, operand: int, groups: Groups, fine: Shape) -> dict[int, Sequence[int]] | None:
    """The axes of `fine` that each loop becomes. Only one that is a plain dimension wherever it is used can."""
    nest = nest_of(op)
    wanted = [(expr, group) for expr, group in zip(nest.maps[operand].results, groups, strict=True) if len(group) > 1]
    split = {expr.position: group for expr, group in wanted if isinstance(expr, Dim)}
    counters = {Dim(loop) for loop in split}
    if (
        not split
        or sum(expr in counters for expr in nest.maps[operand].results) != len(wanted)
        or len(split) < len(wanted)
    ):
        return None
    if len(nest.iterators) + len(fine) - len(groups) > _MAX_LOOPS:
        return None
    if any(not isinstance(e, Dim) and e.variables & counters for map_ in set(nest.maps) for e in map_.results):
        return None
    if any(isinstance(value.type, TensorType) and not is_plain_tensor(value) for value in op.operands):
        return None
    totals = [product(*[fine[axis] for axis in split[n]]) if n in split else None for n in range(len(nest.iterators))]
    return split if loop_sizes(zip(op.operands, nest.maps, strict=True), tuple(totals)) is not None else None


def _spans(lengths: Sequence[int]) -> list[range]:
    return [range(start, end) for start, end in pairwise(accumulate(lengths, initial=0))]


class _Expansion:
    def __init__(self, op: Operation, parts: Mapping[int, Sequence[Index]]) -> None:
        self.op = op
        self.nest = nest_of(op)
        self.parts: dict[AffineExpr, Sequence[Index]] = {Dim(loop): shape for loop, shape in parts.items()}
        """The sizes of the loops that a counter becomes."""
        self.loops = _spans([len(parts.get(loop, (1,))) for loop in range(len(self.nest.iterators))])
        """For each old loop, the new ones."""

    def build(self, b: Builder, given: Mapping[int, Value] | None = None) -> Sequence[Value]:
        """The results of the new op, which takes the body. Some of its operands may be `given`."""
        op, count, body = self.op, count_inputs(self.op), self.op.body
        operands = [
            (given or {}).get(index) or self._expanded(b, value, map_)
            for index, (value, map_) in enumerate(zip(op.operands, self.nest.maps, strict=True))
        ]
        maps = {map_: self._map(map_) for map_ in dict.fromkeys(self.nest.maps)}
        iterators = [word for word, loops in zip(self.nest.iterators, self.loops, strict=True) for _ in loops]
        nest = LoopNest(tuple([maps[map_] for map_ in self.nest.maps]), tuple(iterators))
        self._restate_counters(body)
        region = Region(op.regions[0].take_blocks())
        return generic_around(b, region, operands[:count], operands[count:], nest, op.attributes)

    def collapsed(self, b: Builder, results: Sequence[Value]) -> list[Value]:
        """With the types of the old results."""
        found = []
        for value, old, map_ in zip(results, self.op.results, self.nest.maps[-len(results) :], strict=True):
            if len(groups := self._groups(map_)) < len(sizes(value)):
                type_ = with_shape(value.type, collapsed_shape(sizes(value), groups))
                value = b.create(tensor.COLLAPSE_SHAPE, value, reassociation=groups, result_types=[type_]).result
            found.append(cast_to(b, value, old.type))
        return found

    def _groups(self, map_: AffineMapAttr) -> Groups:
        return [list(span) for span in _spans([len(self.parts.get(expr, (1,))) for expr in map_.results])]

    def _map(self, map_: AffineMapAttr) -> AffineMapAttr:
        moved: dict[AffineExpr, AffineExpr] = {Dim(old): Dim(new[0]) for old, new in enumerate(self.loops)}
        results: list[AffineExpr] = []
        for expr in map_.results:
            results += map(Dim, self.loops[expr.position]) if isinstance(expr, Dim) else [substitute(expr, moved)]
        return AffineMapAttr(self.loops[-1].stop, 0, tuple(results))

    def _expanded(self, b: Builder, value: Value, map_: AffineMapAttr) -> Value:
        if self.parts.keys().isdisjoint(map_.results):
            return value
        shape = [n for axis, e in enumerate(map_.results) for n in self.parts.get(e) or [size_of(b, value, axis)]]
        type_, groups = with_shape(value.type, shape_of(shape)), self._groups(map_)
        if value.produced_by(tensor.EMPTY):
            return b.create(tensor.EMPTY, operands_in(shape), result_types=[type_]).result
        source = cast_to(b, value, with_shape(type_, collapsed_shape(static_shape(type_), groups)))
        parts = list_parts("output_shape", shape)
        return b.create(tensor.EXPAND_SHAPE, src=source, reassociation=groups, result_types=[type_], **parts).result

    def _restate_counters(self, body: Block) -> None:
        for op in [op for op in body if op.definition is INDEX_OP]:
            b, loop = Builder.before(op), op["dim"]
            counters = [b.create(INDEX_OP, dim=new).result for new in self.loops[loop]]
            expr: AffineExpr = Dim(0)
            for place in range(1, len(counters)):
                expr = add(multiply(expr, Symbol(place)), Dim(place))
            op.replace_all_uses_with([as_index(b, applied(b, expr, counters, self.parts.get(Dim(loop), ())))])
            op.erase()
