"""`--tfrt-remove-tf-if-const-args`."""

from __future__ import annotations

from dataclasses import dataclass

from pyopt.dialects import func, tf
from pyopt.dialects._functions import signature
from pyopt.ir.attributes import ArrayAttr, StringAttr, SymbolRefAttr, TypeAttr
from pyopt.ir.blocks import Block, Region
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SYMBOL_NAME, VISIBILITY, SymbolTable, symbol_name
from pyopt.ir.types import FunctionType
from pyopt.pipeline.passes import Pass
from pyopt.rewriting.builder import Builder

_BRANCHES = ("then_branch", "else_branch")


@dataclass(frozen=True, kw_only=True)
class RemoveTFIfConstArgs(Pass):
    """Move the constant inputs of each tf.If into wrappers around its branches."""

    name = "tfrt-remove-tf-if-const-args"
    anchor = "builtin.module"

    def run(self, module: Operation) -> bool:
        table, rewritten = SymbolTable(module), 0
        for function in [op for op in module.body if op.definition is func.FUNC and op.regions[0].blocks]:
            for op in function.body:
                if op.definition is tf.IF and op.carried is None and (constants := _constant_inputs(op)):
                    _rewrite(op, constants, f"_removed_const_args_{rewritten}", table, function)
                    rewritten += 1
        self.count("tf.If ops rewritten", rewritten)
        return bool(rewritten)


def _constant_inputs(op: Operation) -> dict[int, Operation]:
    """By position among the inputs, which follow the condition."""
    sources = enumerate([value.defining_op for value in op.operands[1:]])
    return {index: source for index, source in sources if source and source.definition is tf.CONST}


def _branch(op: Operation, which: str, table: SymbolTable) -> Operation:
    reference = op.attr(which)
    branch = table.get(reference.root) if isinstance(reference, SymbolRefAttr) and not reference.nested else None
    if branch is None or branch.definition is not func.FUNC:
        raise op.error(f"'{which}' refers to an undefined function: {reference}")
    if len(signature(branch).inputs) != len(op.operands) - 1:
        raise op.error(f"expects '{which}' to have {len(op.operands) - 1} input(s)")
    return branch


def _rewrite(op: Operation, constants: dict[int, Operation], suffix: str, table: SymbolTable, host: Operation) -> None:
    wrappers: dict[Operation, str] = {}
    for which, branch in [(which, _branch(op, which, table)) for which in _BRANCHES]:
        if branch not in wrappers:
            wrappers[branch] = table.insert(_wrapper(branch, constants, suffix), before=host)
        op.set_attr(which, SymbolRefAttr(wrappers[branch]))
    op.set_operands([value for index, value in enumerate(op.operands, -1) if index not in constants])
    if isinstance(types := op.attr("Tin"), ArrayAttr):
        op.set_attr("Tin", ArrayAttr(tuple([t for index, t in enumerate(types.elements) if index not in constants])))


def _wrapper(branch: Operation, constants: dict[int, Operation], suffix: str) -> Operation:
    name, type_, body = symbol_name(branch) or "", signature(branch), Block()
    builder = Builder(body, origin=branch)
    arguments = [
        builder.clone(constants[index]).result if index in constants else body.add_argument(input_, branch.location)
        for index, input_ in enumerate(type_.inputs)
    ]
    settings = dict.fromkeys(["config", "config_proto", "executor_type"], StringAttr(""))
    call = builder.create(
        tf.STATEFUL_PARTITIONED_CALL,
        *arguments,
        result_types=type_.results,
        properties={**settings, "f": SymbolRefAttr(name)},
    )
    builder.create(func.RETURN, *call.results)
    properties = {
        SYMBOL_NAME: StringAttr(name + suffix),
        VISIBILITY: StringAttr("private"),
        "function_type": TypeAttr(FunctionType(body.argument_types, type_.results)),
    }
    wrapper = Operation.create(func.FUNC, properties=properties, regions=[Region([body])])
    wrapper.locate_at(branch)
    return wrapper
