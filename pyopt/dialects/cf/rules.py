"""The canonicalizations of `cf`."""

from __future__ import annotations

from collections.abc import Callable

from pyopt.dialects.arith import SELECT
from pyopt.dialects.arith.constants import number
from pyopt.dialects.cf import ASSERT, BR, CASE_VALUES, COND_BR, SWITCH, case_attribute, case_values, successor_for
from pyopt.ir.attributes import FALSE, TRUE
from pyopt.ir.blocks import Block
from pyopt.ir.branches import Edge, edges
from pyopt.ir.operations import Operation
from pyopt.rewriting.rewriter import Rewriter


def _only_branch_to(block: Block | None) -> Operation | None:
    """The op that goes to `block`, if there is just one edge to it."""
    if block is None or len(block.uses) != 1:
        return None
    ((op, count),) = block.uses.items()
    return op if count == 1 else None


def _jump(op: Operation, rewriter: Rewriter, edge: Edge) -> bool:
    """Replace a branch by one of its edges."""
    rewriter.create(BR, *edge.values, successors=[edge.target])
    rewriter.erase(op)
    return True


@ASSERT.rewrite
def drop_true_assertion(op: Operation, rewriter: Rewriter) -> tuple[()] | None:
    return () if op.operands[0].constant is TRUE else None


def _can_merge(op: Operation) -> bool:
    target = op.successors[0]
    is_only_way = op.definition is BR and target is not op.block and _only_branch_to(target) is op
    return is_only_way and {*op.operands}.isdisjoint(target.arguments)


@BR.rewrite
def merge_with_successor(op: Operation, rewriter: Rewriter) -> bool | None:
    """A block that only this branch reaches joins this one. A chain merges from its top, so that ops move once."""
    if not _can_merge(op):
        return None
    chain = [op]
    while (earlier := _only_branch_to(chain[-1].block)) and earlier is not op and _can_merge(earlier):
        chain.append(earlier)
    for jump in filter(_can_merge, reversed(chain)):
        target, values = jump.successors[0], jump.operands
        with rewriter.at(jump.block):
            rewriter.erase(jump)
            rewriter.inline_block(target, values)
        rewriter.erase_block(target)
    return True


def _past_empty_blocks(edge: Edge) -> Edge:
    """Where `edge` leads once it has gone through any blocks that only branch on. A cycle is left alone."""
    current, seen = edge, set()
    while (jump := current.target.first) is not None and jump.definition is BR:
        block = current.target
        if block in seen:
            return edge
        if any(argument.uses.keys() - {jump} for argument in block.arguments):
            break
        seen.add(block)
        passed = dict(zip(block.arguments, current.values, strict=True))
        current = Edge(jump.successors[0], tuple([passed.get(value, value) for value in jump.operands]))  # type: ignore[call-overload]
    return current


@COND_BR.rewrite
def take_known_edge(op: Operation, rewriter: Rewriter) -> bool | None:
    """The condition is a constant, or the only way here has just tested it."""
    condition, earlier = op.operands[0], _only_branch_to(op.block)
    if (known := number(condition)) is not None:
        return _jump(op, rewriter, edges(op)[not known])
    if earlier and earlier is not op and earlier.definition is COND_BR and earlier.operands[0] is condition:
        return _jump(op, rewriter, edges(op)[earlier.successors[0] is not op.block])
    return None


@BR.rewrite
@COND_BR.rewrite
@SWITCH.rewrite
def skip_empty_blocks(op: Operation, rewriter: Rewriter) -> bool | None:
    old = edges(op)
    new = [_past_empty_blocks(edge) for edge in old]
    if new == old:
        return None
    rewriter.set_edges(op, new)
    return True


@COND_BR.rewrite
def join_equal_targets(op: Operation, rewriter: Rewriter) -> bool | None:
    """Two edges to one block become one, with a `select` where they pass different values."""
    if_true, if_false = edges(op)
    if if_true.target is not if_false.target or (if_true != if_false and len(if_true.target.uses) > 1):
        return None
    pairs = zip(if_true.values, if_false.values, strict=True)
    values = [a if a is b else rewriter.create(SELECT, op.operands[0], a, b).result for a, b in pairs]
    return _jump(op, rewriter, Edge(if_true.target, tuple(values)))


@COND_BR.rewrite
def propagate_condition(op: Operation, rewriter: Rewriter) -> bool | None:
    """In a block that only one of the edges reaches, the condition is a constant."""
    condition, changed = op.operands[0], None
    for target, truth in zip(op.successors, (TRUE, FALSE), strict=True):
        if target is not op.block and _only_branch_to(target) and len(condition.uses) > 1:
            users = [user for user in target if condition in user.operands]
            if users:
                changed = rewriter.replace_uses_in(users, condition, rewriter.constant(truth))
    return changed


def _keep_cases(op: Operation, rewriter: Rewriter, wanted: Callable[[int, Edge], bool]) -> bool | None:
    default, *cases = edges(op)
    kept = [case for case in zip(case_values(op), cases, strict=True) if wanted(*case)]
    if len(kept) == len(cases):
        return None
    rewriter.set_edges(op, [default, *[edge for _, edge in kept]])
    op.set_attr(CASE_VALUES, case_attribute(op.operands[0].type, [value for value, _ in kept]))
    return True


def _take_case(op: Operation, rewriter: Rewriter, value: int | None) -> bool:
    return _jump(op, rewriter, edges(op)[successor_for(op, value)])


@SWITCH.rewrite
def simplify_switch(op: Operation, rewriter: Rewriter) -> bool | None:
    """Take the one edge that is possible, or drop the cases that do as the default does."""
    known, values, default = number(op.operands[0]), case_values(op), edges(op)[0]
    if known is not None or not values:
        return _take_case(op, rewriter, known)
    return _keep_cases(op, rewriter, lambda _, edge: edge != default) if len({*values}) == len(values) else None


@SWITCH.rewrite
def follow_earlier_switch(op: Operation, rewriter: Rewriter) -> bool | None:
    """The only way here is a switch on the same value, which tells what that is or is not."""
    earlier = _only_branch_to(op.block)
    if (
        earlier is None
        or earlier is op
        or earlier.definition is not SWITCH
        or earlier.operands[0] is not op.operands[0]
    ):
        return None
    values = case_values(earlier)
    if position := earlier.successors.index(op.block):
        return _take_case(op, rewriter, values[position - 1])
    excluded = set(values)
    return _keep_cases(op, rewriter, lambda value, _: value not in excluded)
