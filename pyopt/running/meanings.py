"""Decorators that say more about an `evaluate` function. They go below `@OP.evaluate`.

These ops need no function: a constant, a call, and a terminator that only hands its operands on. That of a branch
returns the index of a successor, and that of another terminator what its region gives.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal

from pyopt.definitions.binding import bind, parameters_of
from pyopt.ir.elements import is_boolean
from pyopt.ir.operations import Operation
from pyopt.ir.types import MemRefType, ShapedType, Type, element_type
from pyopt.running.errors import Undefined, Unsupported
from pyopt.running.scalars import arrays, as_unsigned, is_integer, wrapping

Function = Callable[..., Any]
Reduction = Literal["add", "multiply", "maximum", "minimum", "and", "or", "xor", "other"]


class Meaning:
    """A function that takes an op's parts by name."""

    is_lanewise = False
    makes_views = False
    is_staged = False
    is_loop = False

    def __init__(self, function: Function) -> None:
        self.function = function

    def __call__(self, *operands: Any, **parts: Any) -> Any:
        return self.function(*operands, **parts)

    def prepare(self, op: Operation, regions: Sequence[Any] = (), in_lanes: bool = False) -> Function:
        """The function from the values of all operands, one an argument, to the results."""
        bound = bind(self.function, op, regions)
        if self.is_staged:
            prepared: Function = bound(op.operand_types)
            return prepared
        return lambda *operands: bound(operands)

    def gives_values(self, op: Operation, in_lanes: bool) -> bool:
        """Whether what `prepare` gives returns its results as they are to be held."""
        return False


def as_meaning(function: Function) -> Meaning:
    return function if isinstance(function, Meaning) else Meaning(function)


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


def views(function: Function) -> Meaning:
    """It copies no splat, whatever its size, as `transpose` does not. So it folds beyond the size limit."""
    meaning = as_meaning(function)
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
"""The meaning of an op in a module whose region runs, as a function without arguments, before the entry function."""


class Elementwise(Meaning):
    is_lanewise = True

    def __init__(self, function: Function, widens: bool, reduction: Reduction | None) -> None:
        super().__init__(function)
        self.widens = widens
        self.reduction = reduction

    def on_arrays(self, op: Operation) -> Function:
        """As `prepare`, for arrays of the operands' dtypes that broadcast together."""
        compute, widened = super().prepare(op), arrays().widened
        dtypes = [arrays().dtype_of(element_type(type_)) for type_ in op.operand_types]
        if self.widens and any(arrays().working_dtype(dtype) != dtype for dtype in dtypes):
            return lambda *operands: compute(*map(widened, operands))
        return compute

    def prepare(self, op: Operation, regions: Sequence[Any] = (), in_lanes: bool = False) -> Function:
        types = op.operand_types
        if any(isinstance(type_, MemRefType) for type_ in types):
            raise Unsupported("it has no meaning for memrefs")
        compute, convert = self.on_arrays(op), arrays().convert
        elements = [element_type(type_) for type_ in types]
        if in_lanes or not any(getattr(type_, "shape", ()) != () for type_ in types):
            if all(isinstance(type_, ShapedType) for type_ in types):
                return compute
            return lambda *operands: compute(*map(convert, operands, elements))
        whole = partial(_on_stored_elements, compute, [element_type(type_) for type_ in op.result_types])
        if all(isinstance(type_, ShapedType) for type_ in types):
            return whole
        return lambda *operands: whole(*map(convert, operands, elements))


def _on_stored_elements(compute: Function, elements: Sequence[Type], *operands: Any) -> Any:
    """Compute once along each dimension in which every operand only repeats."""
    shape, repeats = (), True
    for operand in operands:
        if operand.ndim:
            if shape and operand.shape != shape:
                raise Undefined(f"its operands have the shapes {list(shape)} and {list(operand.shape)}")
            shape, repeats = operand.shape, repeats and 0 in operand.strides
    module = arrays()
    outcome = compute(*map(module.compact, operands))
    if len(elements) > 1:
        return [module.splat(part, shape, element) for part, element in zip(outcome, elements, strict=True)]
    return (
        outcome if not repeats and getattr(outcome, "shape", ()) == shape else module.splat(outcome, shape, *elements)
    )


def elementwise(function: Function, *, widens: bool = True, reduction: Reduction | None = None) -> Elementwise:
    """It gets arrays that broadcast together, even for scalars, and a splat stays a splat.

    With `widens`, narrow numbers come in their `working_dtype`. A `reduction` says that the op is associative and
    commutative, and which of NumPy's functions it is.
    """
    return Elementwise(function, widens, reduction)


class OnNumbers(Elementwise):
    def __init__(self, function: Function, unsigned: bool | None, widens: bool, reduction: Reduction | None) -> None:
        super().__init__(function, widens, reduction)
        self.unsigned = unsigned
        """How integers are read. None leaves them as they are held."""
        self._plain: tuple[str, Function] | None = None
        self._prepared: dict[tuple[object, ...], Function] = {}

    def without(self, name: str, function: Function) -> OnNumbers:
        """The function of only the operands that it comes to if the property `name` is absent or empty."""
        self._plain = name, function
        return self

    def _bound(self, op: Operation) -> Function:
        if self._plain and not op[self._plain[0]]:
            return self._plain[1]
        source: Any = element_type(op.operands[0].type)
        known = {"source": source, "target": element_type(op.results[0].type), "width": getattr(source, "width", 0)}
        names = list(parameters_of(self.function))[len(op.operands) :]
        named = {name: op[name] if name in op.definition.properties else known.get(name) for name in names}
        return partial(self.function, **named) if named else self.function

    def on_scalars(self, op: Operation) -> Function:
        """The function of one element of each operand. Floats may be `ExactFloat`s."""
        key = op.definition, op.properties, op.operands[0].type, op.results[0].type
        if (found := self._prepared.get(key)) is None:
            if len(self._prepared) > 256:
                self._prepared.clear()
            found = self._prepared[key] = self._prepare_scalars(op)
        return found

    def _prepare_scalars(self, op: Operation) -> Function:
        compute = self._bound(op)
        source: Any = element_type(op.operands[0].type)
        if self.unsigned is None:
            return compute
        if is_integer(source) and (self.unsigned or is_boolean(source)):
            mask, plain = (1 << source.width) - 1, compute
            read = (lambda number: number & mask) if self.unsigned else (lambda number: -number)
            compute = lambda *operands: plain(*map(read, operands))  # noqa: E731
        targets = [element_type(type_) for type_ in op.result_types]
        if not is_integer(targets[0]):
            return compute
        wrap, *others = map(wrapping, targets)
        if others:
            return lambda *operands: [w(int(n)) for w, n in zip((wrap, *others), compute(*operands), strict=True)]
        if not is_integer(source):
            return lambda *operands: wrap(int(compute(*operands)))
        return (lambda a, b: wrap(compute(a, b))) if len(op.operands) == 2 else lambda *given: wrap(compute(*given))

    def on_arrays(self, op: Operation) -> Function:
        compute, module = self._bound(op), arrays()
        source: Any = element_type(op.operands[0].type)
        if self.unsigned is None:
            return compute
        read = module.widened if self.widens else module.np.asarray
        if is_integer(source):
            read = partial(as_unsigned, width=source.width) if self.unsigned else module.as_signed
        targets = [element_type(type_) for type_ in op.result_types]

        def run(*operands: Any) -> Any:
            # With a dimension, arithmetic on objects gives arrays, and not bare numbers.
            is_scalar = not any(operand.ndim for operand in operands)
            outcome = compute(*[read(operand if operand.ndim else operand.reshape(1)) for operand in operands])
            parts = map(module.np.asarray, outcome if len(targets) > 1 else [outcome])
            found = [_lowest_bit(part) if is_boolean(t) else part for part, t in zip(parts, targets, strict=True)]
            found = [part.reshape(()) for part in found] if is_scalar else found
            return found if len(found) > 1 else found[0]

        return run

    def gives_values(self, op: Operation, in_lanes: bool) -> bool:
        source, target = op.operands[0].type, op.results[0].type
        if in_lanes or isinstance(source, ShapedType):
            return False
        if self.unsigned is None or (is_integer(source) and is_integer(target)):
            return True
        is_exact = self._plain is None or not op[self._plain[0]]  # Casts and rounding modes go by way of arrays.
        return is_exact and len(op.operands) == 2 and (target is source or is_boolean(target))

    def prepare(self, op: Operation, regions: Sequence[Any] = (), in_lanes: bool = False) -> Function:
        return self.on_scalars(op) if self.gives_values(op, in_lanes) else super().prepare(op, regions, in_lanes)


def _lowest_bit(array: Any) -> Any:
    return array if array.dtype.kind == "b" else array & 1


def on_numbers(
    function: Function, *, unsigned: bool | None = False, widens: bool = True, reduction: Reduction | None = None
) -> OnNumbers:
    """An elementwise meaning in Python's operators and the functions of `scalars`, so that it folds without NumPy.

    It takes the operands in order, then by name any property, `source` and `target` (the element types of the first
    operand and result) and `width` (that of `source`). Integers come signed, or `unsigned`, and results wrap.
    """
    return OnNumbers(function, unsigned, widens, reduction)
