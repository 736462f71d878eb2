"""How the operands and bodies of `linalg.map`, `reduce`, `transpose` and `broadcast` must fit together."""

from __future__ import annotations

from collections.abc import Iterable

from pyopt.definitions.properties import DYNAMIC
from pyopt.dialects.linalg.common import scalar_of, shape_of
from pyopt.dialects.shared.sizes import is_permutation
from pyopt.ir.operations import Operation
from pyopt.ir.types import Shape


def _listed(sizes: Iterable[int | None]) -> str:
    return ", ".join([str(DYNAMIC if size is None else size) for size in sizes])


def _shapes(op: Operation) -> list[Shape]:
    return [shape_of(value.type) for value in op.operands]


def check_map(op: Operation) -> None:
    *inputs, output = _shapes(op)
    for shape in inputs:
        if shape != output:
            raise op.error(f"expected shape of input ({_listed(shape)}) to match shape of output ({_listed(output)})")


def check_mapper(op: Operation) -> None:
    if not op.regions[0].blocks:
        return
    arguments, inputs = op.body.arguments, op.operands[:-1]
    if len(arguments) - len(inputs) not in (0, 1):
        raise op.error(
            f"expects number of operands to match the arity of mapper, but got: {len(op.operands)} and {len(arguments)}"
        )
    for value, argument in zip(inputs, arguments, strict=False):
        if scalar_of(value.type) is not argument.type:
            raise op.error(
                f"expected element type of input '{scalar_of(value.type)}' to match bbArg type '{argument.type}'"
            )


def check_reduce(op: Operation) -> None:
    shapes, count, reduced = _shapes(op), len(op.operands) // 2, op["dimensions"]
    if not count:
        raise op.error("expects at least one input")
    for noun, group in (("input", shapes[:count]), ("output", shapes[count:])):
        for index, shape in enumerate(group):
            if shape != group[0]:
                raise op.error(
                    f"expects all {noun}s to have the same shapes. Shape at {noun}-index {index} is not equal to "
                    f"the shape at {noun}-index 0."
                )
    source, output = shapes[0], shapes[-1]
    if not all(0 <= dimension < len(source) for dimension in reduced):
        raise op.error(f"dimensions for reduction should be in the range [0, {len(source) - 1}].")
    kept = tuple([size for dimension, size in enumerate(source) if dimension not in reduced])
    if len(kept) != len(output):
        raise op.error(f"number of dimensions after reduction {len(kept)} doesn't match the init rank {len(output)}")
    if kept != output:
        raise op.error(
            f"init dimensions [{_listed(output)}] doesn't match input dimensions after reduction [{_listed(kept)}]"
        )


def check_combiner(op: Operation) -> None:
    if not op.regions[0].blocks:
        return
    if len(op.body.arguments) != len(op.operands):
        raise op.error("mismatching number of operands and block arguments")
    for value, argument in zip(op.operands, op.body.arguments, strict=True):
        if scalar_of(value.type) is not argument.type:
            raise op.error(
                f"{'input' if 2 * argument.index < len(op.operands) else 'output'} element type "
                f"'{scalar_of(value.type)}' does not match corresponding block argument type '{argument.type}'"
            )


def check_transpose(op: Operation) -> None:
    (source, output), permutation = _shapes(op), op["permutation"]
    if not is_permutation(permutation):
        raise op.error("permutation is not valid")
    if len(source) != len(output):
        raise op.error(f"input rank {len(source)} does not match init rank {len(output)}")
    if len(permutation) != len(source):
        raise op.error(f"size of permutation {len(permutation)} does not match the argument rank {len(source)}")
    for index, dimension in enumerate(permutation):
        if output[index] != source[dimension]:
            raise op.error(
                f"dim(result, {index}) = {_listed([output[index]])} doesn't match "
                f"dim(input, permutation[{index}]) = {_listed([source[dimension]])}"
            )


def check_broadcast(op: Operation) -> None:
    (source, output), added = _shapes(op), op["dimensions"]
    if len(source) + len(added) != len(output):
        raise op.error(
            f"input rank plus added dimensions does not match init rank. input rank: {len(source)}, "
            f"dimensions size: {len(added)}, init rank: {len(output)}"
        )
    for index, dimension in enumerate(added):
        if not 0 <= dimension < len(output):
            raise op.error(
                f"dimension {index} is out of range. expected range: [0, {len(output) - 1}], got: {dimension}"
            )
    if len(set(added)) < len(added):
        raise op.error("dimensions must not repeat")
    for index, dimension in enumerate([d for d in range(len(output)) if d not in added]):
        if source[index] != output[dimension]:
            raise op.error(
                f"input dim {index} should match init dim {dimension}. input: {_listed([source[index]])}, "
                f"init: {_listed([output[dimension]])}"
            )
