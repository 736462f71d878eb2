"""Makes one `scf.if` of two that are adjacent or nested."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.arith import ANDI, SELECT
from pyopt.dialects.arith.rules.bits import negated
from pyopt.dialects.scf import IF
from pyopt.dialects.scf.rules.ifs import is_defined_in, users_in
from pyopt.ir.blocks import Region
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter


@IF.rewrite
def merge_adjacent(op: Operation, rewriter: Rewriter) -> Sequence[Value] | None:
    """if c { a }; if c { b } -> if c { a; b }, also where one condition is the negation of the other."""
    first = op.prev
    if first is None or first.definition is not IF or first.attributes is not op.attributes:
        return None
    ours, theirs = op.operands[0], first.operands[0]
    if ours is not theirs and negated(ours) is not theirs and negated(theirs) is not ours:
        return None
    if any(result is ours for result in first.results):
        return None
    merged = rewriter.create(
        IF,
        theirs,
        result_types=first.result_types + op.result_types,
        attributes=op.attributes,
        regions=[Region(), Region()],
    )
    for target, early, late in zip(
        merged.regions, first.regions, op.regions[:: 1 if ours is theirs else -1], strict=True
    ):
        if early.blocks and late.blocks:
            last = early.entry.terminator
            for result, value in zip(first.results, last.operands, strict=True):
                rewriter.replace_uses_in(users_in(late, result), result, value)
            with rewriter.at(early.entry, last):
                rewriter.set_operands(last, last.operands + rewriter.inline_body(late.entry))
        for block in (early if early.blocks else late).take_blocks():
            target.append(block)
    rewriter.replace(first, merged.results[: len(first.results)])
    return merged.results[len(first.results) :]


@IF.rewrite
def merge_nested(op: Operation, rewriter: Rewriter) -> Sequence[Value] | None:
    """if a { if b { x } } -> if a & b { x }, when no other branch does anything."""
    inner = op.body.first
    if inner is None or inner.definition is not IF or inner.next is not op.body.last:
        return None
    others = [region.entry for region in (op.regions[1], inner.regions[1]) if region.blocks]
    if any(block.first is not block.last for block in others):
        return None
    yielded = list(op.body.terminator.operands)
    fallback = op.regions[1].entry.terminator.operands if op.results else ()
    outer = [index for index, value in enumerate(yielded) if not is_defined_in(op.regions[0], value)]
    for index, value in enumerate(yielded):
        if value in inner.results:
            position = inner.results.index(value)
            if inner.regions[1].entry.terminator.operands[position] is not fallback[index]:
                return None
            yielded[index] = inner.body.terminator.operands[position]
    both = rewriter.create(ANDI, op.operands[0], inner.operands[0]).result
    regions = [Region(inner.regions[0].take_blocks()), Region(op.regions[1].take_blocks())]
    merged = rewriter.create(IF, both, result_types=op.result_types, regions=regions)
    rewriter.set_operands(merged.body.terminator, yielded)
    results: list[Value] = list(merged.results)
    for index in outer:
        results[index] = rewriter.create(SELECT, op.operands[0], yielded[index], fallback[index]).result
    return results
