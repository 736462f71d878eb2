"""Prepares a block for running: a step for each op, and after it the values that are no longer needed."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from operator import itemgetter
from typing import Any, NamedTuple

from pyopt.definitions.binding import BrokenRule
from pyopt.definitions.interfaces import CallLike
from pyopt.ir.attributes import FloatAttr, IntegerAttr
from pyopt.ir.blocks import Block
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.signatures import quick_key
from pyopt.ir.types import ShapedType, TensorType, TupleType, VectorType, plain_type
from pyopt.ir.values import Value
from pyopt.running.errors import LimitReached, Stop, Undefined, Unsupported
from pyopt.running.meanings import Function, Updating
from pyopt.running.ownership import Handovers, Indices, keeps_no_tensor
from pyopt.running.state import current, reserve
from pyopt.running.values import ELEMENTS_PER_STEP, holder

Frame = dict[Value, Any]
Runner = Callable[[Frame], None]
Watcher = Callable[[Operation, Runner], Runner]
"""Gets an op with what runs it, and gives what to run in its place."""
BLOCK_STEPS, TENSOR_OP_STEPS = 3, 20
_SEVERAL = (list, tuple)
_ARRAYS = (TensorType, VectorType)
_PLAIN_CONSTANTS = (DenseElementsAttr, IntegerAttr, FloatAttr)

FAULTS = (
    Stop,
    BrokenRule,
    ArithmeticError,
    AttributeError,
    LookupError,
    MemoryError,
    RecursionError,
    TypeError,
    ValueError,
)
"""What an `evaluate` raises itself, or NumPy does when operands do not fit each other."""


def as_stop(fault: BaseException) -> Stop:
    if isinstance(fault, Stop):
        return fault
    if isinstance(fault, ValueError) and "read-only" in str(fault):
        return Undefined("it writes to a constant buffer")
    if isinstance(fault, MemoryError | RecursionError):
        return LimitReached(f"needs more {'memory' if isinstance(fault, MemoryError) else 'stack'} than there is")
    return Undefined(str(fault)) if isinstance(fault, BrokenRule) else Unsupported(f"{type(fault).__name__}: {fault}")


class Step(NamedTuple):
    op: Operation
    run: Runner
    dead: Sequence[Value]


class Outline(NamedTuple):
    """What holds of a block in any run."""

    steps: list[Step]
    """One that each run must prepare for itself is `unprepared`."""
    cost: int
    handovers: Handovers
    given: Sequence[Value]
    """What the block hands on."""
    terminator: Operation | None


Outlines = dict[tuple[Block, Indices], Outline]
"""By the block and its owned arguments. They serve the runs of one program, under one limit on elements."""


def unprepared(frame: Frame) -> None:
    raise NotImplementedError


def serves_any_run(op: Operation) -> bool:
    """Whether what runs `op` holds nothing of the run that prepared it: no state, and no made-up weights."""
    if op.carried is not None or not op.definition.is_bundled:
        return False
    if (meaning := op.definition.meaning) is not None:
        return not getattr(meaning, "is_staged", False)
    return op.definition.is_constant and isinstance(op.results[0].constant, _PLAIN_CONSTANTS)


def grouped_alike(ops: Sequence[Operation], handovers: Handovers) -> Iterable[list[Operation]]:
    """Those of one group compute the same function, as the ops of a model's layers do."""
    groups: dict[object, list[Operation]] = {}
    for op in ops:
        is_plain = op.definition.is_pure and not (op.regions or op in handovers.given or op.definition.seen_operands)
        is_distinct = len(set(op.operands)) == len(op.operands)  # A meaning may find an operand's place by its value.
        groups.setdefault(quick_key(op) if is_plain and is_distinct else op, []).append(op)
    return groups.values()


def as_results(op: Operation, outcome: Any) -> Sequence[Any]:
    """What an `evaluate` returned, with one item for each result."""
    count = len(op.results)
    is_one_tuple = count == 1 and isinstance(op.results[0].type.stands_for(), TupleType)
    if type(outcome) is list or (isinstance(outcome, tuple) and not is_one_tuple):
        if len(outcome) != count:
            raise Unsupported(f"it gave {len(outcome)} values for {count} results")
        return outcome
    return as_results(op, [outcome]) if count else ()


def check_sizes(op: Operation) -> None:
    for result in op.results:
        type_ = plain_type(result.type)
        count = type_.element_count if isinstance(type_, _ARRAYS) else None
        if count is not None and not 0 < count <= current().limits.elements:
            reserve([size or 0 for size in getattr(type_, "shape", ())])


def fetcher(values: Sequence[Value]) -> Callable[[Frame], list[Any]]:
    if len(values) > 1:
        several = itemgetter(*values)
        return lambda frame: [*several(frame)]
    only = values[0] if values else None
    return (lambda frame: []) if only is None else lambda frame: [frame[only]]


def _plain_runner(compute: Function, operands: Sequence[Value], result: Value) -> Runner:
    """Most ops have few operands, and are quicker without a list of them."""
    if not operands:
        return partial(_run_constant, compute, result)
    fetch, first, last = fetcher(operands), operands[0], operands[-1]

    def run_unary(frame: Frame) -> None:
        frame[result] = compute(frame[first])

    def run_binary(frame: Frame) -> None:
        frame[result] = compute(frame[first], frame[last])

    def run_any(frame: Frame) -> None:
        frame[result] = compute(*fetch(frame))

    return (run_unary, run_binary, run_any)[min(len(operands), 3) - 1]


def _run_constant(compute: Function, result: Value, frame: Frame) -> None:
    frame[result] = compute()


def runner(op: Operation, compute: Function, *, in_lanes: bool, gives_values: bool) -> Runner:
    """What takes the operands of `op` from a frame, and puts its results there."""
    operands, results = op.operands, op.results
    if gives_values and len(results) == 1:
        return _plain_runner(compute, operands, results[0])
    if len(results) == 1:
        return partial(_run_for_one, op, compute, operands, results[0], holder(results[0].type, in_lanes))
    fetch, holders = fetcher(operands), [holder(result.type, in_lanes) for result in results]
    if not results:
        return lambda frame: compute(*fetch(frame))

    def run(frame: Frame) -> None:
        for result, hold, value in zip(results, holders, as_results(op, compute(*fetch(frame))), strict=True):
            frame[result] = hold(value)

    return run


def _run_for_one(
    op: Operation, compute: Function, operands: Sequence[Value], result: Value, hold: Function, frame: Frame
) -> None:
    """No closure, whose cells would be most of what a long block of tensor ops takes to prepare."""
    if len(operands) == 2:
        outcome = compute(frame[operands[0]], frame[operands[1]])
    else:
        outcome = compute(frame[operands[0]]) if len(operands) == 1 else compute(*map(frame.__getitem__, operands))
    frame[result] = hold(as_results(op, outcome)[0] if isinstance(outcome, _SEVERAL) else outcome)


def cost(op: Operation, given: Collection[int] = ()) -> int:
    """The steps that `op` takes by itself, as far as its types tell. It may write into the operands `given`."""
    meaning, types = op.definition.meaning if op.carried is None else None, op.operand_types + op.result_types
    if not any(isinstance(type_.stands_for(), _ARRAYS) for type_ in types):
        return 1
    if isinstance(meaning, Updating) and (place := meaning.place(op)) in given:
        types = op.operand_types[:place] + op.operand_types[place + 1 :]
    elif getattr(meaning, "makes_views", False) or keeps_no_tensor(op):
        types = (*op.result_types, *[type_ for type_ in op.operand_types if isinstance(type_, VectorType)])
    elif CallLike.of(op) or getattr(meaning, "is_loop", False):
        types = ()
    sizes = [t.element_count or 0 for t in map(plain_type, types) if isinstance(t, _ARRAYS)]
    return TENSOR_OP_STEPS + max(sizes, default=0) // ELEMENTS_PER_STEP


def last_uses(block: Block, ops: Sequence[Operation], kept: Collection[Value]) -> dict[Operation, list[Value]]:
    """For each of `ops`, the tensors and buffers of `block` that nothing needs after it."""
    places = {op: place for place, op in enumerate(ops)}
    dead: dict[Operation, list[Value]] = {}
    for value in (*block.arguments, *[result for op in ops for result in op.results]):
        if not isinstance(value.type.stands_for(), ShapedType | TupleType) or value in kept:
            continue
        users = [_ancestor_in(block, user) for user in value.uses] or [value.defining_op]
        if all(user in places for user in users):
            dead.setdefault(ops[max([places[user] for user in users if user])], []).append(value)
    return dead


def _ancestor_in(block: Block, op: Operation | None) -> Operation | None:
    while op is not None and op.block is not block:
        op = op.parent_op
    return op
