"""`--tf-promote-var-handles-to-args`, `--tf-resource-op-lifting` and `--tf-promote-resources-to-args`.

They work on the functions that nothing in the module names, since a caller could pass one variable for two.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from pyopt.definitions.passing import plain_body
from pyopt.dialects import tf
from pyopt.dialects.shared.functions import parameter_attributes
from pyopt.dialects.shared.signatures import add_arguments
from pyopt.dialects.tf.casts import as_type, copied
from pyopt.dialects.tf.records import records
from pyopt.dialects.tf.rules.control import drop_idle_results, drop_invariants
from pyopt.dialects.tf.variables import ANONYMOUS, first_aliases, variable_types
from pyopt.dialects.tf_saved_model import bound_global
from pyopt.dialects.tf_type import is_resource
from pyopt.dialects.tf_type.shapes import subtypes_of
from pyopt.ir.attributes import NO_ATTRIBUTES, ArrayAttr, Attribute, IntegerAttr, StringAttr
from pyopt.ir.blocks import Block
from pyopt.ir.diagnostics import PassError
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SymbolTables, symbol_name
from pyopt.ir.types import I1, FunctionType, TensorType, Type, element_type
from pyopt.ir.values import BlockArgument, OpResult, Value, replace_values
from pyopt.passes.tf.functions import functions_with_bodies, named_symbols
from pyopt.passes.tf.terms import integers
from pyopt.pipeline.passes import Pass
from pyopt.rewriting.builder import Builder
from pyopt.rewriting.replacer import Replacer
from pyopt.rewriting.rewriter import Rewriter

HANDLE, READ, ASSIGN, HAS_VALUE = records("VarHandleOp ReadVariableOp AssignVariableOp VarIsInitializedOp")
_REGION_OPS = (tf.IF_REGION, tf.CASE_REGION, tf.WHILE_REGION)
State = dict[Value, Value]
"""The value of each variable, by its handle."""


def _entries(module: Operation) -> list[Operation]:
    named = named_symbols(module)
    return [function for function in functions_with_bodies(module) if function not in named and plain_body(function)]


def _annotate(function: Operation, name: str, values: dict[int, Attribute]) -> None:
    stated = parameter_attributes(function, "arg_attrs", len(function.body.arguments))
    new = [each.updated({name: values[index]}) if index in values else each for index, each in enumerate(stated)]
    function.set_attr("arg_attrs", ArrayAttr(tuple(new)) if any(new) else None)


def _name_of(op: Operation) -> Hashable:
    """None for an op that makes another variable each time."""
    name = op["shared_name"]
    return None if name == ANONYMOUS else (op["container"] or "localhost", name) if name else op


@dataclass(frozen=True, kw_only=True)
class PromoteVarHandlesToArgs(Pass):
    """Have each entry function take, as further arguments, the variables that it finds by their names."""

    name = "tf-promote-var-handles-to-args"
    anchor = "builtin.module"

    def run(self, module: Operation) -> bool:
        handles = {f: [op for op in f.walk() if op.definition is HANDLE] for f in functions_with_bodies(module)}
        entries = dict.fromkeys(_entries(module) if any(handles.values()) else ())
        staying = {_name_of(op) for function, ops in handles.items() if function not in entries for op in ops} | {None}
        promoted = {function: [op for op in handles[function] if _name_of(op) not in staying] for function in entries}
        for function, ops in promoted.items():
            firsts = {_name_of(op): op for op in reversed(ops)}
            types = {name: firsts[name].result.type for name in map(_name_of, ops)}
            arguments = dict(zip(types, add_arguments(function, list(types.values())), strict=True))
            start = len(function.body.arguments) - len(arguments)
            names = [StringAttr(firsts[name]["shared_name"]) for name in arguments]
            _annotate(function, "tf.resource_name", dict(enumerate(names, start)))
            replacer = Replacer(Rewriter())
            for op in ops:
                replacer.replace(op, [as_type(Builder.before(op), arguments[_name_of(op)], op.result.type)])
            replacer.finish()
        return any(promoted.values())


@dataclass(frozen=True, kw_only=True)
class ResourceOpLifting(Pass):
    """Have each entry function read its variables once at its start, and assign them once at its end."""

    name = "tf-resource-op-lifting"
    anchor = "builtin.module"

    def run(self, module: Operation) -> bool:
        liftings = [_Lifting(function) for function in _entries(module) if _has_variables(function)]
        for lifting in liftings:
            lifting.run()
        return bool(liftings)


@dataclass(frozen=True, kw_only=True)
class PromoteResourcesToArgs(Pass):
    """Have each entry function take the first value of each variable, and return its last after the results."""

    name = "tf-promote-resources-to-args"
    anchor = "builtin.module"

    def run(self, module: Operation) -> bool:
        functions = [function for function in _entries(module) if _has_variables(function)]
        for function in functions:
            _promote(function, _Lifting(function))
        return bool(functions)


def _has_variables(function: Operation) -> bool:
    return any(map(is_resource, function.body.argument_types)) or any(op.definition is HANDLE for op in function.walk())


def _promote(function: Operation, lifting: _Lifting) -> None:
    """An argument that is bound to a global tensor stays."""
    state, body, symbols = lifting.run(), function.body, SymbolTables()
    handles = [handle for handle in lifting.types if not bound_global(function, handle.index, symbols)]
    if untyped := [handle for handle in handles if lifting.same.get(handle, handle) not in state]:
        message = f"argument {untyped[0].index} of @{symbol_name(function)} is a variable of no known type"
        raise PassError(f"{message}; --tf-refine-arguments states it", function)
    lasts = [state[lifting.same.get(handle, handle)] for handle in handles]
    count = len(body.terminator.operands)
    body.terminator.set_operands([*body.terminator.operands, *lasts])
    replacer = Replacer(Rewriter())
    for handle in handles:
        handle.type = lifting.types[lifting.same.get(handle, handle)] or handle.type
        for op in handle.users:
            replacer.replace(op, [handle] if op.definition is READ else [])
    replacer.finish()
    if function["res_attrs"]:
        function["res_attrs"] = [*function["res_attrs"], *[NO_ATTRIBUTES] * len(lasts)]
    _annotate(function, "tf.aliasing_output", {h.index: IntegerAttr(n) for n, h in enumerate(handles, count)})
    function["function_type"] = FunctionType(body.argument_types, body.terminator.operand_types)


class _Lifting:
    """Follows the value of each variable through one function. A branch or a loop hands on those that it assigns."""

    def __init__(self, function: Operation) -> None:
        self.function = function
        self.types = variable_types(function, SymbolTables())
        arguments, firsts = function.body.arguments, first_aliases(function)
        self.same: dict[BlockArgument, BlockArgument] = {
            handle: arguments[firsts[handle.index]] for handle in self.types if firsts[handle.index] != handle.index
        }
        """For an argument that is the same variable as an earlier one, that one."""
        self.assigned: dict[Operation, dict[Value, None]] = {}
        self.replacements: dict[Value, Value] = {}
        self.done: list[Operation] = []

    def run(self) -> State:
        """Returns the last values."""
        body = self.function.body
        self._forward_handles()
        start = Builder(body, body.first, self.function)
        typed = {handle: type_ for handle, type_ in self.types.items() if type_ and handle not in self.same}
        firsts: State = {
            handle: start.create(READ, handle, result_types=[type_]).result for handle, type_ in typed.items()
        }
        state = self._follow(list(body)[len(firsts) :], dict(firsts))
        end = Builder.before(body.terminator)
        for handle, first in firsts.items():
            if state[handle] is not first:
                end.create(ASSIGN, handle, state[handle], result_types=[])
        replace_values(self.replacements)
        for op in reversed(self.done):
            op.erase()
        return state

    def _forward_handles(self) -> None:
        """Afterwards each op that reads or assigns has an argument or a `VarHandleOp` for its operand."""
        replace_values(dict(self.same.items()))
        for op in reversed(list(self.function.walk())):
            if op.definition in _REGION_OPS and any(map(is_resource, op.result_types)):
                (drop_invariants if op.definition is tf.WHILE_REGION else drop_idle_results)(op, Rewriter.before(op))
        for op in self.function.walk():
            copies: State = {r: source for r in op.results if is_resource(r.type) and (source := copied(r))}
            if copies:
                replace_values(copies)
                Rewriter().erase_operands(op, {result.index for result in op.results if result in copies})
                op.set_results([result for result in op.results if result not in copies])
                if not op.results:
                    op.erase()
            elif op.definition is ASSIGN:
                for outer in op.ancestors():
                    self.assigned.setdefault(outer, {})[op.operands[0]] = None

    def _follow(self, ops: Sequence[Operation], state: State) -> State:
        for op in ops:
            if op.definition in (READ, ASSIGN, HAS_VALUE) and [*filter(self._is_own, op.operands)] == [op.operands[0]]:
                self._access(op, state)
            elif op.definition is HANDLE and _name_of(op) is None:
                self.done.append(op)
            elif any(self._is_own(value) for value in op.operands):
                raise op.error("takes a variable, whose value cannot be followed through it")
            elif op.definition in _REGION_OPS:
                self._thread(op, state)
            elif user := next((o for o in op.walk() if any(map(self._is_own, o.operands))), None):
                raise user.error(f"takes a variable inside a '{op.name}', out of which it cannot be lifted")
        return state

    def _is_own(self, value: Value) -> bool:
        maker = value.produced_by(HANDLE)
        return value in self.types or (maker is not None and _name_of(maker) is None)

    def _access(self, op: Operation, state: State) -> None:
        handle, builder = op.operands[0], Builder.before(op)
        if op.definition is ASSIGN:
            state[handle] = self.replacements.get(op["value"], op["value"])
        elif op.definition is HAS_VALUE:
            has_value = integers(builder, handle in state or handle in self.types, I1)
            self.replacements[op.result] = as_type(builder, has_value, op.result.type)
        elif handle in state:
            self.replacements[op.result] = as_type(builder, state[handle], op.result.type)
        else:
            raise op.error("reads a variable that has no value")
        self.done.append(op)

    def _thread(self, op: Operation, state: State) -> None:
        inside = {inner.result for inner in op.walk() if inner.definition is HANDLE} if op in self.assigned else set()
        handles = [handle for handle in self.assigned.get(op, ()) if self._is_own(handle) and handle not in inside]
        if any(handle not in state for handle in handles):
            raise op.error("assigns a variable that has no value before it")
        types = [_held_type(handle, state[handle]) for handle in handles]
        if op.definition is tf.WHILE_REGION:
            op.set_operands([*op.operands, *[state[handle] for handle in handles]])
        for block in [region.entry for region in op.regions]:
            self._thread_block(op, block, dict(state), dict(zip(handles, types, strict=True)))
        op.set_results([*op.results, *[OpResult(type_, op, 0) for type_ in types]])
        state.update(zip(handles, op.results[len(op.results) - len(handles) :], strict=True))
        op.attributes = tf.lasting_attributes(op) if handles else op.attributes

    def _thread_block(self, op: Operation, block: Block, state: State, types: dict[Value, Type]) -> None:
        """A condition that assigns a variable must yield all the values to go on with."""
        is_loop, last, own = op.definition is tf.WHILE_REGION, block.terminator, list(block.arguments)
        if is_loop:
            state |= {handle: block.add_argument(type_, op.location) for handle, type_ in types.items()}
        before = [state[handle] for handle in types]
        self._follow(list(block), state)
        after = [state[handle] for handle in types]
        if not (is_loop and block is op.body and len(last.operands) == 1):
            last.set_operands([*last.operands, *after])
        elif after != before:
            last.set_operands([*last.operands, *own, *after])


def _held_type(handle: Value, value: Value) -> Type:
    return (*subtypes_of(handle.type), TensorType(None, element_type(value.type)))[0]
