"""What holds of every structured op, given its loop nest: its rules, its effects, and the shared parts of its text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import inf
from typing import TYPE_CHECKING, Any

from pyopt.definitions.constraints import ANY_SHAPED, ANY_TYPES, RANKED_TENSOR, Variadic
from pyopt.definitions.effects import Effect, reads, writes
from pyopt.definitions.interfaces import DestinationStyle
from pyopt.definitions.ops import OpDef
from pyopt.definitions.parts import SEGMENT_SIZES
from pyopt.definitions.properties import array_values
from pyopt.dialects.linalg.common import (
    YIELD,
    LoopNest,
    Structured,
    count_inputs,
    is_on_tensors,
    nest_of,
    scalar_of,
    shape_of,
)
from pyopt.dialects.linalg.dialect import linalg
from pyopt.ir.affine import AffineExpr, AffineMapAttr, Dim, Interval, bounds_of, evaluate
from pyopt.ir.diagnostics import Malformed
from pyopt.ir.operations import Operation
from pyopt.ir.traits import Trait
from pyopt.ir.types import MemRefType, Shape, ShapedType, TensorType, Type
from pyopt.ir.values import Value
from pyopt.syntax.op_templates import Slot

if TYPE_CHECKING:
    from pyopt.syntax.printer.op_printer import Printer

Operands = tuple[list[Slot], list[Type]]
"""What `ins(...)` or `outs(...)` holds."""

SEGMENTED: dict[str, Any] = {
    "operands": {"inputs": ANY_TYPES, "outputs": Variadic(ANY_SHAPED)},
    "results": {"result_tensors": Variadic(RANKED_TENSOR)},
    "regions": ["region"],
}


def count_outputs(op: Operation) -> int:
    """For an op with the `SEGMENTED` parts."""
    return array_values(op.properties[SEGMENT_SIZES])[1]


def define_structured(mnemonic: str, summary: str, role: Structured, *own_checks: Any, **facts: Any) -> OpDef:
    """`own_checks` see the op's signature before anything asks for its nest."""
    definition = linalg.define(
        mnemonic,
        summary,
        traits=Trait.RECURSIVE_EFFECTS | Trait.SINGLE_BLOCK | (Trait.SEALED if role.implied_body else Trait.NONE),
        interfaces=[role, DestinationStyle(list(facts["operands"])[-1])],
        **facts,
    )
    definition.signature_checks += (check_destinations, *own_checks, _check_nest)
    definition.verify_outline(_check_body)
    definition.compute_effects(_effects)
    definition.speculatable_if(_stays_in_bounds)
    return definition


# Rules


def check_destinations(op: Operation) -> None:
    """There is a result for each tensor among the inits, of its type."""
    style = DestinationStyle.of(op)
    assert style is not None
    inits = style.inits(op)
    first = len(op.operands) - len(inits)
    for index, init in enumerate(inits, first):
        if not isinstance(init.type, TensorType | MemRefType):
            raise op.error(f"expected that operand #{index} is a tensor or a memref")
    tensors = [(index, init.type) for index, init in enumerate(inits, first) if isinstance(init.type, TensorType)]
    if len(tensors) != len(op.results):
        raise op.error(
            f"expected the number of tensor results ({len(op.results)}) to be equal to the number of "
            f"output tensors ({len(tensors)})"
        )
    for (index, type_), result in zip(tensors, op.results, strict=True):
        if type_ is not result.type:
            raise op.error(
                f"expected type of operand #{index} ('{type_}') to match type of corresponding result ('{result.type}')"
            )


def _check_nest(op: Operation) -> None:
    types, nest = op.operand_types, nest_of(op)
    if types and sum([any(isinstance(t, kind) for t in types) for kind in (TensorType, MemRefType)]) != 1:
        raise op.error("expected to have pure tensor or buffer semantics")
    if len(nest.maps) != len(types):
        raise op.error(
            f"expected the number of indexing_map ({len(nest.maps)}) to be equal to the number of "
            f"input/output operands ({len(types)})"
        )
    for index, (map_, type_) in enumerate(zip(nest.maps, types, strict=True)):
        if isinstance(type_, ShapedType) and type_.shape is None:
            raise op.error(f"expected operand #{index} to have a rank, but got '{type_}'")
        if map_.symbols:
            raise op.error(f"unexpected symbols in indexing_map #{index}")
        if map_.dims != len(nest.iterators):
            raise op.error(
                f"expected indexing_map #{index} to have {len(nest.iterators)} dim(s) to match the number of loops"
            )
        if (rank := len(shape_of(type_))) != len(map_.results):
            raise op.error(
                f"expected operand rank ({rank}) to match the result rank of "
                f"indexing_map #{index} ({len(map_.results)})"
            )
    if not all(nest.bounds()):
        joined = AffineMapAttr(len(nest.iterators), 0, tuple([expr for map_ in nest.maps for expr in map_.results]))
        raise op.error(f"invalid indexing maps are non-invertible: ({joined.formula})")
    _check_sizes(op, nest, [*map(shape_of, types)])


def _check_sizes(op: Operation, nest: LoopNest, shapes: list[Shape]) -> None:
    """Where the loops' sizes are static, the first and the last iteration must be inside each operand."""
    sizes = [shapes[operand][dimension] for (operand, dimension), *_ in nest.bounds()]
    if None in sizes:
        return
    corners = [0] * len(sizes), [(size or 0) - 1 for size in sizes]
    for index, (map_, shape) in enumerate(zip(nest.maps, shapes, strict=True)):
        for dimension, (expr, size) in enumerate(zip(map_.results, shape, strict=True)):
            first, last = (evaluate(expr, corner) for corner in corners)
            if not size or first is None or last is None:
                continue
            if min(first, last) < 0:
                raise op.error(f"unexpected result less than 0 at expression #{dimension} in {map_.formula}")
            needed = max(first, last) + 1
            if needed > size or (needed != size and isinstance(expr, Dim)):
                raise op.error(
                    f"inferred input/output operand #{index} has shape's dimension #{dimension} to be "
                    f"{'' if isinstance(expr, Dim) else 'greater than or equal to '}{needed}, but found {size}"
                )


def _check_body(op: Operation) -> None:
    if not op.regions[0].blocks:
        raise op.error("expects to have 1 region with 1 block")
    block = op.body
    last, scalars = block.terminator, [scalar_of(value.type) for value in op.operands]
    if last.definition is not YIELD:
        raise op.error(f"expects regions to end with '{YIELD.name}', found '{last.name}'")
    wanted = scalars[count_inputs(op) :]
    if [value.type for value in last.operands] != wanted:
        _refuse_yield(last, wanted)
    stated = [argument.type for argument in block.arguments]
    # LLVM 21 gives the body of `linalg.map` no argument for the output.
    if stated == scalars or (op.name == "linalg.map" and stated == scalars[:-1]):
        return
    if len(stated) != len(scalars):
        raise op.error(
            "expected as many non-induction variable region arguments as the number of input/output operands"
        )
    index = next(index for index, type_ in enumerate(stated) if type_ is not scalars[index])
    raise op.error(
        f"expected type of bb argument #{index} ('{stated[index]}') to match element or self type of the "
        f"corresponding operand ('{scalars[index]}')"
    )


def _refuse_yield(op: Operation, wanted: list[Type]) -> None:
    if len(op.operands) != len(wanted):
        raise op.error(
            f"expected number of yield values ({len(op.operands)}) to match the number of inits / outs operands "
            f"of the enclosing LinalgOp ({len(wanted)})"
        )
    index, found = next((i, type_) for i, type_ in enumerate(op.operand_types) if type_ is not wanted[i])
    raise op.error(
        f"type of yield operand {index + 1} ('{found}') doesn't match the element type of the enclosing "
        f"linalg.generic op ('{wanted[index]}')"
    )


# Effects


def _effects(op: Operation) -> Iterator[Effect]:
    if is_on_tensors(op):
        return
    inputs = count_inputs(op)
    for value, argument in zip(op.operands, op.body.arguments, strict=False):
        if argument.uses and isinstance(value.type, MemRefType):
            yield reads(value)
    yield from map(writes, op.operands[inputs:])


def sizes_agree(op: Operation) -> bool:
    """Whether all the dimensions that one loop runs over are sure to have the same size."""
    shapes = [shape_of(value.type) for value in op.operands]
    for places in nest_of(op).bounds():
        sizes = {(op.operands[i], d) if shapes[i][d] is None else shapes[i][d] for i, d in places}
        if len(sizes) > 1:
            return False
    return True


def _stays_in_bounds(op: Operation) -> bool:
    """Operands whose sizes do not fit together are undefined, and a loop that never runs may be what guards that."""
    if not is_on_tensors(op) or not sizes_agree(op):
        return False
    nest, shapes = nest_of(op), [shape_of(value.type) for value in op.operands]
    counters: dict[AffineExpr, Interval] = {
        Dim(loop): (0, inf if size is None else size - 1) for loop, size in enumerate(nest.sizes(shapes))
    }
    for map_, shape in zip(nest.maps, shapes, strict=True):
        for expr, size in zip(map_.results, shape, strict=True):
            low, high = bounds_of(expr, counters)
            if not isinstance(expr, Dim) and (size is None or low < 0 or high >= size):
                return False
    return True


# Text


def join_operands(*groups: Operands | None) -> Operands:
    slots: list[Slot] = []
    types: list[Type] = []
    for values, stated in filter(None, groups):
        if len(values) != len(stated):
            raise Malformed(
                f"number of operands and types do not match: got {len(values)} operands and {len(stated)} types"
            )
        slots += values
        types += stated
    return slots, types


def group_size(group: Operands | None) -> int:
    return len(group[0]) if group else 0


def spell_operands(op: Operation, p: Printer) -> str:
    """` ins(...) outs(...)`."""
    operands, inputs = op.operands, count_inputs(op)
    return _spell_group("ins", operands[:inputs], p) + _spell_group("outs", operands[inputs:], p)


def _spell_group(word: str, values: Sequence[Value], p: Printer) -> str:
    if len(values) == 1:
        return f" {word}({p.value(values[0])} : {p.spell(values[0].type)})"
    types = ", ".join([p.spell(value.type) for value in values])
    return f" {word}({p.values(values)} : {types})" if values else ""
