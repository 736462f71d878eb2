"""One state of a program. What takes time in proportion to a whole module is done once, and not for each run."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from pyopt.analysis.calls import reachable
from pyopt.analysis.references import possible_targets, referrers
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SymbolTables, visibility
from pyopt.ir.types import FunctionType
from pyopt.running.functions import (
    Path,
    argument_types,
    execute,
    functions_in,
    initializers,
    is_function,
    name_in_path,
    result_types,
)
from pyopt.running.interpreter import Machine
from pyopt.running.meanings import Global
from pyopt.running.samples import uses_fast_math


def path_of(symbol: Operation) -> Path:
    """The names that lead to it from the root."""
    ops = [symbol, *symbol.ancestors()][-2::-1] or [symbol] * is_function(symbol)
    return tuple([name for name in map(name_in_path, ops) if name is not None])


def functions_of(unit: Operation) -> dict[Path, Operation]:
    return {path_of(unit): unit} if is_function(unit) else dict(functions_in(unit, path_of(unit)))


def is_public(symbol: Operation | None) -> bool:
    return symbol is not None and visibility(symbol) == "public"


def signature_of(function: Operation) -> FunctionType:
    return FunctionType(argument_types(function), result_types(function))


def facade_of(function: Operation, signature: FunctionType) -> Operation | None:
    dialect = function.definition.dialect
    facade = getattr(dialect and dialect.load("semantics"), "facade", None)
    return facade(function, signature) if facade else None


def assembled(root: Operation, stand_ins: Mapping[Operation, Operation]) -> Operation:
    """That op with each stand-in in its place. It is a copy if there are any."""
    return twins_in_copy(root, stand_ins)[root] if stand_ins else root


def twins_in_copy(root: Operation, stand_ins: Mapping[Operation, Operation]) -> dict[Operation, Operation]:
    """For each op of `root`, its twin in a copy that has the stand-ins."""
    twins = dict(zip(root.walk(), root.clone().walk(), strict=True))
    for original in [op for op in twins if op in stand_ins]:
        twins[original] = put_in_place(stand_ins[original].clone(), twins[original])
    return twins


def put_in_place(op: Operation, twin: Operation) -> Operation:
    assert twin.block is not None
    twin.block.insert(op, twin)
    twin.detach()
    return op


class Index:
    """What is known of the symbols in `root`. It holds for as long as they change only by `add`."""

    def __init__(self, root: Operation) -> None:
        self.root = root
        self.symbols = SymbolTables()
        self.functions = functions_of(root)
        self.loaded: dict[Operation | None, dict[Operation, Any]] = {}
        """By module, the globals as its initializers leave them, if every run can start from those."""

    @cached_property
    def is_fast(self) -> bool:
        return uses_fast_math(self.root)

    @cached_property
    def variables(self) -> dict[Path, Operation]:
        """The globals that a call may change."""
        modules = dict.fromkeys([function.parent_op for function in self.functions.values()])
        ops = [op for module in modules if module for op in module.regions[0].ops() if not op.definition.is_function]
        meanings = [(op, op.definition.meaning) for op in ops if op.carried is None]
        return {path_of(op): op for op, meaning in meanings if isinstance(meaning, Global) and meaning.may_change(op)}

    def variables_of(self, function: Operation) -> list[Path]:
        """Those that it refers to, at any distance."""
        found = self.reach(function, {})[1:] if self.variables else []
        return [path for path in map(path_of, found) if path in self.variables]

    def reach(self, function: Operation, stand_ins: Mapping[Operation, Operation]) -> list[Operation]:
        """That function, and the symbols that it refers to at any distance."""

        def targets(symbol: Operation) -> list[Operation]:
            users = referrers(stand_ins.get(symbol, symbol))
            return [target for user in users for target in possible_targets(user, self.symbols)]

        return [stand_ins.get(symbol, symbol) for symbol in reachable([function], targets)]

    def add(self, symbol: Operation) -> None:
        """Put one more into the root, which must lack its name."""
        self.symbols.table(self.root).insert(symbol)
        self.functions |= functions_of(symbol) if is_function(symbol) else {}
        vars(self).pop("users", None)

    @cached_property
    def users(self) -> dict[Path, list[Path]]:
        """For each variable, the public functions that refer to it."""
        found: dict[Path, list[Path]] = {path: [] for path in self.variables}
        for path, function in self.functions.items():
            for variable in self.variables_of(function) if is_public(function) else ():
                found[variable].append(path)
        return found


class Version:
    """The program of `index`, in which each of `stand_ins` is run in the place of a function or an initializer.

    `signatures` are those that functions had before they were lowered to another dialect. If that has a function
    `facade(function, signature)` in its `semantics`, they are called through the op that it makes, as they were then.
    """

    def __init__(
        self,
        index: Index,
        stand_ins: Mapping[Operation, Operation] | None = None,
        signatures: Mapping[Path, FunctionType] | None = None,
    ) -> None:
        self.index = index
        self.stand_ins = stand_ins or {}
        self.signatures = signatures or {}
        self._facades: dict[Path, Operation] = {}

    @classmethod
    def of(cls, root: Operation) -> Version:
        return cls(Index(root))

    def function(self, path: Path) -> Operation | None:
        found = self.index.functions.get(path)
        function = found and self.stand_ins.get(found, found)
        if function is None or path not in self.signatures:
            return function
        if path not in self._facades:
            self._facades[path] = facade_of(function, self.signatures[path]) or function
        return self._facades[path]

    def is_lowering(self, path: Path, other: Operation) -> bool:
        """Whether that function can be called as `other` is, though its own type differs."""
        function = self.function(path)
        return function is not None and facade_of(function, signature_of(other)) is not None

    def called_by(self, signatures: Mapping[Path, FunctionType]) -> Version:
        if not signatures:
            return self
        twin = Version(self.index, self.stand_ins, signatures)
        twin.is_fast = self.is_fast
        return twin

    def replacing(self, function: Operation, stand_in: Operation) -> Version:
        later = Version(self.index, {**self.stand_ins, function: stand_in})
        later.is_fast = self.is_fast or uses_fast_math(stand_in)
        return later

    def reach(self, path: Path) -> list[Operation]:
        return self.index.reach(self.index.functions[path], self.stand_ins)

    def assembled(self) -> Operation:
        return assembled(self.index.root, self.stand_ins)

    @cached_property
    def is_fast(self) -> bool:
        return self.index.is_fast or any(map(uses_fast_math, self.stand_ins.values()))

    def load(self, machine: Machine, module: Operation | None) -> None:
        """Bring a machine into the state in which the functions of `module` are called."""
        machine.symbols, machine.stand_ins = self.index.symbols, self.stand_ins
        if (loaded := self.index.loaded.get(module)) is None or machine.choices.noise:
            steps = machine.steps_left
            for initializer in (ops := initializers(module)):
                execute(machine, initializer, ())
            machine.steps_left, loaded = steps, dict(machine.globals)
            is_fixed = all(isinstance(value, int | np.generic | np.ndarray) for value in loaded.values())
            if is_fixed and not (ops and (machine.has_chosen or machine.has_printed or machine.choices.noise)):
                self.index.loaded[module] = loaded
        machine.globals = ChainMap({}, loaded)
