"""Refines a whole module to a fixed point, along the flows of its ops. It knows no dialect.

A value says nothing until something reaches it. It then has the join of all that has reached it, which can widen only
a few times, so the work is linear. The earliest op that has news goes first, so a loop settles before what follows it.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from heapq import heappop, heappush
from itertools import compress

from pyopt.definitions.binding import check_by_name
from pyopt.definitions.integers import Integers, all_known, few_integers, in_common, integers_in, is_sizes
from pyopt.definitions.interfaces import FunctionLike
from pyopt.definitions.namespaces import Namespace
from pyopt.definitions.shapes import Shapes
from pyopt.ir.attributes import TypeAttr
from pyopt.ir.blocks import Block
from pyopt.ir.diagnostics import VerifyError
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import FunctionType, IntegerType, TensorType, Type, element_type
from pyopt.ir.values import Value
from pyopt.rewriting.builder import Builder
from pyopt.rewriting.flow_graph import Edge, FlowGraph
from pyopt.rewriting.refinement import Refiner, abides_by

Fact = tuple[Type, Integers | None]


class Propagation(Refiner[None]):
    """Asks the ops of the dialects that have `shapes`.

    A contradiction may be one of a loop's first round alone, so it counts only if it is still there at the end. Even
    then it does not in a branch that cannot be taken, or a private function that nothing calls: the op there goes on
    with the types that it had.
    """

    def __init__(self, shapes: Shapes, root: Operation) -> None:
        super().__init__(shapes)
        self.graph = graph = FlowGraph(root, lambda op: op.definition.defined or abides_by(op, self.shapes))
        self.ops: list[Operation] = []
        """Those that compute their results' types, or choose a branch."""
        self.unreached: dict[Value, None] = {}
        self.untaken: set[tuple[Operation, Block | None]] = set()
        self.lenient = {body.terminator for body in graph.bodies}
        """The ops that take any types since their flows are followed."""
        for op in graph.in_order():
            self._plan(op)
        self._computed = set(self.unreached)
        self.positions = {op: position for position, op in enumerate(self.ops)}
        self.queue, self.queued = list(range(len(self.ops))), set(self.ops)
        self.faults: dict[Operation | Edge, VerifyError] = {}
        self.forgiven: set[Operation] = set()
        self._live: tuple[int, set[Operation]] = -1, set()
        self._known: dict[Hashable, Sequence[Fact]] = {}

    def _plan(self, op: Operation) -> None:
        if (passage := self.graph.passages.get(op)) is not None:
            for origin, target, _, taken in passage.flows:
                self.lenient.add(origin)
                if target is None or target.entry not in self.graph.given:
                    self.unreached.update(dict.fromkeys(taken))
            if passage.role.choose:
                self.ops.append(op)
                self.untaken.update([(op, block) for block in passage.blocks if self.graph.holders[block] == 1])
        elif op.definition.defined and abides_by(op, self.shapes) and op.definition.inference:
            self.ops.append(op)
            for result in op.results:
                self.unreached[result] = None

    def accepts_any(self, user: Operation) -> bool:
        return user in self.lenient or (abides_by(user, self.shapes) and user not in self.forgiven)

    def settle(self) -> None:
        """Find the types. As for any refiner, the IR is not valid until `finish`."""
        for value in [value for value in self.graph.edges if value not in self.unreached]:
            self._spread(value)
        self._drain()
        for value in list(self.unreached):  # Only a function that never returns, or a contradiction, leaves any.
            if value in self.unreached:
                self._learn(value, value.type, None)
                self._drain()

    # The fixed point

    def _drain(self) -> None:
        while self.queue or self.faults:
            while self.queue:
                op = self.ops[heappop(self.queue)]
                self.queued.remove(op)
                if op in self.graph.passages:
                    self._choose(op)
                elif op not in self.forgiven and self.unreached.keys().isdisjoint(op.operands):
                    self._visit(op)
            self._judge_faults()

    def _learn(self, value: Value, type_: Type, integers: Integers | None) -> None:
        if self._note(value, type_, integers):
            self._spread(value)

    def _note(self, value: Value, type_: Type, integers: Integers | None) -> bool:
        """Returns whether that is news."""
        if value in self.unreached:
            del self.unreached[value]
        elif value.type is type_ and self.partly_known.get(value) == integers:
            return False
        self.retype(value, type_)
        if integers is None:
            self.partly_known.pop(value, None)
        else:
            self.partly_known[value] = integers
        for user in value.uses:
            if user in self.positions and user not in self.queued:
                self.queued.add(user)
                heappush(self.queue, self.positions[user])
        return True

    def _spread(self, value: Value) -> None:
        news = [value]
        while news:
            news += [edge.taken for edge in self.graph.edges.get(news.pop(), ()) if self._pass(edge)]

    def _pass(self, edge: Edge) -> bool:
        holder, origin, passed, taken = edge
        if (holder, origin.block) in self.untaken:
            return False
        stated = self.stated.get(taken, taken.type)
        if (type_ := self.shapes.assume(stated, passed.type)) is None:
            self.faults[edge] = holder.error(f"passes '{passed.type}' on where '{stated}' is stated")
            return False
        if self.faults:
            self.faults.pop(edge, None)
        if taken not in self._computed:
            return False
        integers = self.integers_of(passed)
        if taken not in self.unreached:
            type_, integers = self.shapes.join(taken.type, type_), in_common(self.partly_known.get(taken), integers)
        return self._note(taken, type_, integers if integers is not None and is_sizes(type_) else None)

    def _choose(self, op: Operation) -> None:
        role, blocks, flows = self.graph.passages[op]
        if op.operands[0] in self.unreached:
            return
        index = role.chosen(op, self.integers_of(op.operands[0]))
        opened = self.untaken & {(op, block) for block in (blocks if index is None else [blocks[index]])}
        self.untaken -= opened
        for origin, _, passed, taken in flows:
            for source, target in zip(passed, taken, strict=True) if (op, origin.block) in opened else ():
                if source not in self.unreached and self._pass(Edge(op, origin, source, target)):
                    self._spread(target)

    # One op

    def integers_of(self, value: Value) -> Integers | None:
        found = self.partly_known.get(value)
        return few_integers(value) if found is None else found

    def merged(self, op: Operation, value: Value, inferred: Type) -> Type:
        return self.shapes.assume(value.type, inferred) or super().merged(op, value, inferred)

    def _visit(self, op: Operation) -> None:
        """Each layer of a model asks the same questions."""
        stated = [self.stated.get(result, result.type) for result in op.results]
        given = [(value.type, self.partly_known.get(value) or value.constant) for value in op.operands]
        key = op.definition, op.properties, op.attributes, *stated, *given
        if (facts := self._known.get(key)) is None:
            try:
                facts = self._known[key] = self._infer(op, stated)
            except VerifyError as error:
                self.faults[op] = error
                return
        if self.faults:
            self.faults.pop(op, None)
        for result, (type_, integers) in zip(op.results, facts, strict=True):
            self._learn(result, type_, integers)

    def _infer(self, op: Operation, stated: Sequence[Type]) -> Sequence[Fact]:
        """A rule may read the results' types, and must not find an earlier assumption there."""
        assumed = op.result_types
        try:
            _set_types(op, stated)
            self._merge_results(op, op.definition.infer_results(op, self.integers_of) or stated)
            integers = self._integers(op)
            return list(zip(op.result_types, integers, strict=True))
        finally:
            _set_types(op, assumed)

    def _merge_results(self, op: Operation, inferred: Sequence[Type]) -> None:
        if len(inferred) != len(op.results):
            raise op.error(f"has {len(op.results)} results where its operands call for {len(inferred)}")
        _set_types(op, [self.merged(op, result, type_) for result, type_ in zip(op.results, inferred, strict=True)])

    def _integers(self, op: Operation) -> Sequence[Integers | None]:
        """By the op's rule, or failing that by its meaning, which may also tell the shapes."""
        found: Sequence[Integers | None] = [None] * len(op.results)
        are_integers = [isinstance(element_type(type_), IntegerType) for type_ in op.result_types]
        if not any(are_integers):
            return found
        if op.definition.is_constant:
            return [integers_in(op.result.constant) if is_sizes(op.result.type) else None]
        if (rule := op.definition.integer_inference) and all(map(is_sizes, compress(op.result_types, are_integers))):
            outcome = check_by_name(rule, op, self.integers_of)
            found = outcome if isinstance(outcome, list) else [outcome] * len(op.results)
        if not all(are_integers) or all(all_known(integers) is not None for integers in found):
            return found
        operands = [constant for value in op.operands if (constant := self._constant(value))]
        if len(operands) < len(op.operands) or (results := self.evaluate(op, operands)) is None:
            return found
        self._merge_results(op, [getattr(constant, "type", None) or op.results[0].type for constant in results])
        pairs = zip(results, op.result_types, strict=True)
        return [integers_in(constant) if is_sizes(type_) else None for constant, type_ in pairs]

    def _constant(self, value: Value) -> DenseElementsAttr | None:
        known = all_known(self.integers_of(value))
        if known is None or not isinstance(value.type, TensorType) or not is_sizes(value.type):
            return None
        return DenseElementsAttr.of(value.type, known)

    # Contradictions

    def _judge_faults(self) -> None:
        faults, self.faults = self.faults, {}
        for place, error in faults.items():
            if self._may_happen(place):
                raise error
        for op in faults:
            if isinstance(op, Operation):
                self.forgiven.add(op)
                for result in op.results:
                    self._learn(result, self.stated.get(result, result.type), None)

    def _may_happen(self, place: Operation | Edge) -> bool:
        if self._live[0] != len(self.untaken):
            self._live = len(self.untaken), set(self.graph.in_order(lambda *way: way not in self.untaken))
        if isinstance(place, Operation):
            return place in self._live[1]
        return place.holder in self._live[1] and (place.holder, place.taken.parent_block) not in self.untaken

    # The end

    def _plain(self, stated: Type, assumed: Type) -> Type:
        """Without what only `Shapes.assume` keeps."""
        return self.shapes.merge(stated, assumed) or assumed

    def make_constants(self, dialect: Namespace) -> None:
        """Have `finish` replace each value whose integers are all known, where a constant may stand next to it."""
        for value in self.partly_known:
            source, block = value.defining_op, value.parent_block
            if (
                value.constant is not None
                or not value.uses
                or block is None
                or (constant := self._constant(value)) is None
            ):
                continue
            if all(map(self.admits_constants, [block, *[user.block for user in value.uses]])):
                builder = Builder(block, source or block.first, source or block.parent_op)
                self.replace(value, builder.constant(constant, dialect=dialect))

    def admits_constants(self, block: Block | None) -> bool:
        return True

    def finish(self) -> None:
        plain: dict[tuple[Type, Type], Type] = {}
        for value, stated in self.stated.items():
            if (stated, value.type) not in plain:
                plain[stated, value.type] = self._plain(stated, value.type)
            value.type = plain[stated, value.type]
        self.stated = {value: stated for value, stated in self.stated.items() if value.type is not stated}
        self.changed = bool(self.stated or self.better)
        super().finish()
        for op, passage in self.graph.passages.items():
            if op.definition.is_call or passage.role.choose or self._live[1]:
                self._reconcile(op)
        for body in self.graph.bodies:
            _restate_type(body)

    def _reconcile(self, op: Operation) -> None:
        """A call of another dialect must pass just the types that its callee takes, and any other op agreeing ones."""
        is_exact = op.definition.is_call and not abides_by(op, self.shapes)
        role, blocks, _ = self.graph.passages[op]
        for origin, _, passed, taken in list(role.flows(op, blocks)):
            operands = list(origin.operands)
            starts = [n for n in (len(operands) - len(passed), 0) if operands[n : n + len(passed)] == [*passed]]
            for index, (source, target) in enumerate(zip(passed, taken, strict=True)) if starts else ():
                if source.type is not target.type and (is_exact or not self.shapes.merge(target.type, source.type)):
                    type_ = target.type if is_exact else self.shapes.join(source.type, target.type)
                    operands[starts[0] + index] = self.cast_for(origin, source, self._plain(type_, type_), source)
            if tuple(operands) != origin.operands:
                origin.set_operands(operands)

    def cast_for(self, user: Operation, value: Value, type_: Type, old: Value) -> Value:
        """Each user gets a cast of its own, right before it."""
        cast = self.shapes.cast(value, type_)
        cast.locate_at(user)
        return Builder.before(user).insert(cast).result


def _set_types(op: Operation, types: Sequence[Type]) -> None:
    for result, type_ in zip(op.results, types, strict=True):
        result.type = type_


def _restate_type(body: Block) -> None:
    function = body.parent_op
    role = FunctionLike.of(function) if function else None
    assert function is not None and role is not None
    function.set_attr(role.type_name, TypeAttr(FunctionType(body.argument_types, body.terminator.operand_types)))
