"""`--stablehlo-refine-arguments`."""

from __future__ import annotations

from dataclasses import dataclass

from pyopt.definitions.properties import DYNAMIC
from pyopt.dialects.stablehlo import CONSTANT, CUSTOM_CALL
from pyopt.dialects.stablehlo.shape_operands import SHAPE_OPERANDS
from pyopt.dialects.stablehlo.shapes import extents_agree
from pyopt.ir.diagnostics import PassError
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import symbol_name
from pyopt.ir.types import I64, FunctionType, TensorType, Type
from pyopt.ir.values import Value, replace_values
from pyopt.passes.core.type_lists import read_types
from pyopt.passes.stablehlo.conventions import OPERAND_WRAPPER, entry_function, is_named_in
from pyopt.pipeline.passes import Pass, option
from pyopt.rewriting.builder import Builder


@dataclass(frozen=True, kw_only=True)
class RefineArguments(Pass):
    """Give the arguments of the entry function more specific types, for --stablehlo-refine-shapes to spread."""

    name = "stablehlo-refine-arguments"
    anchor = "builtin.module"
    types: tuple[str, ...] = option((), help="The new type of each argument.")

    def run(self, module: Operation) -> bool:
        if (entry := entry_function(module)) is None:
            return False
        old = entry.body.argument_types
        new = read_types(self.types, entry)
        if len(new) != len(old):
            raise PassError(f"number of refinements must match number of op operands {len(new)} vs {len(old)}", entry)
        for index, (before, after) in enumerate(zip(old, new, strict=True)):
            if problem := _problem(before, after):
                raise PassError(f"invalid refinement for argument {index}, {problem} in {before} -> {after}", entry)
        if new != old and is_named_in(module, entry):
            raise PassError(f"@{symbol_name(entry)} is used in the module, which may give it other arguments", entry)
        builder, pairs = Builder(entry.body, entry.body.first, entry), zip(entry.body.arguments, new, strict=True)
        refined = {value: type_ for value, type_ in pairs if isinstance(type_, TensorType) and type_ is not value.type}
        wrappers = {argument: _wrapper(builder, argument, type_) for argument, type_ in refined.items()}
        replace_values({argument: wrapper.result for argument, wrapper in wrappers.items()})
        for argument, wrapper in wrappers.items():
            wrapper.set_operand(0, argument)
            argument.type = refined[argument]
        entry["function_type"] = FunctionType(new, entry["function_type"].results)
        return new != old


def _problem(old: Type, new: Type) -> str | None:
    if old is new:
        return None
    if not (isinstance(old, TensorType) and isinstance(new, TensorType)):
        return "refinement must be a tensor"
    if old.element is not new.element:
        return "refinement element types must match"
    if new.shape is None:
        return "refinement must be ranked"
    if old.shape is None:
        return None
    if len(old.shape) != len(new.shape):
        return "refinement rank must match operand rank"
    if any(before not in (None, after) for before, after in zip(old.shape, new.shape, strict=True)):
        return "refinement dimension sizes must match for static dimensions"
    return None if extents_agree(old, new) else "refinement dimension sizes must be within the bounds"


def _wrapper(builder: Builder, argument: Value, type_: TensorType) -> Operation:
    """It gives the argument's users a value of the old type, so the function stays valid."""
    sizes = [DYNAMIC if size is None else size for size in type_.shape or ()]
    shape = builder.create(CONSTANT, value=DenseElementsAttr.of(TensorType((len(sizes),), I64), sizes))
    return builder.create(
        CUSTOM_CALL,
        [argument, shape.result],
        call_target_name=OPERAND_WRAPPER,
        attributes={SHAPE_OPERANDS: DenseElementsAttr.of(TensorType((1,), I64), [1])},
        result_types=[argument.type],
    )
