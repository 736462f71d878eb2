"""The ops that combine the elements along one axis."""

from __future__ import annotations

from pyopt.definitions.binding import require
from pyopt.definitions.ops import OpDef
from pyopt.definitions.properties import I32_ATTR, Property
from pyopt.dialects.shared.sizes import replaced
from pyopt.dialects.tosa.kinds import NAN_MODE, NOT_SCALAR, TENSOR
from pyopt.dialects.tosa.shapes import require_axis, require_stored_alike
from pyopt.dialects.tosa.spelling import define
from pyopt.ir.types import I32, IntegerType, TensorType


def _reduced_type(input: TensorType, axis: int) -> TensorType:
    require_axis(axis, input)
    return TensorType(input.shape and replaced(input.shape, axis, 1), input.element)


def _reduction(mnemonic: str, summary: str, **more: Property) -> OpDef:
    """The axis stays, with size 1."""
    properties = {"axis": I32_ATTR, **more}
    op = define(
        mnemonic, summary, operands={"input": NOT_SCALAR}, properties=properties, results={"output": NOT_SCALAR}
    )
    op.constrain(lambda input, output: require_stored_alike("its input and its result", input, output))
    op.infer(_reduced_type)
    return op


REDUCE_ALL = _reduction("reduce_all", "Whether all the elements along an axis hold.")
REDUCE_ANY = _reduction("reduce_any", "Whether any element along an axis holds.")
REDUCE_MAX = _reduction("reduce_max", "The greatest element along an axis.", nan_mode=NAN_MODE)
REDUCE_MIN = _reduction("reduce_min", "The least element along an axis.", nan_mode=NAN_MODE)
REDUCE_PRODUCT = _reduction("reduce_product", "The product along an axis.")
REDUCE_SUM = _reduction("reduce_sum", "The sum along an axis.")


def _index_type(input: TensorType, axis: int) -> TensorType:
    require_axis(axis, input)
    return TensorType(input.shape and replaced(input.shape, axis), I32)


def _search(mnemonic: str, summary: str) -> OpDef:
    properties = {"axis": I32_ATTR, "nan_mode": NAN_MODE}
    op = define(mnemonic, summary, operands={"input": NOT_SCALAR}, properties=properties, results={"output": TENSOR})
    op.constrain(
        lambda output: require(isinstance(output.element, IntegerType), "result tensor is not of integer type")
    )
    op.infer(_index_type)
    return op


ARGMAX = _search("argmax", "The first index of the greatest element along an axis.")
ARGMIN = _search("argmin", "The first index of the least element along an axis.")
