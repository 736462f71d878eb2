"""Runs a whole function: finds it, checks its arguments, and hands out its results."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, Literal, get_args

import numpy as np

from pyopt.analysis.references import possible_targets
from pyopt.definitions.interfaces import FunctionLike
from pyopt.ir.attributes import Attribute, SymbolRefAttr
from pyopt.ir.diagnostics import did_you_mean
from pyopt.ir.operations import Operation
from pyopt.ir.services import service
from pyopt.ir.symbols import SYMBOL_NAME, SymbolTables, symbol_name, visibility
from pyopt.ir.types import (
    ComplexType,
    FloatType,
    IntegerType,
    MemRefType,
    ShapedType,
    TensorType,
    TupleType,
    Type,
    element_type,
    plain_type,
)
from pyopt.running.arrays import Array, convert, dtype_of, element_of, is_odd, is_standard, splat, unpacked
from pyopt.running.choices import UNFRIENDLY, USUAL, Choices
from pyopt.running.comparing import are_equal
from pyopt.running.errors import LimitReached, Poisoned, PoisonUsed, RunError, Stop, Unsupported
from pyopt.running.handles import Variable, handles_of, with_variables
from pyopt.running.interpreter import Machine
from pyopt.running.meanings import INITIALIZER
from pyopt.running.memrefs import MemRef, hand_out, leaks
from pyopt.running.scalars import is_integer
from pyopt.running.state import Limits, Output, reserve
from pyopt.running.steps import FAULTS, as_stop
from pyopt.running.values import from_attribute, has_shape, holder, holds_objects, unnested

Path = tuple[str, ...]
Engine = Literal["interpreter", "native"]


def name_in_path(op: Operation) -> str | None:
    """Of several modules without a name, each after the first is known by its number."""
    if (name := symbol_name(op)) is not None or op.name != "builtin.module":
        return name
    number, earlier = 1, op.prev
    while earlier is not None:
        number += earlier.name == op.name and symbol_name(earlier) is None
        earlier = earlier.prev
    return str(number) if number > 1 else None


def functions_in(op: Operation, path: Path = ()) -> Iterator[tuple[Path, Operation]]:
    """Each function that has a body, in `op` and in the modules inside it, with the symbols that lead to it."""
    for inner in [inner for region in op.regions for inner in region.ops()]:
        name = name_in_path(inner)
        if inner.name == "builtin.module":
            yield from functions_in(inner, path if name is None else (*path, name))
        elif name is not None and is_function(inner):
            yield (*path, name), inner


def _kernels_in(op: Operation, path: Path = ()) -> Iterator[tuple[Path, Operation]]:
    """As `functions_in`, but also those in executables and other tables of symbols."""
    for inner in [inner for region in op.regions for inner in region.ops()]:
        longer = path if (name := name_in_path(inner)) is None else (*path, name)
        if name is not None and is_function(inner):
            yield longer, inner
        elif inner.definition.is_symbol_table:
            yield from _kernels_in(inner, longer)


def is_function(op: Operation) -> bool:
    """Whether `op` is a function with a body. One that is carried counts, so that it is reported."""
    return FunctionLike in op.definition.interfaces and bool(op.regions and op.regions[0].blocks)


def spell_path(path: Path) -> str:
    return str(SymbolRefAttr.from_path(path))


def entry_points(root: Operation, name: str | None = None) -> list[Operation]:
    """The function of that name. Without one: `main`, the only function or public one, or else all that are tests."""
    found, name = dict(functions_in(root)), name or None
    if is_function(root) and name in (None, symbol_name(root)):
        return [root]
    named = found | dict(_kernels_in(root) if name else ())
    by_name = {"::".join(path): op for path, op in named.items()}
    by_name = {path[-1]: op for path, op in reversed(named.items())} | by_name
    wanted = "main" if name is None else name if name in by_name else name.replace("::@", "::").removeprefix("@")
    if wanted in by_name:
        return [by_name[wanted]]
    public = [op for op in found.values() if visibility(op) == "public"] or list(found.values())
    names = ", ".join([f"@{symbol_name(op)}" for op in public[:5]]) + ", ..." * (len(public) > 5)
    if name is not None:
        error = RunError(f"there is no function @{wanted} with a body{did_you_mean(wanted, list(by_name))}", root)
        raise error.advising(f"the module offers {names}" if public else None)
    starters = initializers(root)
    if len(working := [op for op in public if op not in starters and not _does_nothing(op)]) == 1:
        return working
    if len(public) == 1 or (public and not any(argument_types(op) or result_types(op) for op in public)):
        return public
    if public:
        raise RunError(f"there is no @main; name one of {names}", root)
    raise RunError(f"there is no function to run{_unknown_function(root)}", root)


def _does_nothing(function: Operation) -> bool:
    first = function.body.first
    return first is None or not (first.next or first.operands or first.successors or function.body.arguments)


def _unknown_function(root: Operation) -> str:
    """The reason, if some op looks like a function."""
    for op in root.walk():
        if not op.definition.defined and op.regions and op.regions[0].blocks and op.attr(SYMBOL_NAME) is not None:
            return f": pyopt has no definition of '{op.name}'"
    return ""


def argument_types(function: Operation) -> tuple[Type, ...]:
    """Those of the values that a caller gives. For a dialect's own type, that is the one that it stands for."""
    handles = handles_of(function)
    pairs = [(argument, handles.get(argument.index)) for argument in function.body.arguments]
    return tuple([plain_type((handle or value).type) for value, handle in pairs if not handle or handle.is_given])


def result_types(function: Operation) -> tuple[Type, ...]:
    interface = FunctionLike.of(function)
    signature = interface.signature(function) if interface else None
    variables = [handle.type for handle in handles_of(function).values() if handle.is_returned]
    return tuple(map(plain_type, [*(signature.results if signature else ()), *variables]))


def check_count(function: Operation, given: int, noun: str = "argument") -> None:
    wanted = len(argument_types(function) if noun == "argument" else result_types(function))
    if function.carried is None and given != wanted:
        counted = f"{wanted} {noun}{'s' * (wanted != 1)}"
        message = f"@{symbol_name(function)} has {counted}, but {given} {'is' if given == 1 else 'are'} given"
        variables = sum([handle.is_given for handle in handles_of(function).values()])
        hint = f"each variable is an argument, and its last value a result after the others; it has {variables}"
        raise RunError(message, function).advising(hint if variables else None)


def is_numeric(type_: Type) -> bool:
    return (isinstance(type_, ShapedType | FloatType | ComplexType) and not holds_objects(type_)) or is_integer(type_)


class WrongArgument(Exception):
    """The message says what was given in place of a value of the argument's type."""


def as_argument(given: Any, type_: Type) -> Any:
    """From an attribute or an array, which must have just that element type, or from Python's numbers and lists."""
    if isinstance(type_, TupleType):
        items = getattr(given, "elements", given)
        if not isinstance(items, list | tuple) or len(items) != len(type_.elements):
            raise WrongArgument("no tuple of that length")
        return tuple(map(as_argument, items, type_.elements))
    if (flat := unnested(type_)) is not type_:
        scalars = as_argument(unpacked(given) if isinstance(given, np.ndarray) else given, flat)
        array = convert(scalars, element_type(type_))
        return MemRef.of(array, type_) if isinstance(type_, MemRefType) else array
    if isinstance(given, Attribute):
        stated = getattr(given, "type", None)
        if is_numeric(type_) and stated is not None and element_type(stated) is not element_type(type_):
            raise WrongArgument(f"'{stated}'")
        given = from_attribute(given, stated or type_)
        given = given if not is_numeric(type_) else convert(given, element_type(type_))
    if not is_numeric(type_):
        return given
    element = element_type(type_)
    is_array = hasattr(given, "__array__")
    array = _as_stored(np.asarray(given), element) if is_array else _from_python(given, element)
    if not is_array and not array.ndim and isinstance(type_, ShapedType) and type_.element_count is not None:
        array = splat(array, [size or 0 for size in type_.shape or ()], element)
    fits = has_shape(array.shape, type_) if isinstance(type_, ShapedType) else not array.ndim
    if array.dtype != dtype_of(element) or not fits:
        raise WrongArgument(_described(array))
    reserve(array.shape)
    if is_odd(element) and (convert(array, element) != array).any():
        raise WrongArgument("a number out of its range")
    return MemRef.of(array, type_) if isinstance(type_, MemRefType) else holder(type_)(array)


def _as_stored(array: Array, element: Type) -> Array:
    """A `.npy` file may have the other byte order, and holds the numbers of a type that NumPy lacks as plain bytes.

    A signless integer takes unsigned ones, since that is what a lowering makes of them.
    """
    dtype = dtype_of(element)
    if array.dtype == np.dtype(f"V{dtype.itemsize}") and not is_standard(dtype):
        return array.view(dtype)
    array = array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))
    is_signless = isinstance(element, IntegerType) and not element.signedness and dtype.kind == "i"
    return array.view(dtype) if is_signless and array.dtype == np.dtype(f"u{dtype.itemsize}") else array


def _from_python(given: Any, element: Type) -> Array:
    numbers = np.array(given, dtype=object)
    kinds = (int,) if is_integer(element) else (int, float) if isinstance(element, FloatType) else (int, float, complex)
    if not all(isinstance(number, kinds) for number in numbers.flat):
        raise WrongArgument(f"{given!r:.40}")
    if not is_integer(element):
        return convert(numbers.astype(kinds[-1]), element)
    array = convert(numbers, element)
    if array.tolist() != numbers.tolist():
        raise WrongArgument("a number out of its range")
    return array


def _described(array: Array) -> str:
    try:
        return f"'{TensorType(array.shape, element_of(array.dtype))}'"
    except Unsupported:
        return f"an array of {array.dtype}"


def arguments_for(function: Operation, given: Sequence[Any]) -> list[Any]:
    return [
        argument_for(function, n, *pair) for n, pair in enumerate(zip(given, argument_types(function), strict=True))
    ]


def argument_for(function: Operation, index: int, given: Any, type_: Type) -> Any:
    which = f"argument {index} of @{symbol_name(function)}"
    try:
        return as_argument(given, type_)
    except WrongArgument as wrong:
        raise RunError(f"{which} must be '{type_}', but got {wrong}", function) from None
    except (ValueError, OverflowError) as fault:
        raise RunError(f"{which} must be '{type_}': {fault}", function) from None
    except Stop as stop:
        raise RunError(f"{which}: {stop}", function, type(stop)) from None


def initializers(module: Operation | None) -> list[Operation]:
    """The ops that run, in this order, as a module is loaded. One without a body names functions to run."""
    ops = [op for op in module.regions[0].ops() if op.definition.meaning is INITIALIZER] if module else []
    return [each for op in ops for each in ([op] if op.regions else possible_targets(op, SymbolTables()))]


def execute(machine: Machine, function: Operation, given: Sequence[Any]) -> tuple[list[Any], list[Any]]:
    """The results of one call, with arrays for memrefs, and the values that the arguments were turned into."""
    check_count(function, len(given))
    try:
        with machine.active():
            machine.body_of(function)
            arguments = arguments_for(function, given)
            passed, variables = with_variables(function, arguments)
            results = [*machine.call(function, passed), *variables]
            hand_out(machine, [*results, *arguments])
            return list(map(_settled, results)), arguments
    except PoisonUsed as poison:
        raise poison.value.error.note(
            f"@{symbol_name(function)} returns a value that depends on it", function
        ) from None
    except FAULTS as fault:
        raise RunError.at(function, as_stop(fault)) from fault


def _load_and_execute(machine: Machine, function: Operation, given: Sequence[Any]) -> tuple[list[Any], list[Any]]:
    for initializer in initializers(function.parent_op):
        execute(machine, initializer, ())
    return execute(machine, function, given)


def execute_strictly(machine: Machine, function: Operation, given: Sequence[Any]) -> tuple[list[Any], list[Any]]:
    """A whole run. What it gives or prints must not depend on an undefined element, such as a quotient by zero."""
    found = _load_and_execute(machine, function, given)
    if machine.limits.leaks is not None and len(makers := leaks(machine)) > machine.limits.leaks:
        count = f"{len(makers)} buffer{' leaks' if len(makers) == 1 else 's leak'}"
        raise RunError.at(makers[0], LimitReached(f"makes a buffer that is never freed; in all, {count}"))
    if machine.suspicion is None:
        return found
    for choices in UNFRIENDLY[:2]:
        other = Machine(machine.limits, choices)
        other.seed, other.weights = machine.seed, machine.weights
        with suppress(RunError):
            again = _load_and_execute(other, function, given)
            if _are_same(found, again) and other.printed_hash == machine.printed_hash:
                continue
        raise machine.suspicion
    return found


@contextmanager
def working_for(function: Operation, machine: Machine) -> Iterator[None]:
    """For work on the arguments or results of `function`. It has the run's limits, and its errors have that place."""
    try:
        with machine.active():
            yield
    except RunError as error:
        raise RunError(error.message, function, error.cause) from None
    except FAULTS as fault:
        raise RunError.at(function, as_stop(fault)) from fault


def _are_same(a: Any, b: Any) -> bool:
    if isinstance(a, list | tuple):
        return all(map(_are_same, a, b))
    if type(a) is MemRef and a.allocation.is_freed:
        return True
    a, b = unpacked(np.asarray(a)), unpacked(np.asarray(b))
    return a.shape == b.shape and bool(are_equal(a, b).all())


def _settled(value: Any) -> Any:
    if type(value) is Poisoned:
        value.look()
    if isinstance(value, Variable):
        return _settled(value.read())
    if type(value) is tuple:
        return tuple(map(_settled, value))
    array = value.array if type(value) is MemRef else value
    return unpacked(array) if type(array) is np.ndarray else array


def machine_of(
    engine: Engine, limits: Limits | None, choices: Choices = USUAL, output: Output | None = None
) -> Machine:
    if engine not in get_args(Engine):
        raise ValueError(f"the engine is 'interpreter' or 'native', and not {engine!r}")
    make = Machine if engine == "interpreter" else service("native_machine")
    return make(limits or Limits(), choices, output)


def run(
    op: Operation,
    *arguments: Any,
    function: str | None = None,
    limits: Limits | None = None,
    engine: Engine = "interpreter",
) -> list[Any]:
    """Run a function, or the one that `--run=function` would take in a module, and return its results.

    A tensor is a NumPy array. An array that is given for a memref is written to.
    """
    results: list[Any] = []
    for entry in entry_points(op, function):
        machine = machine_of(engine, limits, output=sys.stdout.write)
        machine.errors = sys.stderr.write
        results, values = execute_strictly(machine, entry, arguments)
        for given, value in zip(arguments, values, strict=True):
            is_kept = type(value) is MemRef and not value.allocation.is_freed
            if is_kept and isinstance(given, np.ndarray) and given.flags.writeable:
                given[...] = unpacked(value.array)
    return [np.array(result, order="C") if isinstance(result, np.ndarray) else result for result in results]
