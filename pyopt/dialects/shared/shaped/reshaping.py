"""Merges two `expand_shape` or `collapse_shape` ops in a row into at most one, alike for tensors and memrefs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import accumulate, pairwise
from typing import Any

from pyopt.definitions.ops import OpDef
from pyopt.dialects.shared.folds import fold_identity
from pyopt.dialects.shared.shaped.retyping import cast_to, times
from pyopt.dialects.shared.shaped.shapes import Groups, sizes
from pyopt.dialects.shared.shaped.slices import Index, list_parts, mixed_list
from pyopt.ir.operations import Operation
from pyopt.ir.types import Shape
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter


def output_sizes(expansion: Operation) -> list[Index]:
    """Where the result's type has a size, that one."""
    pairs = zip(sizes(expansion.result), mixed_list(expansion, "output_shape"), strict=True)
    return [listed if stated is None else stated for stated, listed in pairs]


def _grouped(lengths: Sequence[int]) -> Groups:
    return [list(range(start, end)) for start, end in pairwise(accumulate(lengths, initial=0))]


def _composed(coarse: Groups, fine: Groups) -> Groups:
    return [[axis for middle in group for axis in fine[middle]] for group in coarse]


def _coarsening(fine: Groups, coarse: Groups) -> Groups | None:
    """The groups of `fine` that make up each of `coarse`. Both group the same axes."""
    ends = [group[-1] for group in fine]
    if any(group[-1] not in ends for group in coarse):
        return None
    return [[number for number, end in enumerate(ends) if end in group] for group in coarse]


def _leading_runs(many: Shape, few: Shape) -> list[int] | None:
    """How many of the first sizes of `many` multiply to each static size of `few`."""
    rest, lengths = iter(many), []
    for wanted in few:
        total, length = 1, 0
        while length == 0 or total != wanted:
            size = next(rest, None)
            if size is None:
                return None
            total, length = total * size, length + 1
        lengths.append(length)
    return lengths


def _runs(many: Shape, few: Shape) -> list[int] | None:
    """How many axes of `many` make up each of `few`, given that both have as many elements.

    That fixes one dynamic size, but neither two, nor one beside a size of 0.
    """
    if 0 in (*many, *few) or len(many) < len(few) or not many.count(None) == few.count(None) < 2:
        return None
    open_ = few.index(None) if None in few else len(few) - 1
    before, after = _leading_runs(many, few[:open_]), _leading_runs(many[::-1], few[:open_:-1])
    if before is None or after is None or sum(before) + sum(after) >= len(many):
        return None
    return [*before, len(many) - sum(before) - sum(after), *after[::-1]]


def collapsing_groups(many: Shape, few: Shape) -> Groups | None:
    """The axes of `many` that make up each of `few`, if the sizes show that."""
    runs = _runs(many, few)
    return _grouped(runs) if runs else None


def _regrouping(many: Shape, many_groups: Groups, few: Shape, few_groups: Groups) -> Groups | None:
    """How to collapse `many` into `few`, given that both collapse to one shape by their groups."""
    lengths: list[int] = []
    pairs = zip(many_groups, few_groups, strict=True) if many_groups else [(range(len(many)), range(len(few)))]
    for left, right in pairs:
        runs = _runs(tuple([many[axis] for axis in left]), tuple([few[axis] for axis in right])) if right else []
        if runs is None:
            return None
        lengths += runs
    return _grouped(lengths)


def merge_reshapes(expand: OpDef, collapse: OpDef, is_plain: Callable[[Any], bool]) -> None:
    """Attach the rules. They leave alone a type that is not `is_plain`, whose layout or encoding they would lose."""

    def before(op: Operation, definition: OpDef) -> Operation | None:
        first = op["src"].produced_by(definition)
        return first if first and all(is_plain(value.type) for value in (first["src"], op["src"], op.result)) else None

    def reshape(rewriter: Rewriter, source: Value, op: Operation, groups: Groups, shape: Sequence[Index] = ()) -> Value:
        """One op from `source` to the type of `op`. `shape` is needed only if it expands."""
        old, new = len(sizes(source)), len(sizes(op.result))
        if old == new:
            return cast_to(rewriter, source, op.result.type)
        kind, parts = (expand, list_parts("output_shape", shape)) if old < new else (collapse, {})
        return rewriter.create(kind, src=source, reassociation=groups, result_types=op.result_types, **parts).result

    expand.fold(fold_identity)
    collapse.fold(fold_identity)

    @expand.rewrite
    def merge_expansions(op: Operation, rewriter: Rewriter) -> Value | None:
        if (first := before(op, expand)) is None:
            return None
        groups = _composed(first["reassociation"], op["reassociation"])
        return reshape(rewriter, first["src"], op, groups, output_sizes(op))

    @collapse.rewrite
    def merge_collapses(op: Operation, rewriter: Rewriter) -> Value | None:
        if (first := before(op, collapse)) is None:
            return None
        return reshape(rewriter, first["src"], op, _composed(op["reassociation"], first["reassociation"]))

    @collapse.fold
    def fold_undone_expansion(op: Operation) -> Value | None:
        first = op["src"].produced_by(expand)
        undoes = first and first["reassociation"] == op["reassociation"] and first["src"].type is op.result.type
        return first.operands[0] if first and undoes else None

    @collapse.rewrite
    def merge_with_expansion(op: Operation, rewriter: Rewriter) -> Value | None:
        """If the groups of one op are made of those of the other."""
        if (first := before(op, expand)) is None:
            return None
        split, merged = first["reassociation"], op["reassociation"]
        if len(split) >= len(merged):
            groups = _coarsening(split, merged)
            return None if groups is None else reshape(rewriter, first["src"], op, groups)
        if (groups := _coarsening(merged, split)) is None:
            return None
        middle = output_sizes(first)
        shape = [reduce(partial(times, rewriter), [middle[axis] for axis in group]) for group in merged]
        return reshape(rewriter, first["src"], op, groups, shape)

    @expand.rewrite
    def merge_with_collapse(op: Operation, rewriter: Rewriter) -> Value | None:
        """If the sizes show that the axes at one end are made of those at the other."""
        if (first := before(op, collapse)) is None:
            return None
        old, new = (sizes(first["src"]), first["reassociation"]), (sizes(op.result), op["reassociation"])
        groups = _regrouping(*old, *new) if len(old[0]) >= len(new[0]) else _regrouping(*new, *old)
        return None if groups is None else reshape(rewriter, first["src"], op, groups, output_sizes(op))
