"""`--tf-refine-arguments`, and `--tf-require-static-arguments`, which asks for it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from pyopt.dialects import tf
from pyopt.dialects.shared.functions import parameter_attributes
from pyopt.dialects.tf.casts import as_type
from pyopt.dialects.tf.variables import handle_to
from pyopt.dialects.tf_executor.graphs import GRAPH
from pyopt.dialects.tf_executor.islands import new_island
from pyopt.dialects.tf_saved_model import bound_global
from pyopt.dialects.tf_type import is_resource
from pyopt.dialects.tf_type.shapes import SHAPES, are_alike, subtypes_of
from pyopt.ir.blocks import Block
from pyopt.ir.diagnostics import PassError
from pyopt.ir.elements import is_numeric
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SymbolTables, symbol_name, visibility
from pyopt.ir.types import FunctionType, TensorType, Type
from pyopt.ir.values import Value
from pyopt.passes.core.type_lists import read_types
from pyopt.passes.tf.functions import functions_with_bodies, named_symbols
from pyopt.pipeline.passes import Pass, option
from pyopt.rewriting.builder import Builder
from pyopt.rewriting.refinement import abides_by


@dataclass(frozen=True, kw_only=True)
class TFRefineArguments(Pass):
    """Give the arguments of the entry function more specific types, for --tf-shape-inference to spread."""

    name = "tf-refine-arguments"
    anchor = "builtin.module"
    types: tuple[str, ...] = option((), help="The new type of each argument, or for a resource that of its variable.")

    def run(self, module: Operation) -> bool:
        entry, symbols = entry_function(module), SymbolTables()
        types, given = list(entry.body.argument_types), read_types(self.types, entry)
        places = [index for index in range(len(types)) if not bound_global(entry, index, symbols)]
        if len(given) != len(places):
            raise PassError(f"@{symbol_name(entry)} has {len(places)} argument(s), but types has {len(given)}", entry)
        for index, type_ in zip(places, given, strict=True):
            types[index] = handle_to(type_) if is_resource(types[index]) and not is_resource(type_) else type_
        return refine_arguments(entry, types)


class RequireStaticArguments(Pass):
    """Fail at a public function that computes with an argument whose shape is open."""

    name = "tf-require-static-arguments"
    anchor = "builtin.module"

    def run(self, module: Operation) -> bool:
        for function in [op for op in functions_with_bodies(module) if visibility(op) == "public"]:
            if found := [argument for argument in function.body.arguments if _needs_shape(argument)]:
                which = f"argument {found[0].index} of @{symbol_name(function)}"
                error = PassError(f"{which} is '{found[0].type}', and StableHLO needs its shape", function)
                raise error.advising(_how_to_refine(function))
        return False


def _needs_shape(argument: Value) -> bool:
    """A branch, a loop or a call only passes it on."""
    type_ = argument.type
    is_open = isinstance(type_, TensorType) and is_numeric(type_.element) and type_.element_count is None
    kinds = [user.definition for user in argument.users if not user.regions] if is_open else []
    return any(kind.dialect is tf.tf and not kind.is_terminator and kind not in tf.CALLS for kind in kinds)


def _how_to_refine(function: Operation) -> str:
    arguments, symbols = function.body.arguments, SymbolTables()
    stated = parameter_attributes(function, "arg_attrs", len(arguments))
    own = [each for each in arguments if not bound_global(function, each.index, symbols)]
    types = ",".join([str(each.type) for each in own if "tf.resource_name" not in stated[each.index]])
    advice = f"put the sizes into --tf-refine-arguments='types={types}', and give that first"
    if any("tf.aliasing_output" in each for each in stated):
        advice += "; a SavedModel, or a function whose variables were made constants, has the shapes of its weights"
    return advice


def entry_function(module: Operation) -> Operation:
    """`main`, or else the only public function, of those that take arguments if any do."""
    functions = functions_with_bodies(module)
    found = [op for op in functions if symbol_name(op) == "main"]
    found = found or [op for op in functions if visibility(op) == "public"] or functions
    found = [op for op in found if op.body.arguments] or found
    if len(found) != 1:
        raise PassError(f"there is no @main, and {len(found)} functions could be the entry", module)
    return found[0]


def refine_arguments(entry: Operation, types: Sequence[Type]) -> bool:
    """Each keeps what its own type says. Returns whether any changed."""
    old: FunctionType = entry["function_type"]
    new = [_refined(entry, index, *pair) for index, pair in enumerate(zip(old.inputs, types, strict=True))]
    if tuple(new) != old.inputs and entry in named_symbols(entry.parent_op or entry):
        raise PassError(f"@{symbol_name(entry)} is used in the module, which may give it other arguments", entry)
    for argument, type_ in zip(entry.body.arguments, new, strict=True):
        for user in argument.users if type_ is not argument.type else ():
            if not abides_by(user, SHAPES):
                argument.type, stated = type_, argument.type
                cast, argument.type = cast_before(user, argument, stated), stated
                user.set_operands([cast if operand is argument else operand for operand in user.operands])
        argument.type = type_
    entry["function_type"] = FunctionType(tuple(new), old.results)
    return tuple(new) != old.inputs


def _refined(entry: Operation, index: int, old: Type, new: Type) -> Type:
    is_alike = not (subtypes_of(old) and subtypes_of(new)) or are_alike(subtypes_of(old), subtypes_of(new))
    if not is_alike or not SHAPES.agree(old, new):
        raise PassError(f"argument {index} of @{symbol_name(entry)} is '{old}', so it cannot be '{new}'", entry)
    return SHAPES.merge(old, new) or old


def cast_before(user: Operation, value: Value, type_: Type) -> Value:
    """For a node of a graph, the cast gets an island of its own."""
    builder, holder = Builder.before(user), user.parent_op
    if holder is None or holder.definition is not GRAPH:
        return as_type(builder, value, type_)
    body = Block()
    cast = as_type(Builder(body, origin=user), value, type_)
    return builder.insert(new_island(user, (), body, [cast])).results[0]
