"""`--tf-saved-model-lower-globals-to-mlprogram`."""

from __future__ import annotations

from pyopt.dialects import ml_program
from pyopt.dialects.shared.signatures import drop_arguments
from pyopt.dialects.tf.casts import as_type
from pyopt.dialects.tf_saved_model import GLOBAL_TENSOR, SESSION_INITIALIZER, is_exported
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SYMBOL_NAME, VISIBILITY, SymbolTables
from pyopt.ir.values import BlockArgument, Value, replace_values
from pyopt.passes.tf.functions import functions_with_bodies
from pyopt.passes.tf.global_tensors import Bindings
from pyopt.passes.tf.resource_lifting import ASSIGN, READ
from pyopt.pipeline.passes import Pass
from pyopt.rewriting.builder import Builder


class LowerGlobalsToMLProgram(Pass):
    """Make an `ml_program.global` of each variable of a SavedModel that is only read and assigned where it is bound."""

    name = "tf-saved-model-lower-globals-to-mlprogram"
    anchor = "builtin.module"

    def run(self, module: Operation) -> bool:
        if not any(op.definition in (GLOBAL_TENSOR, SESSION_INITIALIZER) for op in module.body):
            return False
        bindings = Bindings(module)
        lowered = {op: handles for op, handles in bindings.arguments.items() if _can_lower(op, handles, bindings)}
        gone = {handle: None for handles in lowered.values() for handle in handles}
        replace_values({old: new for op, handles in lowered.items() for old, new in _lower(op, handles).items()})
        for op in [*lowered, *[user for handle in gone for user in handle.users]]:
            op.erase()
        for function in functions_with_bodies(module):
            if places := {argument.index for argument in function.body.arguments if argument in gone}:
                drop_arguments(function, (), places)
        idle = [op for op in module.body if op.definition is SESSION_INITIALIZER and _does_nothing(op)]
        for op in idle:
            op.erase()
        return bool(lowered or idle)


def _can_lower(tensor: Operation, handles: list[BlockArgument], bindings: Bindings) -> bool:
    type_, users = tensor["type"], [user for handle in handles for user in handle.users]
    return (
        getattr(tensor["value"], "type", None) is type_
        and bindings.named.isdisjoint([tensor, *[handle.block.parent_op for handle in handles]])
        and all(
            op.definition is READ or (op.definition is ASSIGN and op["value"].type is type_ and tensor["is_mutable"])
            for op in users
        )
    )


def _lower(tensor: Operation, handles: list[BlockArgument]) -> dict[Value, Value]:
    """Puts the new ops beside the old, and returns what takes the place of each value that is read."""
    type_, named, loaded = tensor["type"], {"global": tensor[SYMBOL_NAME]}, dict[Value, Value]()
    for op in [user for handle in handles for user in handle.users]:
        b = Builder.before(op)
        if op.definition is ASSIGN:
            b.create(ml_program.STORE, op["value"], **named)
        else:
            value = b.create(ml_program.LOAD, **named, result_types=[type_]).result
            loaded[op.result] = as_type(b, value, op.result.type)
    parts = {name: tensor[name] for name in (SYMBOL_NAME, "type", "value", "is_mutable")}
    parts[VISIBILITY] = "public" if is_exported(tensor) else "private"
    Builder.before(tensor).create(ml_program.GLOBAL, **parts)
    return loaded


def _does_nothing(initializer: Operation) -> bool:
    symbols = SymbolTables()
    functions = [symbols.resolve(initializer, name) for name in initializer["initializers"]]
    return all(op and op.regions and len(list(op.walk())) == 2 for op in functions)
