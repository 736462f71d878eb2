"""The ops that take structs, arrays and vectors apart, and put them together."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.definitions.binding import BrokenRule, require
from pyopt.definitions.constraints import SIGNLESS_INTEGER, ElementOf, SameType
from pyopt.definitions.properties import I32_ARRAY, I64_ARRAY
from pyopt.dialects.llvm.dialect import llvm
from pyopt.dialects.llvm.kinds import AGGREGATE, COMPATIBLE, SIZED, VECTOR
from pyopt.dialects.llvm.types import member_type
from pyopt.ir.diagnostics import Malformed
from pyopt.ir.traits import Trait
from pyopt.ir.types import Type, VectorType
from pyopt.ir.values import Value

_LONGEST_SEARCH = 64
"""Through insertions for the one that an extraction reads. A descriptor of rank 30 has fewer."""


def _read_member(container: Type, position: Sequence[int]) -> Type:
    try:
        return member_type(container, position)
    except BrokenRule as broken:
        raise Malformed(str(broken)) from None


def _shuffled(vector: Type, mask: Sequence[int]) -> Type:
    if not isinstance(vector, VectorType) or not mask:
        raise Malformed("expected an LLVM compatible vector type, and a mask that is not empty")
    return VectorType((len(mask),), vector.element, vector.scalable)


# These two write nothing, after a space, just as in MLIR.
llvm.directive("Member", "", _read_member, lambda p, *parts: "")
llvm.directive("Shuffled", "", _shuffled, lambda p, *parts: "")

_CONTAINER = SameType(AGGREGATE, "failed to verify that all of {container, res} have same type")
_WHERE = "$container `` $position attr-dict `:` type($container) custom<Member>(type({}), ref(type($container)), ref($position))"  # noqa: E501
EXTRACTVALUE = llvm.define(
    "extractvalue",
    "A member of a struct or an array.",
    operands={"container": AGGREGATE},
    properties={"position": I64_ARRAY},
    results={"res": COMPATIBLE},
    traits=Trait.PURE,
    syntax=_WHERE.format("$res"),
)
EXTRACTVALUE.infer(lambda container, position: member_type(container, position))
INSERTVALUE = llvm.define(
    "insertvalue",
    "A struct or an array with one member replaced.",
    operands={"container": _CONTAINER, "value": SIZED},
    properties={"position": I64_ARRAY},
    results={"res": _CONTAINER},
    traits=Trait.PURE,
    syntax="$value `,` " + _WHERE.format("$value"),
)


@INSERTVALUE.constrain
def fits_its_place(container: Type, value: Type, position: Sequence[int]) -> None:
    require(member_type(container, position) is value, f"Type mismatch: cannot insert '{value}' into '{container}'")


_VECTOR = SameType(VECTOR, "failed to verify that its vectors have the same type")
_ELEMENT = ElementOf(_VECTOR, "failed to verify that its scalar has the element type of the vector")
_AT = "$vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)"
EXTRACTELEMENT = llvm.define(
    "extractelement",
    "An element of a vector.",
    operands={"vector": _VECTOR, "position": SIGNLESS_INTEGER},
    results={"res": _ELEMENT},
    traits=Trait.PURE,
    syntax=_AT,
)
INSERTELEMENT = llvm.define(
    "insertelement",
    "A vector with one element replaced.",
    operands={"vector": _VECTOR, "value": _ELEMENT, "position": SIGNLESS_INTEGER},
    results={"res": _VECTOR},
    traits=Trait.PURE,
    syntax=f"$value `,` {_AT}",
)
SHUFFLEVECTOR = llvm.define(
    "shufflevector",
    "Elements from two vectors, by their places in both together. A place of -1 gives poison.",
    operands={"v1": _VECTOR, "v2": _VECTOR},
    properties={"mask": I32_ARRAY},
    results={"res": VECTOR},
    traits=Trait.PURE,
    syntax="$v1 `,` $v2 $mask attr-dict `:` type($v1) custom<Shuffled>(type($res), ref(type($v1)), ref($mask))",
)


@SHUFFLEVECTOR.infer
def shuffled_type(v1: VectorType, mask: Sequence[int]) -> Type:
    require(mask, "expected a mask that is not empty")
    require(not (v1.scalable and any(mask)), "expected a splat operation for scalable vectors")
    return _shuffled(v1, mask)


def inserted_member(container: Value, position: tuple[int, ...]) -> Value | None:
    """What was put there, if that is in sight."""
    for _ in range(_LONGEST_SEARCH):
        if (insertion := container.produced_by(INSERTVALUE)) is None:
            break
        if (place := insertion["position"]) == position:
            return insertion.operands[1]
        if place[: len(position)] == position[: len(place)]:  # One is inside the other.
            break
        container = insertion.operands[0]
    return None
