"""`--tf-region-control-flow-to-functional`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from pyopt.analysis.captures import captured_by
from pyopt.dialects import func, tf
from pyopt.dialects.tf.casts import copied, original
from pyopt.dialects.tf.records import record
from pyopt.dialects.tf_executor.islands import remap
from pyopt.ir.attributes import FALSE, TRUE, ArrayAttr, Attribute, StringAttr, SymbolRefAttr
from pyopt.ir.blocks import Block
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SymbolTables
from pyopt.ir.values import Value
from pyopt.passes.tf.functions import new_function
from pyopt.pipeline.passes import Pass
from pyopt.rewriting.builder import Builder
from pyopt.rewriting.rewriter import Rewriter

TO_BOOL = record("ToBool")
_FUNCTIONAL = {tf.IF_REGION: tf.IF, tf.CASE_REGION: tf.CASE, tf.WHILE_REGION: tf.WHILE}


@dataclass(frozen=True, kw_only=True)
class RegionControlFlowToFunctional(Pass):
    """Turn each tf.IfRegion, tf.CaseRegion and tf.WhileRegion into the op that names functions."""

    name = "tf-region-control-flow-to-functional"
    anchor = "builtin.module"

    def run(self, module: Operation) -> bool:
        symbols, counts, stems = SymbolTables(), Counter[str](), dict[Operation, str]()
        for op in [op for op in module.walk() if op.definition in _FUNCTIONAL]:
            stems[op] = f"{op.name}{counts[op.name] or ''}"
            counts[op.name] += 1
        for op, stem in reversed(stems.items()):
            _convert(op, stem, symbols)
        self.count("ops converted", len(stems))
        return bool(stems)


def _convert(op: Operation, stem: str, symbols: SymbolTables) -> None:
    kind, blocks = _FUNCTIONAL[op.definition], [region.entry for region in op.regions]
    if kind is tf.WHILE:
        _yield_only_the_test(blocks[0])
    if found := _plain_calls(blocks):
        functions, captured = found
    else:
        captured, table = _captured(op), symbols.table(next(o for o in op.ancestors() if o.definition.is_symbol_table))
        outlined = [_outline(op, *pair, captured) for pair in zip(blocks, _names(op, stem), strict=True)]
        functions = [SymbolRefAttr(table.insert(function)) for function in outlined]
    named: Sequence[Attribute] = [ArrayAttr(tuple(functions))] if kind is tf.CASE else functions
    properties = {name: value for name, value in op.properties.items() if name in kind.properties}
    properties["is_stateless"] = TRUE if tf.is_stateless(op) else FALSE
    properties |= zip(tf.FUNCTION_ATTRIBUTES[kind], named, strict=True)
    selector, types = list(op.operands), [*op.result_types, *[value.type for value in captured if kind is tf.WHILE]]
    test = selector[0].produced_by(TO_BOOL) if kind is tf.IF else None
    rewriter = Rewriter.before(op)
    operands = [*(test.operands if test else selector), *captured]
    new = rewriter.create(kind, *operands, result_types=types, properties=properties, attributes=op.attributes)
    rewriter.replace(op, new.results[: len(op.results)])
    if test and not test.is_used:
        test.erase()


def _yield_only_the_test(cond: Block) -> None:
    last = cond.terminator
    if any(original(value) is not argument for value, argument in zip(last.operands[1:], cond.arguments, strict=False)):
        raise last.error("yields other values than its region takes, which the condition of a 'tf.While' cannot")
    last.set_operands(last.operands[:1])


def _names(op: Operation, stem: str) -> list[str]:
    if op.definition is tf.CASE_REGION:
        return [f"{stem}_branch{index}" for index in range(len(op.regions))]
    if op.definition is tf.WHILE_REGION:
        return [f"{stem}_cond", f"{stem}_body"]
    stated = zip(map(op.attr, tf.BRANCH_NAMES), ("then", "else"), strict=True)
    return [name.value if isinstance(name, StringAttr) and name.value else f"{stem}_{end}" for name, end in stated]


# Regions that only call


def _plain_calls(blocks: Sequence[Block]) -> tuple[list[SymbolRefAttr], Sequence[Value]] | None:
    """The callees, and the values from outside that they take, if each block only calls one with the same arguments."""
    calls = [call for block in blocks if (call := _only_call(block))]
    if len(calls) < len(blocks):
        return None
    passed = [
        [_through_casts(value, block) for value in call.operands] for call, block in zip(calls, blocks, strict=True)
    ]
    holder = blocks[0].parent_op
    is_loop = holder is not None and holder.definition is tf.WHILE_REGION
    if passed != ([block.arguments for block in blocks] if is_loop else passed[:1] * len(blocks)):
        return None
    return [call["callee"] for call in calls], () if is_loop else passed[0]


def _only_call(block: Block) -> Operation | None:
    """Besides casts, and for a condition the `ToBool` that it ends with."""
    work = [op for op in list(block)[:-1] if op.definition is not tf.CAST or copied(op.result) is None]
    given = [_through_casts(value, block) for value in block.terminator.operands]
    holder = block.parent_op
    if holder and holder.definition is tf.WHILE_REGION and block is holder.body and work[1:] == [given[0].defining_op]:
        given = [_through_casts(value, block) for value in work.pop().operands] if work[1].definition is TO_BOOL else []
    is_call = len(work) == 1 and work[0].definition is func.CALL and not work[0].attributes
    return work[0] if is_call and given == list(work[0].results) else None


def _through_casts(value: Value, block: Block) -> Value:
    while value.parent_block is block and value.produced_by(tf.CAST) and (source := copied(value)):
        value = source
    return value


# Other regions


def _captured(op: Operation) -> list[Value]:
    """The values that its regions take from outside. Each region gets a copy of a constant instead."""
    captured: dict[Value, None] = {}
    for region in op.regions:
        outer = captured_by([region])
        builder = Builder(region.entry, region.entry.first)
        copies = {value: builder.clone(source).result for value in outer if (source := value.produced_by(tf.CONST))}
        for each in region.ops() if copies else ():
            remap(each, copies)
        captured |= {value: None for value in outer if value not in copies}
    return list(captured)


def _outline(op: Operation, block: Block, name: str, captured: Sequence[Value]) -> Operation:
    """The body of a loop also hands on what it captures."""
    assert block.region is not None
    is_body = op.definition is tf.WHILE_REGION and block.region is op.regions[1]
    block.region.take_blocks()
    arguments = {value: block.add_argument(value.type, op.location) for value in captured}
    for inner in block:
        remap(inner, arguments)
    last = block.terminator
    Builder.before(last).create(func.RETURN, *last.operands, *(arguments.values() if is_body else ()))
    last.erase()
    return new_function(name, "private", block, op)
