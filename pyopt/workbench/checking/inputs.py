"""What a user chooses for a check: the functions, and real arguments."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from pyopt.ir.diagnostics import PassError, did_you_mean
from pyopt.ir.operations import Operation
from pyopt.ir.types import I1, ShapedType, TensorType, Type
from pyopt.running.arrays import element_of
from pyopt.running.functions import Path, argument_for, check_count, entry_points, is_numeric, working_for
from pyopt.running.interpreter import Machine
from pyopt.running.literals import read_input
from pyopt.running.samples import sample_arguments
from pyopt.workbench.checking.outcomes import as_taken
from pyopt.workbench.checking.trials import Call
from pyopt.workbench.checking.versions import path_of


class Selection:
    """The functions to check, named as for `--run`. Without names it is all, or with `takes_entry` the entry point."""

    def __init__(self, names: Sequence[str] = (), *, takes_entry: bool = False) -> None:
        self.names = [name.replace("::@", "::").removeprefix("@") for name in names]
        self.takes_entry = takes_entry and not names
        self._met: set[str] = set()

    def start(self, root: Operation, *, afresh: bool = False) -> None:
        """`afresh` is for another program, which has an entry point of its own."""
        if self.takes_entry and (afresh or not self.names):
            self.names = ["::".join(path_of(function)) for function in entry_points(root)]

    def of(self, paths: Iterable[Path]) -> list[Path]:
        if not self.names:
            return list(paths)
        spelled = {path: {"::".join(path), path[-1]} for path in paths}
        self._met.update(*spelled.values())
        return [path for path, names in spelled.items() if not names.isdisjoint(self.names)]

    def finish(self) -> None:
        """Refuse a name that no function had."""
        for name in self.names:
            if name not in self._met:
                raise PassError(f"there is no function @{name} with a body{did_you_mean(name, sorted(self._met))}")


class Inputs(NamedTuple):
    """The texts of `--input`. With a seed, the arguments that they leave open are made up."""

    texts: Sequence[str]
    seed: int | None = None

    def read(self, function: Operation, types: Sequence[Type]) -> list[Any]:
        """An array for each text, or the type of what to make up."""
        if self.seed is None or len(self.texts) > len(types):
            check_count(function, len(self.texts))
        with working_for(function, Machine()):
            return [self._value(function, n, *pair) for n, pair in enumerate(zip(self.texts, types, strict=False))]

    def _value(self, function: Operation, index: int, text: str, type_: Type) -> Any:
        if isinstance(given := read_input(text, type_, self.seed is not None), Type):
            return given
        return as_taken(argument_for(function, index, given, type_), type_)


def with_given(given: Sequence[Any], call: Call, *, is_finite: bool) -> list[Any]:
    """The arguments of a call: those that are `given`, and the others made up under its seed."""
    stated = {n: item for n, item in enumerate(given) if not isinstance(item, Type)}
    types = [I1 if n in stated else type_ for n, type_ in enumerate(call.types)]
    values = sample_arguments(types, call.seed, finite=is_finite)
    return [as_taken(stated[n], call.types[n]) if n in stated else value for n, value in enumerate(values)]


def exact_type(value: Any, type_: Type) -> Type:
    """The type with the static shape of a value that is given for `type_`."""
    if isinstance(value, Type):
        return value
    if isinstance(type_, ShapedType):
        return TensorType(value.shape[: None if type_.shape is None else len(type_.shape)], type_.element)
    is_buffer = hasattr(value, "dtype") and not is_numeric(type_)
    return TensorType(value.shape, element_of(value.dtype)) if is_buffer else type_
