"""The ops of `iree_encoding`."""

from __future__ import annotations

from pyopt.definitions.binding import require
from pyopt.definitions.constraints import INDICES
from pyopt.dialects.iree_encoding.dialect import iree_encoding
from pyopt.dialects.shared.iree.dynamic_dims import TENSOR, shaped, with_dims
from pyopt.dialects.shared.sizes import shapes_agree
from pyopt.ir.traits import Trait
from pyopt.ir.types import TensorType

_SOURCE = "attr-dict $source (`encoding_dims` `` `{` $encoding_dims^ `}`)? `:` type($source)"

SET_ENCODING = iree_encoding.define(
    "set_encoding",
    "The same elements, in the layout that the result's encoding names.",
    operands={"source": TENSOR, "encoding_dims": INDICES},
    results={"result": TENSOR},
    traits=Trait.PURE,
    syntax=f"{_SOURCE} `->` type($result)",
)
UNSET_ENCODING = iree_encoding.define(
    "unset_encoding",
    "The same elements, in the plain layout.",
    operands={"source": TENSOR, "result_dims": INDICES, "encoding_dims": INDICES},
    results={"result": TENSOR},
    traits=Trait.PURE,
    syntax=f"{_SOURCE} `->` {shaped('result')}",
)
with_dims(UNSET_ENCODING, result="result_dims")


def _check_same_tensor(source: TensorType, result: TensorType) -> None:
    require(len(source.shape or ()) == len(result.shape or ()), "cannot change the rank of the tensor")
    require(shapes_agree(source.shape, result.shape), "expected to preserve the logical shape of the tensor")


@SET_ENCODING.constrain
def check_setting(source: TensorType, result: TensorType) -> None:
    require(source.encoding is None, "source of set_encoding op cannot have a tensor encoding")
    require(result.encoding is not None, "result of set_encoding op expected to have a valid tensor encoding")
    _check_same_tensor(source, result)


@UNSET_ENCODING.constrain
def check_unsetting(source: TensorType, result: TensorType) -> None:
    require(result.encoding is None, "result of unset_encoding op cannot have a tensor encoding")
    require(source.encoding is not None, "source of unset_encoding op expected to have a valid tensor encoding")
    _check_same_tensor(source, result)
