"""`--tf-saved-model-optimize-global-tensors` and `--tf-saved-model-freeze-global-tensors`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pyopt.analysis.calls import reachable
from pyopt.analysis.references import possible_targets
from pyopt.dialects import func, tf
from pyopt.dialects.shared.signatures import drop_arguments
from pyopt.dialects.tf.casts import as_type, copied
from pyopt.dialects.tf_executor.graphs import GRAPH
from pyopt.dialects.tf_executor.islands import new_island
from pyopt.dialects.tf_saved_model import GLOBAL_TENSOR, bound_global, is_exported
from pyopt.ir.blocks import Block
from pyopt.ir.diagnostics import PassError
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SymbolTables, symbol_name
from pyopt.ir.types import FunctionType, TensorType
from pyopt.ir.values import BlockArgument, Value, replace_values
from pyopt.passes.tf.decompose_resource_ops import READS, read_from
from pyopt.passes.tf.functions import functions_with_bodies
from pyopt.pipeline.passes import Pass, option
from pyopt.rewriting.builder import Builder
from pyopt.rewriting.flow_graph import FlowGraph
from pyopt.rewriting.replacer import Replacer
from pyopt.rewriting.rewriter import Rewriter


class Bindings:
    """Where the handles of a module's global tensors go."""

    def __init__(self, module: Operation) -> None:
        symbols, self.graph = SymbolTables(), FlowGraph(module, lambda op: op.definition.defined)
        self.arguments: dict[Operation, list[BlockArgument]] = {
            op: [] for op in module.body if op.definition is GLOBAL_TENSOR
        }
        for function in functions_with_bodies(module):
            for argument in function.body.arguments:
                if source := bound_global(function, argument.index, symbols):
                    self.arguments[source].append(argument)
        self.named = {
            target
            for op in module.walk()
            for target in possible_targets(op, symbols)
            if not (op.definition.is_function and target in self.arguments and op.regions[0].blocks)
        }
        """The symbols that anything refers to other than by binding an argument."""
        flows = [flow for passage in self.graph.passages.values() for flow in passage.flows]
        self.sources: dict[Value, list[Value]] = {}
        for passed, taken in [pair for flow in flows for pair in zip(flow.passed, flow.taken, strict=True)]:
            self.sources.setdefault(taken, []).append(passed)

    def handles(self, tensors: Sequence[Operation]) -> dict[Value, None]:
        return reachable([argument for op in tensors for argument in self.arguments[op]], self._copies)

    def _copies(self, handle: Value) -> Iterator[Value]:
        yield from (edge.taken for edge in self.graph.edges.get(handle, ()))
        yield from (
            result for user in handle.uses if user.results for result in user.results[:1] if copied(result) is handle
        )

    def other_use(self, handle: Value) -> Operation | None:
        """An op that does more with it than read it, or pass it on inside the module."""
        passing = {edge.origin for edge in self.graph.edges.get(handle, ())}
        for user in handle.uses:
            is_copy = len(user.results) == 1 and copied(user.result) is handle
            if user.block in self.graph.given and user.definition.is_terminator:
                return user
            if not (user in passing or is_copy or user.definition in READS):
                return user
        return None


@dataclass(frozen=True, kw_only=True)
class OptimizeGlobalTensors(Pass):
    """Make immutable each variable of a SavedModel that is not exported, and that nothing may write."""

    name = "tf-saved-model-optimize-global-tensors"
    anchor = "builtin.module"

    def run(self, module: Operation) -> bool:
        tensors = [op for op in module.body if op.definition is GLOBAL_TENSOR and op["is_mutable"] and op["value"]]
        hidden = [op for op in tensors if not is_exported(op)]
        bindings = Bindings(module) if hidden else None
        unwritten = [
            op
            for op in hidden
            if bindings and op not in bindings.named and not any(map(bindings.other_use, bindings.handles([op])))
        ]
        for op in unwritten:
            op.set_attr("is_mutable", None)
        return bool(unwritten)


@dataclass(frozen=True, kw_only=True)
class FreezeGlobalTensors(Pass):
    """Turn the immutable variables of a SavedModel into constants."""

    name = "tf-saved-model-freeze-global-tensors"
    anchor = "builtin.module"
    allow_mutable_tensors: bool = option(False, help="Leave a mutable variable as it is, and do not fail.")

    def run(self, module: Operation) -> bool:
        tensors = [op for op in module.body if op.definition is GLOBAL_TENSOR]
        if not self.allow_mutable_tensors and (mutable := [op for op in tensors if op["is_mutable"]]):
            raise _refusal(mutable[0], "is not immutable; --tf-saved-model-optimize-global-tensors may make it so")
        if not (frozen := [op for op in tensors if not op["is_mutable"]]):
            return False
        bindings = Bindings(module)
        _become_values(_types_of_handles(frozen, bindings), bindings.graph)
        _bind_constants({argument: op for op in frozen for argument in bindings.arguments[op]})
        for op in frozen:
            if op not in bindings.named:
                op.erase()
        self.count("tensors frozen", len(frozen))
        return True


def _refusal(tensor: Operation, problem: str, place: Operation | None = None) -> PassError:
    """Its value may be long, so the op itself is not shown."""
    error = PassError(f"'{tensor.name}' op @{symbol_name(tensor)} {problem}", place or tensor)
    error.diagnostic.op = place
    return error


def _types_of_handles(frozen: Sequence[Operation], bindings: Bindings) -> dict[Value, TensorType]:
    """The type of the tensor that each will be. Raises unless all that may come to one is frozen, and is only read."""
    handles, types = bindings.handles(frozen), dict[Value, TensorType]()
    bound = {argument for op in frozen for argument in bindings.arguments[op]}
    for op in frozen:
        if not isinstance(type_ := getattr(op["value"], "type", None), TensorType):
            raise _refusal(op, "has no value to freeze")
        for handle in bindings.handles([op]):
            if user := bindings.other_use(handle):
                raise _refusal(op, f"cannot be frozen, since '{user.name}' does more than read it", user)
            block, sources = handle.parent_block, bindings.sources.get(handle, [])
            holder = handle.defining_op or (block.parent_op if block else None)
            is_outer = isinstance(handle, BlockArgument) and block in bindings.graph.given and handle not in bound
            is_other = is_outer or types.setdefault(handle, type_).element is not type_.element
            if is_other or any(s not in handles for s in sources) or (handle in bound and holder in bindings.named):
                raise _refusal(op, "cannot be frozen, since another resource may take its place here", holder)
            types[handle] = type_ if types[handle] is type_ else TensorType(None, type_.element)
    return types


def _become_values(types: dict[Value, TensorType], graph: FlowGraph) -> None:
    """Each handle is the tensor itself from now on, so no call or loop has to lose an operand."""
    readers = dict.fromkeys([user for handle in types for user in handle.uses if user.definition in READS])
    for handle, type_ in types.items():
        handle.type = type_
    for op in graph.passages:
        for origin, _, passed, taken in graph.passages[op].flows if op.definition is func.CALL else ():
            if origin is op and any(value in types for value in passed):
                op.set_operands([as_type(Builder.before(op), a, b.type) for a, b in zip(passed, taken, strict=True)])
    replacer = Replacer(Rewriter())
    for op in readers:
        replacer.replace(op, [read_from(Builder.before(op), op, op.operands[0])])
    replacer.finish()
    for body in graph.bodies:
        assert body.parent_op is not None
        body.parent_op["function_type"] = FunctionType(body.argument_types, body.terminator.operand_types)


def _bind_constants(tensors: dict[BlockArgument, Operation]) -> None:
    indices: dict[Block, set[int]] = {}
    for argument in tensors:
        indices.setdefault(argument.block, set()).add(argument.index)
    replace_values({argument: _constant(argument, tensor) for argument, tensor in tensors.items() if argument.uses})
    for body, gone in indices.items():
        assert body.parent_op is not None
        drop_arguments(body.parent_op, (), gone)


def _constant(argument: BlockArgument, tensor: Operation) -> Value:
    """In a function that is one graph, it gets an island."""
    home, first = argument.block, argument.block.first
    assert first is not None
    constant = Operation.create(tf.CONST, value=tensor["value"], result_types=[argument.type])
    constant.locate_at(tensor)
    if (
        first.definition is not GRAPH
        or any(user.block is home for user in argument.uses)
        or first.next is not home.last
    ):
        return home.insert(constant, first).result
    (body := Block()).append(constant)
    return first.body.insert(new_island(tensor, (), body, constant.results), first.body.first).results[0]
