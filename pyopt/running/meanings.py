"""Decorators that say more about an `evaluate` function. They go below `@OP.evaluate`.

These ops need no function: a constant, a call, and a terminator that only hands its operands on. That of a branch
returns the index of a successor, and that of another terminator what its region gives.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import partial
from typing import Any, Literal

from pyopt.definitions.binding import bind
from pyopt.ir.operations import Operation
from pyopt.ir.types import MemRefType, ShapedType, Type, element_type, plain_type
from pyopt.running.errors import Poison, Undefined, Unsupported
from pyopt.running.scalars import arrays, is_integer

Function = Callable[..., Any]
Reduction = Literal["add", "multiply", "maximum", "minimum", "and", "or", "xor", "other"]


class Portable(IntEnum):
    """For which floats a meaning gives what any target may give, so that a fold can use it."""

    NEVER = 0
    """A target chooses the order or the precision of its steps, as for a sum. So is a meaning that does not say."""
    FINITE = 1
    """If all operands and results are finite."""
    BUT_NAN = 2
    """Unless a result is a NaN, whose bits are the target's choice."""
    ALWAYS = 3


class Meaning:
    """A function that takes an op's parts by name."""

    is_lanewise = False
    makes_views = False
    is_staged = False
    is_loop = False
    keeps_no_tensor = False
    """Whether its results are sure to share no memory with an operand that is a tensor."""
    takes_encoded = False
    """Whether it is right for the stored numbers of a type that `is_encoded`."""
    portable = Portable.NEVER

    def __init__(self, function: Function) -> None:
        self.function = function

    def __call__(self, *operands: Any, **parts: Any) -> Any:
        return self.function(*operands, **parts)

    def prepare(self, op: Operation, regions: Sequence[Any] = (), in_lanes: bool = False) -> Function:
        """The function from the values of all operands, one an argument, to the results.

        Unless the meaning `is_staged`, that may serve several runs, and if the op is pure, others of its signature.
        """
        bound = bind(self.function, op, regions, spreads=True)
        return bound(*op.operand_types) if self.is_staged else bound

    def gives_values(self, op: Operation, in_lanes: bool) -> bool:
        """Whether what `prepare` gives returns its results as they are to be held."""
        return False

    def on_numbers(self, op: Operation) -> Function | None:
        """As `prepare`, if it can do without NumPy. A float is then an `ExactFloat`, and the result must be exact."""
        types = op.operand_types + op.result_types
        if not op.definition.is_pure or op.regions or not all(is_integer(type_.stands_for()) for type_ in types):
            return None
        return partial(_on_integers, self, op)


def _on_integers(meaning: Meaning, op: Operation, *operands: int) -> Any:
    outcome = meaning.prepare(op)(*operands)
    numbers = list(map(int, outcome if isinstance(outcome, list | tuple) else [outcome]))
    return numbers if len(numbers) > 1 else numbers[0]


def as_meaning(function: Function) -> Meaning:
    return function if isinstance(function, Meaning) else Meaning(function)


def misreads_elements(op: Operation) -> bool:
    """Whether its meaning would take the stored numbers of a quantized type for the values."""
    for value in op.operands + op.results:
        if element_type(value.type).is_encoded:
            return not getattr(op.definition.meaning, "takes_encoded", False)
    return False


def staged(function: Function) -> Meaning:
    """It runs once an op, with types for operands, and returns the function of all the operands' values, in order."""
    meaning = as_meaning(function)
    meaning.is_staged = True
    return meaning


def lanewise(function: Function) -> Meaning:
    """It writes nothing, and also takes arrays, which broadcast together, for its scalars and tensors of rank 0."""
    meaning = as_meaning(function)
    meaning.is_lanewise = True
    return meaning


def portable(function: Function, level: Portable) -> Meaning:
    meaning = as_meaning(function)
    meaning.portable = level
    return meaning


def exact(function: Function) -> Meaning:
    """Every target gives these very floats: it only moves them, or each step is rounded as IEEE 754 says."""
    return portable(function, Portable.ALWAYS)


def views(function: Function) -> Meaning:
    """It only moves elements, and copies no splat, as `transpose` does not. So it folds beyond the size limit."""
    meaning = exact(function)
    meaning.makes_views = True
    return meaning


def loops(function: Function) -> Meaning:
    """Its last operands go round: to the last arguments of its regions, as what the last one yields, to its results."""
    meaning = as_meaning(function)
    meaning.is_loop = True
    return meaning


class Updating(Meaning):
    def __init__(self, function: Function, destination: str) -> None:
        super().__init__(function)
        self.destination = destination

    def place(self, op: Operation) -> int:
        place: int = op.definition.operand_part(self.destination, range(len(op.operands)), op.properties)
        return place

    def prepare(
        self, op: Operation, regions: Sequence[Any] = (), in_lanes: bool = False, *, is_owned: bool = False
    ) -> Function:
        """`is_owned` says that nothing else refers to the destination."""
        write, place = super().prepare(op), self.place(op)

        def update(*operands: Any) -> Any:
            if is_owned and operands[place].flags.writeable:
                return write(*operands)
            return write(*operands[:place], operands[place].copy(), *operands[place + 1 :])

        return update


def updates(destination: str) -> Callable[[Function], Meaning]:
    """It writes into the operand of that name, and returns it. It gets a copy unless the array is free to change."""
    return lambda function: Updating(function, destination)


GIVEN = lanewise(lambda: None)
"""The meaning of an op such as `linalg.index`, whose result the enclosing op hands to its `Body` as `given`."""
INITIALIZER = Meaning(lambda: None)
"""The meaning of an op in a module whose region, or each function that it names, runs before the entry function."""


class Global(Meaning):
    """The meaning of a symbol that holds a value from one call to the next. Both functions are asked of the op."""

    def __init__(self, read: Callable[[Operation], Any], may_change: Callable[[Operation], bool]) -> None:
        super().__init__(lambda: None)
        self.read = read
        self.may_change = may_change


class Elementwise(Meaning):
    is_lanewise = True

    def __init__(self, function: Function, widens: bool, reduction: Reduction | None, portable: Portable) -> None:
        super().__init__(function)
        self.widens = widens
        self.reduction = reduction
        self.portable = portable

    def on_numbers(self, op: Operation) -> Function | None:
        return None

    def on_arrays(self, op: Operation) -> Function:
        """As `prepare`, for arrays of the operands' dtypes that broadcast together."""
        compute, widened = super().prepare(op), arrays().widened
        dtypes = [arrays().dtype_of(element_type(plain_type(type_))) for type_ in op.operand_types]
        if self.widens and any(arrays().working_dtype(dtype) != dtype for dtype in dtypes):
            return lambda *operands: compute(*map(widened, operands))
        return compute

    def prepare(self, op: Operation, regions: Sequence[Any] = (), in_lanes: bool = False) -> Function:
        types = list(map(plain_type, op.operand_types))
        if any(isinstance(type_, MemRefType) for type_ in types):
            raise Unsupported("it has no meaning for memrefs")
        compute, convert = self.on_arrays(op), arrays().convert
        elements = [element_type(type_) for type_ in types]
        if in_lanes or not any(getattr(type_, "shape", ()) != () for type_ in types):
            if all(isinstance(type_, ShapedType) for type_ in types):
                return compute
            return lambda *operands: compute(*map(convert, operands, elements))
        targets = [element_type(plain_type(type_)) for type_ in op.result_types]
        whole = partial(_on_stored_elements, compute, op, targets)
        if all(isinstance(type_, ShapedType) for type_ in types):
            return whole
        return lambda *operands: whole(*map(convert, operands, elements))


def _on_stored_elements(compute: Function, op: Operation, elements: Sequence[Type], *operands: Any) -> Any:
    """Compute once along each dimension in which every operand only repeats."""
    shape, repeats = (), True
    for operand in operands:
        if sizes := operand.shape:
            if shape and sizes != shape:
                raise Undefined(f"its operands have the shapes {list(shape)} and {list(sizes)}")
            shape = sizes
            if 0 not in operand.strides:
                repeats = False
    stored = list(map(arrays().compact, operands)) if repeats else operands
    try:
        outcome = compute(*stored)
    except Poison:
        from pyopt.running.poison import around_poison  # It imports NumPy.

        outcome = around_poison(compute, op, *stored)
    if not repeats and getattr(outcome, "shape", ()) == shape:
        return outcome
    if len(elements) > 1:
        return [arrays().splat(part, shape, element) for part, element in zip(outcome, elements, strict=True)]
    return arrays().splat(outcome, shape, *elements)


def elementwise(function: Function, *, widens: bool = True, reduction: Reduction | None = None) -> Elementwise:
    """It gets arrays that broadcast together, even for scalars, and a splat stays a splat.

    With `widens`, narrow numbers come in their `working_dtype`. A `reduction` says that the op is associative and
    commutative, and which of NumPy's functions it is. It folds among finite floats, unless it is `exact` too.
    """
    return Elementwise(function, widens, reduction, Portable.FINITE)
