"""The `shape` dialect, as far as `tfr` needs it: the ops that ask for a shape and take it apart."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyopt.definitions.constraints import ANY_TYPE, Exactly
from pyopt.definitions.dialects import Dialect
from pyopt.definitions.ops import OpDef
from pyopt.definitions.properties import Property
from pyopt.ir.attributes import Attribute, DictionaryAttr, IntegerAttr
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.opaque import OpaqueType
from pyopt.ir.operations import Operation
from pyopt.ir.traits import Trait
from pyopt.ir.types import INDEX, Shape, ShapedType, TensorType, Type
from pyopt.ir.values import Value
from pyopt.syntax.op_templates import OpTemplate

if TYPE_CHECKING:
    from pyopt.rewriting.rewriter import Rewriter
    from pyopt.syntax.printer.op_printer import Printer

shape = Dialect("shape", lazy=True)
SHAPE, SIZE = (OpaqueType("shape", (name,)) for name in ("shape", "size"))


def _query(name: str, syntax: str, *operands: str) -> OpDef:
    inputs = dict.fromkeys(operands, ANY_TYPE)
    return shape.define(name, operands=inputs, results={"result": ANY_TYPE}, traits=Trait.PURE, syntax=syntax)


SHAPE_OF, TO_EXTENT_TENSOR = (
    _query(name, "$arg attr-dict `:` type($arg) `->` type($result)", "arg") for name in ("shape_of", "to_extent_tensor")
)
GET_EXTENT = _query(
    "get_extent", "$shape `,` $dim attr-dict `:` type($shape) `,` type($dim) `->` type($result)", "shape", "dim"
)
SIZE_TO_INDEX = shape.define(
    "size_to_index",
    operands={"arg": ANY_TYPE},
    results={"result": Exactly(INDEX)},
    traits=Trait.PURE,
    syntax="$arg attr-dict `:` type($arg)",
)
CONST_SIZE = shape.define(
    "const_size",
    results={"result": Exactly(SIZE)},
    properties={"value": Property("index attribute", lambda a: isinstance(a, IntegerAttr) and a.type is INDEX)},
    traits=Trait.PURE | Trait.CONSTANT,
)
CONST_SIZE.result_names(lambda op: [f"c{_number(op.result)}"])
CONST_SIZE.printer(lambda op, p: p.write(f" {_number(op.result)}{p.attributes(op, ['value'])}"))


@CONST_SIZE.parser("const_size")
def parse_const_size(size: int, attributes: DictionaryAttr | None) -> OpTemplate:
    return OpTemplate(CONST_SIZE, (), (), [SIZE], properties={"value": IntegerAttr(size, INDEX)}, attributes=attributes)


def _is_extents(attribute: Attribute) -> bool:
    type_ = attribute.type if isinstance(attribute, DenseElementsAttr) else None
    return (
        type_ is not None
        and type_.element is INDEX
        and len(type_.shape or ()) == 1
        and (type_.element_count or 0) < 2**16
    )


def _extents_attribute(extents: Shape | list[int]) -> Attribute:
    return DenseElementsAttr.of(TensorType((len(extents),), INDEX), [extent or 0 for extent in extents])


CONST_SHAPE = shape.define(
    "const_shape",
    results={"result": ANY_TYPE},
    properties={"shape": Property("index elements attribute", _is_extents)},
    traits=Trait.PURE,
)


@CONST_SHAPE.parser("const_shape")
def parse_const_shape(attributes: DictionaryAttr | None, extents: list[int] | None, type_: Type) -> OpTemplate:
    return OpTemplate(
        CONST_SHAPE, (), (), [type_], properties={"shape": _extents_attribute(extents or [])}, attributes=attributes
    )


@CONST_SHAPE.printer
def print_const_shape(op: Operation, p: Printer) -> None:
    p.write(f"{p.attributes(op, ['shape'])} {list(_extents(op.result) or ())} : {p.spell(op.result.type)}")


def _number(value: Value) -> int | None:
    return value.constant.value if isinstance(value.constant, IntegerAttr) else None


def _extents(value: Value) -> Shape | None:
    """What is known of the shape that `value` holds."""
    op = value.defining_op
    if op and op.definition is SHAPE_OF and isinstance(op.operands[0].type, ShapedType):
        return op.operands[0].type.shape
    if op and op.definition is CONST_SHAPE and isinstance(stated := op.properties["shape"], DenseElementsAttr):
        return (*stated.numbers(),) * ((stated.type.element_count or 0) if stated.is_splat else 1)
    return None


def _materialize(value: Attribute, type_: Type) -> Operation | None:
    return Operation.create(CONST_SIZE, properties={"value": value}) if type_ is SIZE else None


shape.materialize = _materialize


@SHAPE_OF.rewrite
@TO_EXTENT_TENSOR.rewrite
def use_static_shape(op: Operation, rewriter: Rewriter) -> Value | None:
    extents, type_ = _extents(op.result if op.definition is SHAPE_OF else op.operands[0]), op.result.type
    if extents is None or None in extents or type_ not in (SHAPE, TensorType((len(extents),), INDEX)):
        return None
    return rewriter.create(CONST_SHAPE, result_types=[type_], properties={"shape": _extents_attribute(extents)}).result


@GET_EXTENT.fold
def fold_get_extent(op: Operation) -> Attribute | None:
    extents, index = _extents(op.operands[0]), _number(op.operands[1])
    extent = extents[index] if extents and index is not None and 0 <= index < len(extents) else None
    return None if extent is None else IntegerAttr(extent, INDEX)


@SIZE_TO_INDEX.fold
def fold_size_to_index(op: Operation) -> Attribute | None:
    return op.operands[0].constant
