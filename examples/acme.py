from pyopt import ANY_TYPE, Dialect, Operation, SameType, Trait, Value

acme = Dialect("acme")
acme.describe("widen", Trait.PURE)  # Its text is still carried, but it can now be merged or erased.

T = SameType(ANY_TYPE)
FLIP = acme.define("flip", operands={"x": T}, results={"y": T}, traits=Trait.PURE, syntax="$x attr-dict `:` type($y)")


@FLIP.fold
def cancel_flips(op: Operation) -> Value | None:
    """flip(flip(x)) -> x"""
    inner = op.operands[0].defining_op
    return inner.operands[0] if inner and inner.definition is FLIP else None
