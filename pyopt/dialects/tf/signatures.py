"""How a table states the operands, results and attributes of `tf` ops. It is cheap to load: no record is made here."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from pyopt.definitions.constraints import Constraint
from pyopt.definitions.properties import ANY_ATTRIBUTE, BOOL_ATTR, F32_ATTR, I64_ATTR, STRING, Property, array_of
from pyopt.ir.attributes import FloatAttr, IntegerAttr

INT = Property(
    "integer attribute", lambda a: isinstance(a, IntegerAttr), decode=I64_ATTR.decode, encode=I64_ATTR.encode
)
FLOAT = Property("float attribute", lambda a: isinstance(a, FloatAttr), decode=F32_ATTR.decode, encode=F32_ATTR.encode)
INTS, FLOATS = array_of(INT, "array of integers"), array_of(FLOAT, "array of floats")
OFF, ON = BOOL_ATTR.implying(False), BOOL_ATTR.implying(True)
ZERO, ANY_WORD = INT.implying(0), STRING.implying("")
MASKS = dict.fromkeys(["begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask"], ZERO)
UNCHECKED = ANY_ATTRIBUTE.or_none()


class Signature:
    """`parts` is `operand operand -> result`, all tensors. A name that ends in `*` stands for any number.

    A default is stated with `implying`, so that an op is written as it was read. An attribute that TensorFlow derives
    from the types, such as `T` or `num_split`, is not listed: it stays as it is, and nothing reads it.
    """

    constraints: ClassVar[Mapping[str, Constraint]] = {}
    """For the parts of these names, which cannot be just any tensor."""

    def __init__(self, parts: str, summary: str, **attributes: Property) -> None:
        self.parts = parts
        self.summary = summary
        self.attributes = attributes


Table = dict[str, Signature]
"""Each key lists mnemonics."""
