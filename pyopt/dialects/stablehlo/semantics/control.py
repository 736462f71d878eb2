"""Branches, loops, tuples, tokens and calls."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any

from pyopt.definitions.ops import OpDef
from pyopt.definitions.registry import lookup
from pyopt.dialects import stablehlo as hlo
from pyopt.dialects.check.semantics import expect_close, expect_equal, expect_near
from pyopt.dialects.stablehlo.semantics.layout import listed
from pyopt.dialects.stablehlo.semantics.numerics import random_bits
from pyopt.dialects.stablehlo.semantics.reductions import reduce_window
from pyopt.dialects.stablehlo.semantics.sorting import top_k
from pyopt.ir.attributes import StringAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import TensorType
from pyopt.running.arrays import Array
from pyopt.running.errors import Failed, Unsupported
from pyopt.running.interpreter import Body, Machine
from pyopt.running.meanings import Elementwise
from pyopt.running.state import call, current, resolve
from pyopt.running.values import TOKEN

hlo.IF.evaluate(lambda pred, true_branch, false_branch: true_branch() if pred else false_branch())
hlo.CASE.evaluate(lambda index, branches: branches[int(index) if 0 <= index < len(branches) else -1]())
hlo.TUPLE.evaluate(lambda *operands: operands)
hlo.GET_TUPLE_ELEMENT.evaluate(lambda operand, index: [operand[index]])
hlo.CREATE_TOKEN.evaluate(lambda: TOKEN)
hlo.AFTER_ALL.evaluate(lambda: TOKEN)
hlo.COMPOSITE.evaluate(lambda *operands, decomposition, op: call(resolve(op, decomposition), operands))


@hlo.WHILE.evaluate
def while_(*operands: Any, cond: Body, body: Body) -> list[Any]:
    values = list(operands)
    while cond(*values)[0]:
        values = body(*values)
    return values


@hlo.OPTIMIZATION_BARRIER.evaluate
def optimization_barrier(*operands: Any) -> list[Any]:
    current().forbid_folding("it is a barrier")
    return list(operands)


def _refuse(definitions: Sequence[OpDef], reason: str) -> None:
    def refuse() -> None:
        raise Unsupported(reason)

    for definition in definitions:
        definition.evaluate(refuse)


_refuse([hlo.INFEED, hlo.OUTFEED, hlo.SEND, hlo.RECV], "pyopt has no queues or channels")
_refuse([hlo.UNIFORM_QUANTIZE, hlo.UNIFORM_DEQUANTIZE], "pyopt does not compute with quantized types")
_COLLECTIVES = [hlo.ALL_GATHER, hlo.ALL_REDUCE, hlo.ALL_TO_ALL, hlo.REDUCE_SCATTER, hlo.CROSS_REPLICA_SUM]
_COLLECTIVES += [
    hlo.COLLECTIVE_BROADCAST,
    hlo.COLLECTIVE_PERMUTE,
    hlo.COLLECTIVE_REDUCE,
    hlo.ASYNC_START,
    hlo.ASYNC_DONE,
]
_refuse([*_COLLECTIVES, hlo.REPLICA_ID, hlo.PARTITION_ID], "pyopt runs no program for several devices")

# Custom calls


def _assert_shape(op: Operation, holds: Array, *sizes: Array) -> None:
    if not holds:
        message, spelled = op.attr("error_message"), {f"{{{n}}}": str(size) for n, size in enumerate(sizes)}
        text = message.value if isinstance(message, StringAttr) else "a shape is not as assumed"
        raise Failed(re.sub(r"\{\d+\}", lambda field: spelled.get(field[0], field[0]), text))


def _is_equal(op: Operation, actual: Array, expected: Array) -> list[bool]:
    expect_near(actual, expected, op, 1e-4)
    return [True] * len(op.results)


def _dynamic_reduce_window(op: Operation, *operands: Array) -> Any:
    *arrays, sizes, strides, spread, reach, padding = operands
    machine, count = current(), len(arrays) // 2
    assert isinstance(machine, Machine)
    body = machine.body_of(resolve(op, op["called_computations"][0]))
    window = listed(sizes), listed(strides), listed(spread), listed(reach), padding.tolist()
    return reduce_window(arrays[:count], arrays[count:], *window, body)


def _dynamic_random_bits(op: Operation, state: Array, shape: Array) -> Any:
    output: Any = op.results[1].type
    return random_bits(
        state, getattr(op.attr("rng_algorithm"), "value", ""), TensorType(tuple(listed(shape)), output.element)
    )


def _top_k(op: Operation, operand: Array, k: Array | None = None) -> Any:
    stated: Any = op.results[0].type
    return top_k(operand, stated.shape[-1] if k is None else int(k))


def _same(op: Operation, *operands: Any) -> list[Any]:
    return list(operands)


_TARGETS: dict[str, Callable[..., Any]] = {
    "check.eq": _is_equal,
    "check.expect_eq": lambda op, actual, expected: expect_equal(actual, expected, op),
    "check.expect_almost_eq": lambda op, actual, expected: expect_near(actual, expected, op, 1e-3),
    "check.expect_close": lambda op, actual, expected: expect_close(actual, expected, op, 3, 0),
    "shape_assertion": _assert_shape,
    "stablehlo.dynamic_reduce_window": _dynamic_reduce_window,
    "stablehlo.dynamic_rng_bit_generator": _dynamic_random_bits,
    "stablehlo.dynamic_top_k": _top_k,
    "stablehlo.shape_refinement_operand_wrapper": lambda op, operand, shape: [operand],
    "mhlo.topk": _top_k,
    "Sharding": _same,
    "LayoutConstraint": _same,
    "annotate_device_placement": _same,
}


@hlo.CUSTOM_CALL.evaluate
def custom_call(*operands: Any, call_target_name: str, op: Operation) -> Any:
    """A portable artifact holds an op such as `chlo.erf` as a call of `mhlo.erf`."""
    current().forbid_folding("what a custom call does is up to the compiler")
    if call_target_name in _TARGETS:
        return _TARGETS[call_target_name](op, *operands)
    prefix, _, name = call_target_name.partition(".")
    meaning = lookup(f"chlo.{name}").meaning if prefix == "mhlo" else None
    if not isinstance(meaning, Elementwise):
        raise Unsupported(f"pyopt does not know what @{call_target_name} computes")
    return meaning.on_arrays(op)(*operands)
