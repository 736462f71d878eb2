"""The ops that multiply vectors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pyopt.definitions.binding import require
from pyopt.definitions.constraints import ANY_FLOAT, ANY_TYPE, SameType, Variadic
from pyopt.definitions.enums import Enum
from pyopt.definitions.properties import AFFINE_MAP, I32_ATTR, array_of
from pyopt.definitions.storage import Storage
from pyopt.dialects.arith.kinds import OPTIONAL_FASTMATH
from pyopt.dialects.shared.sizes import loops_of
from pyopt.dialects.vector.dialect import vector
from pyopt.dialects.vector.kinds import (
    KIND,
    VECTOR_WITH_AXES,
    Axis,
    axes_of,
    can_combine,
    require_same_element,
    shape_of,
    vector_of,
    vectors,
)
from pyopt.dialects.vector.masks import Maskable
from pyopt.dialects.vector.shapes import ONE_AXIS
from pyopt.ir.affine import AffineMapAttr
from pyopt.ir.attributes import ArrayAttr, Attribute, DictionaryAttr, StringAttr
from pyopt.ir.diagnostics import Malformed, Unfit
from pyopt.ir.operations import Operation
from pyopt.ir.traits import Trait
from pyopt.ir.types import IntegerType, Type, VectorType, element_type
from pyopt.syntax.op_templates import OpTemplate, Slot

if TYPE_CHECKING:
    from pyopt.syntax.printer.op_printer import Printer

_FLOATS = SameType(vectors(ANY_FLOAT), "failed to verify that all of {lhs, rhs, acc, result} have same type")
FMA = vector.define(
    "fma",
    "`lhs * rhs + acc`, rounded once.",
    operands={"lhs": _FLOATS, "rhs": _FLOATS, "acc": _FLOATS},
    results={"result": _FLOATS},
    traits=Trait.PURE,
    syntax="$lhs `,` $rhs `,` $acc attr-dict `:` type($lhs)",
)

MATRIX_MULTIPLY = vector.define(
    "matrix_multiply",
    "The product of two matrices that are flattened column by column. Only in LLVM 21.",
    operands={"lhs": ONE_AXIS, "rhs": ONE_AXIS},
    properties=dict.fromkeys(("lhs_rows", "lhs_columns", "rhs_columns"), I32_ATTR),
    results={"result": ONE_AXIS},
    traits=Trait.PURE,
    syntax="$lhs `,` $rhs attr-dict `:` functional-type(operands, results)",
)
OUTERPRODUCT = vector.define(
    "outerproduct",
    "Multiplies each element of `lhs` by each of `rhs`, or by a scalar, and combines `acc` with that.",
    operands={"lhs": VECTOR_WITH_AXES, "rhs": ANY_TYPE, "acc": Variadic(VECTOR_WITH_AXES, optional=True)},
    properties={"kind": KIND.defaulting("add")},
    results={"result": VECTOR_WITH_AXES},
    traits=Trait.PURE,
    interfaces=[Maskable(lambda op: axes_of(op.result.type))],
)


@MATRIX_MULTIPLY.constrain
@OUTERPRODUCT.constrain
def check_elements(lhs: Type, rhs: Type, result: Type) -> None:
    require_same_element(lhs, result, "lhs operand and result")
    require_same_element(rhs, result, "rhs operand and result")


def _outer_type(lhs: Type, rhs: Type) -> VectorType:
    return vector_of([*axes_of(lhs)[:1], *axes_of(rhs)[:1]], element_type(lhs))


@OUTERPRODUCT.constrain
def check_outer(lhs: VectorType, rhs: Type, acc: Type | None, kind: str, result: VectorType) -> None:
    require(len(axes_of(lhs)) == 1, "expected 1-d vector for operand #1")
    require(rhs is result.element or len(axes_of(rhs)) == 1, "expected 1-d vector for operand #2")
    wanted, found = shape_of(_outer_type(lhs, rhs)), shape_of(result)
    require(len(found) == len(wanted), f"expected {len(wanted)}-d vector result")
    for place, (size, other) in enumerate(zip(wanted, found, strict=True), 1):
        require(size == other, f"expected #{place} operand dim to match result dim #{place}")
    require(
        _outer_type(lhs, rhs).scalable != (0,) or len(found) == 1,
        "expected either both or only #2 operand dim to be scalable",
    )
    require(acc in (None, result), "expected operand #3 of same type as result type")
    require(can_combine(kind, result.element), "unsupported outerproduct type")


@OUTERPRODUCT.parser("outerproduct")
def parse_outer(operands: list[Slot], attributes: DictionaryAttr | None, lhs: Type, rhs: Type) -> OpTemplate:
    if len(operands) < 2:
        raise Malformed("expected at least 2 operands")
    if not axes_of(lhs):
        raise Malformed("expected vector type for operand #1")
    result = _outer_type(lhs, rhs)
    return OpTemplate(OUTERPRODUCT, operands, [lhs, rhs, result][: len(operands)], [result], attributes=attributes)


@OUTERPRODUCT.printer
def print_outer(op: Operation, p: Printer) -> None:
    attributes = p.attributes(op) if op["acc"] is None else f" {p.spell(op.attributes.updated(op.properties))}"
    p.write(f" {p.values(op.operands)}{attributes} : {p.types(op.operand_types[:2])}")


OUTERPRODUCT.fits_syntax = lambda op: op.result.type is _outer_type(*op.operand_types[:2])


def loop_axes(op: Operation) -> list[Axis]:
    """The size of each loop of a contraction."""
    found: dict[int, Axis] = {}
    for indexing_map, type_ in zip(op["indexing_maps"][:2], op.operand_types, strict=False):
        found |= zip(loops_of(indexing_map), axes_of(type_), strict=True)
    return [found[loop] for loop in sorted(found)]


ITERATOR_TYPE = Enum(vector, "iterator_type", ("parallel", "reduction"))
CONTRACT = vector.define(
    "contract",
    "Combines `acc` with the products of the elements that its maps pair. Narrower operands are extended first.",
    operands={"lhs": VECTOR_WITH_AXES, "rhs": VECTOR_WITH_AXES, "acc": ANY_TYPE},
    properties={
        "indexing_maps": array_of(AFFINE_MAP, "AffineMap array attribute"),
        "iterator_types": array_of(ITERATOR_TYPE, "Iterator type should be an enum."),
        "kind": KIND.defaulting("add"),
        "fastmath": OPTIONAL_FASTMATH.implying(()),
    },
    results={"result": ANY_TYPE},
    traits=Trait.PURE,
    interfaces=[Maskable(loop_axes)],
    storage=Storage(added=["fastmath"]),
)


@CONTRACT.constrain
def check_contraction(lhs: VectorType, rhs: VectorType, acc: Type, kind: str, result: Type) -> None:
    require_same_element(lhs, rhs, "lhs and rhs")
    require_same_element(acc, result, "third operand acc and result")
    require(
        not isinstance(lhs.element, IntegerType) or not lhs.element.signedness, "only supports signless integer types"
    )
    require(can_combine(kind, element_type(result)), "unsupported contraction type")


@CONTRACT.constrain
def check_maps(*operands: Type, indexing_maps: Sequence[AffineMapAttr], iterator_types: Sequence[str]) -> None:
    require(len(indexing_maps) == len(operands), "expected an indexing map for each vector operand")
    for place, (map_, type_) in enumerate(zip(indexing_maps, operands, strict=True)):
        lead, rank = f"expected indexing map {place} to", len(axes_of(type_))
        require(not map_.symbols, f"{lead} have no symbols")
        require(map_.dims == len(iterator_types), f"{lead} have {len(iterator_types)} number of inputs")
        require(len(map_.results) == rank, f"{lead} have {rank} number of outputs")
        require(map_.is_projected_permutation, f"{lead} be a projected permutation of its inputs")


@CONTRACT.constrain
def check_loops(lhs: Type, rhs: Type, acc: Type, result: Type, indexing_maps: Any, iterator_types: Any) -> None:
    left, right = (
        dict(zip(loops_of(m), axes_of(t), strict=True)) for m, t in zip(indexing_maps, (lhs, rhs), strict=False)
    )
    shared = sorted(left.keys() & right.keys())
    require(
        "reduction" in [iterator_types[loop] for loop in shared], "expected at least one contracting dimension pair"
    )
    for loop in shared:
        noun = "contracting" if iterator_types[loop] == "reduction" else "batch"
        require(left[loop].size == right[loop].size, f"invalid {noun} dimension map")
    axes = right | left
    require(len(axes) == len(iterator_types), "expected all dimensions to be either a LHS or a RHS dimension")
    is_scalar = all(loop in shared and iterator_types[loop] == "reduction" for loop in axes)
    fits = shape_of(result) == tuple([axes[loop].size for loop in loops_of(indexing_maps[2])])
    require(
        fits and acc is result and isinstance(result, VectorType) != is_scalar,
        "invalid accumulator/result vector shape",
    )


def as_iterator(given: Attribute) -> Attribute:
    """Custom form has a string for each."""
    return (
        ITERATOR_TYPE.of(given.value) if isinstance(given, StringAttr) and given.value in ITERATOR_TYPE.words else given
    )


@CONTRACT.parser("contract")
def parse_contraction(
    traits: Attribute, operands: list[Slot], attributes: DictionaryAttr | None, lhs: Type, rhs: Type, result: Type
) -> OpTemplate:
    if len(operands) != len(CONTRACT.operands):
        raise Unfit("expected three operands")
    if not isinstance(traits, DictionaryAttr) or not isinstance(iterators := traits.get("iterator_types"), ArrayAttr):
        raise Malformed('expected "iterator_types" array attribute')
    stated = {**traits, **(attributes or {}), "iterator_types": ArrayAttr(tuple(map(as_iterator, iterators.elements)))}
    return OpTemplate(CONTRACT, operands, [lhs, rhs, result], [result], attributes=stated)


@CONTRACT.printer
def print_contraction(op: Operation, p: Printer) -> None:
    traits = op.properties.updated({"iterator_types": ArrayAttr(tuple(map(StringAttr, op["iterator_types"])))})
    p.write(f" {p.spell(traits if op['fastmath'] else traits.without('fastmath'))} {p.values(op.operands)}")
    p.write(f"{p.attributes(op, CONTRACT.properties)} : {p.types(op.operand_types[:2])} into {p.spell(op.result.type)}")
