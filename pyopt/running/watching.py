"""Looks at the values that a run computes, op by op."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from pyopt.analysis.captures import captured_by
from pyopt.ir.operations import Operation
from pyopt.ir.types import TensorType, plain_type
from pyopt.running.arrays import Array, compact, element_of, is_splat, unpacked, widened
from pyopt.running.comparing import first_false, spell_element
from pyopt.running.errors import Stop
from pyopt.running.interpreter import Machine
from pyopt.running.meanings import Elementwise, Updating
from pyopt.running.memrefs import MemRef, Reference
from pyopt.running.steps import Frame, Runner


def after_each(op: Operation, run: Runner, look: Callable[[Operation, Frame], None]) -> Runner:
    def watched(frame: Frame) -> None:
        run(frame)
        look(op, frame)

    return watched


def is_elementary(op: Operation) -> bool:
    """Whether it works on single elements for an op around it, as in the region of a reduction or a sort."""
    if any(getattr(type_, "shape", ()) != () for type_ in map(plain_type, op.result_types)):
        return False
    return any(map(_goes_over_elements, op.ancestors()))


def _goes_over_elements(op: Operation) -> bool:
    if op.definition.is_function or getattr(op.definition.meaning, "is_loop", False):
        return False
    takes_elements = any(block.arguments for region in op.regions for block in region.blocks[:1])
    return takes_elements and any(isinstance(plain_type(type_), TensorType) for type_ in op.operand_types)


# The first NaN


class NanMade(Stop):
    lead = "makes a NaN"


def stop_at_nan(machine: Machine, arguments: Sequence[Any]) -> None:
    """Have the run of a function with these arguments end at the first op that makes a NaN."""
    if math.isnan(machine.choices.real):  # One in memory that nothing wrote would hide that op.
        machine.choices = machine.choices._replace(real=float(machine.choices.integer))
    machine.watchers.append(partial(_stopping_at_nan, has_clean_arguments=not _has_nan(tuple(arguments))))


def _stopping_at_nan(op: Operation, run: Runner, *, has_clean_arguments: bool) -> Runner:
    """An op makes a NaN if a result has one that no operand accounts for."""
    if not (op.operands or op.regions) or isinstance(op.definition.meaning, Updating):
        return run
    if op.results:
        return after_each(op, run, partial(_check_results, has_clean_arguments=has_clean_arguments))
    return partial(_run_on_buffers, op, run) if op.regions else run


def _floats(value: Any) -> Iterator[Array]:
    if type(value) is tuple:
        for member in value:
            yield from _floats(member)
    elif type(value) is MemRef and not value.allocation.is_freed:
        yield from _floats(value.array)
    elif isinstance(value, np.ndarray | np.generic):
        array = unpacked(np.asarray(value))
        if widened(compact(array)).dtype.kind in "fc":
            yield array


def _nans(array: Array) -> Array:
    return np.asarray(np.isnan(widened(compact(array))))


def _has_nan(value: Any) -> bool:
    return any(_nans(array).any() for array in _floats(value))


def _check_results(op: Operation, frame: Frame, *, has_clean_arguments: bool) -> None:
    computed = tuple([frame[result] for result in op.results if type(frame[result]) is not MemRef])
    if not (results := [array for array in _floats(computed) if _nans(array).any()]):
        return
    taken = tuple([frame[value] for value in (*op.operands, *captured_by(op.regions)) if value in frame])
    if any(isinstance(value, Reference) and type(value) is not MemRef for value in taken):
        return  # It reads memory, and the op that wrote there has been seen.
    if not isinstance(op.definition.meaning, Elementwise):
        if not _has_nan(taken):
            raise NanMade(_place(results[0], _nans(results[0])))
        return
    result, operands = results[0], list(_floats(taken))
    fresh = np.broadcast_to(_nans(result), result.shape)
    for operand in operands:
        # A splat of NaN stands ready for a select, as JAX writes it. What picks from it makes the NaN.
        if not (has_clean_arguments and is_splat(operand) and not is_splat(result)):
            fresh = fresh & ~_nans(operand)
    if (index := first_false(~fresh)) is not None:
        raise NanMade(_place(result, fresh) + _sources(operands, result.shape, index))


def _run_on_buffers(op: Operation, run: Runner, frame: Frame) -> None:
    buffers = tuple([frame[operand] for operand in op.operands if type(frame[operand]) is MemRef])
    is_clean = bool(buffers) and not _has_nan(tuple([frame[operand] for operand in op.operands]))
    run(frame)
    for array in _floats(buffers) if is_clean else ():
        if (nans := _nans(array)).any():
            raise NanMade(_place(array, nans))


def _place(array: Array, nans: Array) -> str:
    nans = np.broadcast_to(nans, array.shape)
    index, count = first_false(~nans), int(nans.sum())
    return f" in element {list(index)}{f' and {count - 1} more' * (count > 1)}" if index else ""


def _sources(operands: Sequence[Array], shape: tuple[int, ...], index: tuple[int, ...]) -> str:
    numbers = [spell_element(np.broadcast_to(array, shape), index, element_of(array.dtype)) for array in operands]
    return f", from {' and '.join(numbers)}" if numbers else ""
