"""The second half of reading: statements to IR."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pyopt.ir.blocks import Block, Region
from pyopt.ir.diagnostics import ParseError
from pyopt.ir.locations import Location
from pyopt.ir.operations import Operation
from pyopt.ir.registry import lookup
from pyopt.ir.types import Type
from pyopt.ir.values import Argument, OpResult, Value
from pyopt.syntax.drafts import Draft, Label, LaterLocation, Parameter, RegionDraft, naming_problem
from pyopt.syntax.outline import Statements
from pyopt.syntax.scanner import Scanner
from pyopt.syntax.scopes import ValueScopes

if TYPE_CHECKING:
    from pyopt.syntax.carried_scopes import CarriedScopes


class Frame:
    """A region being assembled."""

    __slots__ = ("draft", "homes", "labels", "region", "statements", "symbol_candidates")

    def __init__(self, region: Region, statements: Statements, draft: Draft | None) -> None:
        self.region = region
        self.statements = statements
        self.draft = draft
        """That of the op that holds the region."""
        self.labels: dict[str, tuple[Block, int]] = {}
        """Each block that has been named, and the offset of the first statement to name it."""
        self.symbol_candidates: list[tuple[Operation, bool]] = []
        """Each carried op that may define a symbol, and whether it surely does."""
        self.homes: dict[str, str | None] | None = None
        """The label of the block that defines each value, worked out only if a carried op asks."""


class Assembler:
    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner
        self.source = scanner.source
        self.scopes = ValueScopes(scanner.source)
        self.frames: list[Frame] = []
        self._carried: CarriedScopes | None = None

    @property
    def carried(self) -> CarriedScopes:
        if self._carried is None:
            from pyopt.syntax.carried_scopes import CarriedScopes  # Many files have no carried op.

            self._carried = CarriedScopes(self)
        return self._carried

    def fill(self, module: Operation, statements: Statements) -> None:
        """Put a file's statements into the empty body of `module`."""
        self._statements(Frame(module.regions[0], statements, None), module.body)
        self.scopes.finish()

    def location(self, given: Location | LaterLocation, offset: int) -> Location:
        if isinstance(given, Location):
            return given
        value = self.scanner.scope.aliases.get(given)
        if not isinstance(value, Location):
            cause = (
                "operation location alias was never defined"
                if value is None
                else f"expected location, but found '{value}'"
            )
            self.scanner.fail(cause, self.source.text.find(given, offset))
        return value

    def _statements(self, frame: Frame, block: Block | None) -> None:
        scopes, source = self.scopes, self.source
        visible, defined, awaited = scopes.visible, scopes.defined, scopes.awaited
        self.frames.append(frame)
        operands: tuple[Value, ...]
        types: tuple[Type, ...]
        for draft, names, offset, bodies, given in frame.statements:
            location = None if given is None else self.location(given, offset)
            if isinstance(draft, Label):
                block = self._label(frame, draft, names, offset)
                continue
            if block is None:
                block = frame.region.append(Block())
            if not draft.is_plain:
                op, first = self._operation(draft, names, offset, bodies, location, block), 0
                for index, size in enumerate(draft.result_groups):
                    scopes.define_group(names[index], op.results[first : first + size], offset)
                    first += size
                continue
            # What the calls above do, spelled out for an op with only operands and one result.
            try:
                slots = draft.operands
                if len(slots) == 2:
                    a, b = visible[names[slots[0]]], visible[names[slots[1]]]
                    operands, types = (a, b), (a.type, b.type)
                else:
                    operands = tuple([visible[names[slot]] for slot in slots]) if slots else ()
                    types = tuple([value.type for value in operands]) if slots else ()
                if types != draft.operand_types and draft.spine is None:
                    operands = self._operands(draft, names, offset)
            except KeyError:
                operands = self._operands(draft, names, offset)
            op = Operation(
                draft.definition,
                operands,
                draft.result_types,
                draft.properties,
                draft.attributes,
                source,
                offset,
                location,
            )
            op.spine = draft.spine
            op.block, last, block.last = block, block.last, op
            if last is None:
                block.first = op
            else:
                op.prev, last.next = last, op
            if draft.result_groups:
                name = names[0]
                if name in visible or name in awaited or "#" in name:
                    scopes.define_group(name, op.results, offset)
                else:
                    result = visible[name] = op.results[0]
                    result.name = name
                    defined.append(name)
        self.frames.pop()
        frame.statements.clear()  # Their memory then serves for the IR that follows.
        for label, (target, offset) in frame.labels.items():
            if target.region is None:
                self.scanner.fail("reference to an undefined block", self.source.text.find(label, offset))
        if frame.symbol_candidates:
            self.carried.settle_symbols(frame)

    def _operands(self, draft: Draft, names: list[str], offset: int) -> tuple[Value, ...]:
        use, types = self.scopes.use, draft.operand_types
        return tuple([use(names[slot], types[index], offset) for index, slot in enumerate(draft.operands)])

    def _operation(
        self,
        draft: Draft,
        names: list[str],
        offset: int,
        bodies: Sequence[Statements],
        location: Location | None,
        block: Block,
    ) -> Operation:
        operands = () if draft.may_bind or not draft.operands else self._operands(draft, names, offset)
        op = Operation(
            draft.definition,
            operands,
            draft.result_types,
            draft.properties,
            draft.attributes,
            self.source,
            offset,
            location,
        )
        block.append(op)
        if draft.successors:
            labels = self.frames[-1].labels
            op.set_successors([labels.setdefault(label, (Block(), offset))[0] for label in draft.successors])
        if draft.regions:
            op.set_regions([Region() for _ in draft.regions] if len(draft.regions) > 1 else (Region(),))
        if draft.spine is not None:
            self.carried.complete(op, draft, names, bodies)
        else:
            for index, region in enumerate(op.regions):
                self.region(op, region, draft, draft.regions[index], names, bodies)
        if draft.late_results:
            op.results = tuple([OpResult(type_, op, index) for index, type_ in enumerate(draft.late_results(op))])
            if problem := naming_problem(sum(draft.result_groups), len(op.results)):
                self.scanner.fail(problem, offset)
        return op

    def region(
        self,
        op: Operation,
        region: Region,
        draft: Draft,
        region_draft: RegionDraft,
        names: list[str],
        bodies: Sequence[Statements],
    ) -> None:
        mark = len(self.scopes.defined)
        statements = bodies[region_draft.slot.index] if region_draft.slot else []
        block = None
        if region_draft.parameters and statements and isinstance(statements[0][0], Label):
            self.scanner.fail("invalid block name in region with named arguments", statements[0][2])
        if region_draft.parameters or region_draft.wraps or (region_draft.ensure_block and not statements):
            block = region.append(Block())
            self._arguments(block, region_draft.parameters, names, op.offset)
        if region_draft.wraps and block:
            inner = self._operation(region_draft.wraps, names, op.offset, bodies, op.given_location, block)
            _terminate(op, block, inner.results)
        if statements:
            self._statements(Frame(region, statements, draft), block)
        if region_draft.if_empty and region_draft.slot and not region.blocks:
            raise ParseError(f"custom op '{op.name}' {region_draft.if_empty}", op)
        if region_draft.implicit_terminator:
            last = region.blocks[-1].last
            if last is None or not last.definition.is_terminator:
                _terminate(op, region.blocks[-1], ())
        if len(self.scopes.defined) > mark:
            self.scopes.leave(mark)

    def _label(self, frame: Frame, label: Label, names: list[str], offset: int) -> Block:
        block = frame.labels.setdefault(label.name, (Block(), offset))[0]
        if block.region is not None:
            self.scanner.fail(f"redefinition of block '{label.name}'", offset)
        block.name = label.name[1:]
        frame.region.append(block)
        self._arguments(block, label.parameters, names, offset)
        return block

    def _arguments(self, block: Block, parameters: Sequence[Parameter], names: list[str], offset: int) -> None:
        for parameter in parameters:
            argument = block.add_argument(parameter.type)
            if parameter.slot is not None:
                self.name_argument(argument, names[parameter.slot.index], parameter.location, offset)

    def name_argument(
        self, argument: Argument, name: str, location: Location | LaterLocation | None, offset: int
    ) -> None:
        argument.origin = (self.source, offset, name)
        self.scopes.define(name, argument, offset)
        if location is not None:
            argument.origin = self.location(location, offset)


def _terminate(op: Operation, block: Block, operands: Sequence[Value]) -> None:
    assert op.definition.implicit_terminator is not None
    kind = lookup(op.definition.implicit_terminator)
    regions = [Region([Block()]) for name in kind.regions if not name.endswith("*")]
    block.append(Operation.create(kind, *operands, regions=regions)).locate_at(op)
