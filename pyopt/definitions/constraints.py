"""What an op's record can demand of the types of its operands and results.

One statement verifies, words the message, infers a type that the text leaves out, and fills the reference page.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

from pyopt.ir.types import (
    I1,
    INDEX,
    ComplexType,
    FloatType,
    IntegerType,
    MemRefType,
    ShapedType,
    TensorType,
    Type,
    VectorType,
    element_type,
)


class Constraint:
    """A set of types. `summary` completes the message "operand #0 must be ..."."""

    variadic = False
    optional = False
    only_implies = False
    """Whether `infer` says no more than what text without the type means, so that an op may have another."""
    notation: Any = None
    """The `Directive` by which a format reads and writes such a type, if not as any type."""

    def __init__(self, summary: str, accepts: Callable[[Type], object]) -> None:
        self.summary = summary
        self.accepts = accepts

    def infer(self, known: dict[Constraint, Type]) -> Type | None:
        """The one type that fits, given the types that other constraints of the op have met."""
        return known.get(self)

    def is_settled_by(self, stated: Collection[Constraint]) -> bool:
        """Whether `infer` has an answer once the types under those constraints are known."""
        return False

    def record(self, type_: Type, known: dict[Constraint, Type]) -> None:
        """Note that a value under this constraint has `type_`."""


class Exactly(Constraint):
    def __init__(self, type_: Type, summary: str | None = None) -> None:
        super().__init__(summary or str(type_), lambda other: other is type_)
        self.type = type_

    def infer(self, known: dict[Constraint, Type]) -> Type | None:
        return self.type

    def is_settled_by(self, stated: Collection[Constraint]) -> bool:
        return True


class SameType(Constraint):
    """A type variable: all values of an op that share this object have one type."""

    def __init__(self, constraint: Constraint, mismatch: str | None = None) -> None:
        super().__init__(constraint.summary, constraint.accepts)
        self.mismatch = mismatch or "requires the same type for all operands and results"
        self.kind: type[Type] | None = getattr(constraint, "kind", None)
        """As for a `Kind`, so that a format writes its types alike."""

    def record(self, type_: Type, known: dict[Constraint, Type]) -> None:
        known.setdefault(self, type_)

    def is_settled_by(self, stated: Collection[Constraint]) -> bool:
        return self in stated


class Derived(Constraint):
    """A type computed from a type variable, such as `i1` in the shape of an operand."""

    def __init__(self, constraint: Constraint, source: SameType, derive: Callable[[Type], Type], mismatch: str) -> None:
        super().__init__(constraint.summary, constraint.accepts)
        self.source = source
        self.derive = derive
        self.mismatch = mismatch

    def infer(self, known: dict[Constraint, Type]) -> Type | None:
        return self.derive(known[self.source]) if self.source in known else None

    def is_settled_by(self, stated: Collection[Constraint]) -> bool:
        return self.source in stated


class Variadic(Constraint):
    """Any number of values, or with `optional` at most one."""

    variadic = True

    def __init__(self, each: Constraint, *, optional: bool = False) -> None:
        super().__init__(each.summary if optional else f"variadic of {each.summary}", each.accepts)
        self.each = each
        self.optional = optional

    def infer(self, known: dict[Constraint, Type]) -> Type | None:
        return self.each.infer(known)

    def record(self, type_: Type, known: dict[Constraint, Type]) -> None:
        self.each.record(type_, known)

    def is_settled_by(self, stated: Collection[Constraint]) -> bool:
        return self.each.is_settled_by(stated)


class VariadicOfVariadic(Variadic):
    """Lists of operands, whose lengths are in the property `sizes`. Custom syntax writes `(%a, %b), (%c)`."""

    def __init__(self, each: Constraint, sizes: str) -> None:
        super().__init__(each)
        self.sizes = sizes


class Kind(Constraint):
    """Any type of one class. If that is a dialect's record, a format writes the type without its prefix."""

    def __init__(self, kind: type[Type], summary: str) -> None:
        super().__init__(summary, lambda type_: isinstance(type_, kind))
        self.kind = kind


class Integers(Constraint):
    """Integer types of one signedness, which is "", "s" or "u", and of any width or one of `widths`."""

    def __init__(self, signedness: str = "", widths: Collection[int] = ()) -> None:
        noun = {"": "signless", "s": "signed", "u": "unsigned"}[signedness] + " integer"
        super().__init__(
            f"{'/'.join(map(str, widths))}-bit {noun}" if widths else noun,
            lambda t: isinstance(t, IntegerType) and t.signedness == signedness and (not widths or t.width in widths),
        )


class AnyOf(Constraint):
    def __init__(self, *choices: Constraint, summary: str | None = None) -> None:
        def accepts(type_: Type) -> bool:
            return any(choice.accepts(type_) for choice in choices)

        super().__init__(summary or " or ".join([choice.summary for choice in choices]), accepts)


class Shaped(Constraint):
    """A tensor, memref or vector of certain elements, and perhaps with a rank, one of `ranks`, or a static shape."""

    def __init__(
        self,
        container: type[ShapedType],
        element: Constraint,
        *,
        ranked: bool = False,
        ranks: Collection[int] = (),
        static: bool = False,
        summary: str | None = None,
    ) -> None:
        def accepts(type_: Type) -> bool:
            if not isinstance(type_, container) or not element.accepts(type_.element):
                return False
            if type_.shape is None:
                return not (ranked or ranks or static)
            return (not ranks or len(type_.shape) in ranks) and not (static and None in type_.shape)

        adjective = "statically shaped " if static else "ranked " if ranked and not ranks else ""
        dimensions = "/".join([f"{rank}D" for rank in ranks]) + " " if ranks else ""
        noun = container.__name__.removesuffix("Type").lower()
        super().__init__(summary or f"{adjective}{dimensions}{noun} of {element.summary} values", accepts)


class Like(Constraint):
    """A scalar, or a vector or tensor of such, or one of the `more` containers."""

    def __init__(self, element: Constraint, summary: str, *more: type[ShapedType]) -> None:
        containers: tuple[type[ShapedType], ...] = (VectorType, TensorType, *more)
        super().__init__(summary, lambda t: element.accepts(t.element if isinstance(t, containers) else t))


class ElementOf(Derived):
    """The element type of a type variable."""

    def __init__(self, source: SameType, mismatch: str) -> None:
        super().__init__(ANY_TYPE, source, element_type, mismatch)


ANY_TYPE = Constraint("any type", lambda _: True)
ANY_TYPES = Variadic(ANY_TYPE)
BOOL = Exactly(I1, "1-bit signless integer")
AN_INDEX = Exactly(INDEX)
INDICES = Variadic(AN_INDEX)
ANY_INTEGER = Kind(IntegerType, "integer")
SIGNLESS_INTEGER = Integers()
INTEGER_OR_INDEX = AnyOf(SIGNLESS_INTEGER, AN_INDEX)
ANY_FLOAT = Kind(FloatType, "floating-point")
ANY_COMPLEX = Kind(ComplexType, "complex-type")
ANY_SHAPED = Shaped(ShapedType, ANY_TYPE)
ANY_TENSOR = Shaped(TensorType, ANY_TYPE)
RANKED_TENSOR = Shaped(TensorType, ANY_TYPE, ranked=True)
ANY_MEMREF = Shaped(MemRefType, ANY_TYPE, summary="ranked or unranked memref of any type values")
RANKED_MEMREF = Shaped(MemRefType, ANY_TYPE, ranked=True, summary="memref of any type values")
