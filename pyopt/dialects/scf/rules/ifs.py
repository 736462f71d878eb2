"""One `scf.if`, `scf.index_switch` or `scf.execute_region` by itself."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.positions import may_hold_positions
from pyopt.definitions.interfaces import FunctionLike
from pyopt.dialects.arith import SELECT, XORI
from pyopt.dialects.arith.constants import number
from pyopt.dialects.arith.rules.bits import negated
from pyopt.dialects.scf import EXECUTE_REGION, IF, INDEX_SWITCH, YIELD
from pyopt.dialects.scf.branches import region_for
from pyopt.dialects.scf.common import yields
from pyopt.dialects.shared.folds import drop_empty_else
from pyopt.ir.attributes import FALSE, TRUE
from pyopt.ir.blocks import Region
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value
from pyopt.rewriting.inliner import holds_several_blocks, replace_with_blocks
from pyopt.rewriting.rewriter import Rewriter


def is_defined_in(region: Region, value: Value) -> bool:
    """For a value that is used directly in `region`."""
    block = value.parent_block
    return block is not None and block.region is region


def users_in(region: Region, value: Value) -> list[Operation]:
    if len(value.uses) <= 16:
        return [user for user in value.uses if region.contains(user)]
    return [op for op in region.walk() if op in value.uses]


@IF.rewrite
def take_known_branch(op: Operation, rewriter: Rewriter) -> Sequence[Value] | None:
    if (known := number(op.operands[0])) is None:
        return None
    region = op.regions[not known]
    return rewriter.inline_body(region.entry) if region.blocks else ()


@IF.rewrite
def swap_branches(op: Operation, rewriter: Rewriter) -> bool | None:
    """if not c { a } else { b } -> if c { b } else { a }"""
    plain = negated(op.operands[0])
    if plain is None or not op.regions[1].blocks or may_hold_positions(op):
        return None
    op.set_regions(op.regions[::-1])
    rewriter.set_operands(op, [plain])
    return True


@IF.rewrite
def propagate_condition(op: Operation, rewriter: Rewriter) -> bool | None:
    """Within each branch the condition is a constant."""
    condition, changed = op.operands[0], None
    for region, truth in zip(op.regions, (TRUE, FALSE), strict=True) if condition.user_count > 1 else ():
        if users := users_in(region, condition):
            changed = rewriter.replace_uses_in(users, condition, rewriter.constant(truth))
    return changed


@IF.rewrite
def select_outer_values(op: Operation, rewriter: Rewriter) -> bool | None:
    """A result that is one of two values from outside needs only a `select`."""
    condition = op.operands[0]
    choices: dict[Value, Value] = {}
    for result, a, b in zip(op.results, *[last.operands for last in yields(op)], strict=False):
        if not result.is_used:
            continue
        truths = (a.constant, b.constant) if result.type is condition.type else None  # Other types have them too.
        if truths == (TRUE, FALSE):
            chosen = condition
        elif truths == (FALSE, TRUE):
            chosen = rewriter.create(XORI, condition, rewriter.constant(TRUE)).result
        elif not is_defined_in(op.regions[0], a) and not is_defined_in(op.regions[1], b):
            chosen = a if a is b else rewriter.create(SELECT, condition, a, b).result
        else:
            continue
        choices[result] = chosen
    if not choices:
        return None
    rewriter.replace_all(choices)
    rewriter.touched(op)
    return True


def _only_yields(op: Operation) -> bool:
    """Whether every way out of the op's regions is an `scf.yield`."""
    return all(b.successors or b.terminator.definition is YIELD for region in op.regions for b in region.blocks)


def _may_inline(op: Operation) -> bool:
    return op.definition is EXECUTE_REGION and "no_inline" not in op.properties and _only_yields(op)


@EXECUTE_REGION.rewrite
def inline_region(op: Operation, rewriter: Rewriter) -> Sequence[Value] | bool | None:
    region, block, host = op.regions[0], op.block, op.parent_op
    if block is None or not _may_inline(op):
        return None
    if len(region.blocks) == 1:
        return rewriter.inline_body(region.entry)
    if host is None or not (
        host.definition is EXECUTE_REGION or (FunctionLike.of(host) and holds_several_blocks(host))
    ):
        return None
    # All those of the block, from the last, so that splitting it moves each op once.
    for other in [other for other in reversed(block) if _may_inline(other) and len(other.regions[0].blocks) > 1]:
        rewriter.origin = other
        replace_with_blocks(other, other.regions[0].take_blocks(), (), rewriter)
    return True


@INDEX_SWITCH.rewrite
def take_known_case(op: Operation, rewriter: Rewriter) -> Sequence[Value] | None:
    known = number(op.operands[0])
    return None if known is None else rewriter.inline_body(op.regions[region_for(op, known)].entry)


@IF.rewrite
@INDEX_SWITCH.rewrite
@EXECUTE_REGION.rewrite
def drop_results(op: Operation, rewriter: Rewriter) -> bool | None:
    """Those that are unused, are always one value from outside, or always equal an earlier one."""
    if not op.results or not _only_yields(op) or may_hold_positions(op):
        return None
    exits = yields(op)
    dropped: dict[Value, Value] = {}
    seen: dict[tuple[Value, ...], Value] = {}
    for result, column in zip(op.results, zip(*[last.operands for last in exits], strict=True), strict=False):
        is_outer = len({*column}) == 1 and not any(is_defined_in(region, column[0]) for region in op.regions)
        same = column[0] if is_outer or not result.is_used else seen.setdefault(column, result)
        if same is not result:
            dropped[result] = same
    if not dropped:
        return None
    rewriter.replace_all(dropped)
    doomed = {result.index for result in op.results if result in dropped}
    for last in exits:
        rewriter.erase_operands(last, doomed)
    rewriter.erase_results(op, doomed)
    return True


IF.rewrite(drop_empty_else)
