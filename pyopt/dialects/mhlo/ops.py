"""The ops of `mhlo` that are defined."""

from pyopt.definitions.constraints import ANY_TYPE, SameType
from pyopt.definitions.properties import I32_ATTR
from pyopt.dialects.mhlo.dialect import mhlo
from pyopt.ir.traits import Trait

_T = SameType(ANY_TYPE)
COPY = mhlo.define(
    "copy",
    "Its operand, in memory of its own.",
    operands={"operand": _T},
    results={"result": _T},
    properties={"cross_program_prefetch_index": I32_ATTR.or_none()},
    traits=Trait.PURE,
    syntax="$operand attr-dict `:` type($operand)",
)
