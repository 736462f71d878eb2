"""The second half of reading: statements to IR."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from pyopt.definitions.ops import OpDef
from pyopt.definitions.registry import lookup
from pyopt.ir.blocks import Block, Region
from pyopt.ir.diagnostics import ParseError
from pyopt.ir.locations import Location
from pyopt.ir.operations import Operation, clone_region
from pyopt.ir.signatures import Signature
from pyopt.ir.values import Argument, OpResult, Value
from pyopt.syntax.op_templates import (
    Label,
    LaterLocation,
    OpTemplate,
    Parameter,
    RegionTemplate,
    Statements,
    ValueNames,
    naming_problem,
)
from pyopt.syntax.scanning.scanner import Scanner
from pyopt.syntax.scopes import Frame, ValueScopes

if TYPE_CHECKING:
    from pyopt.syntax.carried.bindings import CarriedScopes


class IRBuilder:
    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner
        self.source = scanner.source
        self.scopes = ValueScopes(scanner.source)
        self.frames: list[Frame] = []
        self._locations: dict[LaterLocation, Location] = {}
        self._carried: CarriedScopes | None = None
        self._signatures: dict[object, Signature] = {}
        self._lookup = cache(lookup)
        self._is_straight = True
        """Whether no region has two blocks, none hides a value by isolation, and no hook has changed an op."""

    @property
    def carried(self) -> CarriedScopes:
        if self._carried is None:
            from pyopt.syntax.carried.bindings import CarriedScopes  # Many files have no carried op.

            self._carried = CarriedScopes(self.scopes, self.frames)
        return self._carried

    def fill(self, module: Operation, statements: Statements) -> bool:
        """Put a file's statements into the empty body of `module`.

        Returns whether resolving their names has shown that each op may use its operands.
        """
        self._statements(Frame(module.regions[0], statements, None), module.body)
        self.scopes.finish()
        return self._is_straight and not self.scopes.has_looked_ahead and self._carried is None

    def location(self, given: Location | LaterLocation, offset: int) -> Location:
        if not isinstance(given, str):
            return given
        if (known := self._locations.get(given)) is not None:
            return known
        value = self.scanner.scope.aliases.get(given)
        if not isinstance(value, Location):
            cause = (
                "operation location alias was never defined"
                if value is None
                else f"expected location, but found '{value}'"
            )
            self.scanner.fail(cause, self.source.text.find(given, offset))
        self._locations[given] = value
        return value

    def _statements(self, frame: Frame, block: Block | None) -> None:
        scopes, source = self.scopes, self.source
        visible, defined, awaited = scopes.visible, scopes.defined, scopes.awaited
        self.frames.append(frame)
        for statement in frame.statements:
            template, names, offset, given = statement.template, statement.names, statement.offset, statement.location
            location = None if given is None else self.location(given, offset)
            if isinstance(template, Label):
                block = self._label(frame, template, names, offset)
                continue
            if block is None:
                block = frame.region.append(Block())
            if not template.is_plain:
                op, first = self._operation(template, names, offset, statement.bodies, location, block), 0
                for index, size in enumerate(template.result_groups):
                    scopes.define_group(names[index], op.results[first : first + size], offset)
                    first += size
                continue
            # What the calls above do, spelled out for an op with only operands and one result.
            op = Operation(
                template.definition,
                self._operands(template, names, offset),
                template.result_types,
                template.properties,
                template.attributes,
                source,
                offset,
                location,
            )
            if template.carried is not None:
                op.carried = template.carried
            elif template.signature is None:
                op.signature = template.signature = self._signature(op, template)
            else:
                op.signature = template.signature
            last = block.last
            if last is None:
                block.first = op
            else:
                last.next = op
            op.prev = last
            op.block = block
            block.last = op
            if template.result_groups:
                name, result = names[0], op.results[0]
                if (awaited and name in awaited) or "#" in name or visible.setdefault(name, result) is not result:
                    scopes.define(name, result, offset)
                else:
                    result.name = name
                    defined.append(name)
        self.frames.pop()
        frame.statements.clear()  # Their memory then serves for the IR that follows.
        for label, (target, offset) in frame.labels.items():
            if target.region is None:
                self.scanner.fail("reference to an undefined block", self.source.text.find(label, offset))
        if frame.symbol_candidates or frame.ties:
            self.carried.leave(frame)

    def _signature(self, op: Operation, template: OpTemplate) -> Signature:
        key = op.definition, op.properties, op.attributes, template.operand_types, template.result_types
        return self._signatures.setdefault(key, Signature(op, template.operand_types, template.result_types))

    def _operands(self, template: OpTemplate, names: ValueNames, offset: int) -> tuple[Value, ...]:
        scopes, slots, types = self.scopes, template.operands, template.operand_types
        if len(slots) == 2:
            return scopes.use(names[slots[0]], types[0], offset), scopes.use(names[slots[1]], types[1], offset)
        if len(slots) == 1:
            return (scopes.use(names[slots[0]], types[0], offset),)
        if not slots:
            return ()
        return tuple([scopes.use(names[slots[index]], types[index], offset) for index in range(len(slots))])

    def _operation(
        self,
        template: OpTemplate,
        names: ValueNames,
        offset: int,
        bodies: Sequence[Statements],
        location: Location | None,
        block: Block,
    ) -> Operation:
        operands = () if template.may_bind or not template.operands else self._operands(template, names, offset)
        op = Operation(
            template.definition,
            operands,
            template.result_types,
            template.properties,
            template.attributes,
            self.source,
            offset,
            location,
        )
        block.append(op)
        if template.successors:
            op.set_successors([self.frames[-1].block(label, offset) for label in template.successors])
        if template.finish or (template.definition.is_isolated and self.scopes.visible):
            self._is_straight = False
        if template.regions:
            op.set_regions([Region() for _ in template.regions] if len(template.regions) > 1 else (Region(),))
        if template.carried is not None:
            self._carried_parts(op, template, names, bodies)
        else:
            for index, region in enumerate(op.regions):
                if template.regions[index].own_names:
                    with self.scopes.apart():
                        self._region(op, region, template, template.regions[index], names, bodies)
                else:
                    self._region(op, region, template, template.regions[index], names, bodies)
        if template.late_results:
            op.results = tuple([OpResult(type_, op, index) for index, type_ in enumerate(template.late_results(op))])
            if problem := naming_problem(sum(template.result_groups), len(op.results)):
                self.scanner.fail(problem, offset)
        if template.finish:
            template.finish(op)
        return op

    def _carried_parts(
        self, op: Operation, template: OpTemplate, names: ValueNames, bodies: Sequence[Statements]
    ) -> None:
        """Each binding is in scope from where the text introduces it to the end of the op."""
        scopes, introduced = self.scopes, self.carried.begin(op, template, names, bodies)
        mark = len(scopes.defined)
        for index in range(len(op.regions) + 1):
            for mention, binding in introduced.get(index, ()):
                if mention.slot is not None:
                    self._name_argument(binding, names[mention.slot], mention.location, op.offset)
                elif mention.location is not None:
                    binding.origin = self.location(mention.location, op.offset)
            if index < len(op.regions):
                scopes.carried.append(op.regions[index])
                self._region(op, op.regions[index], template, template.regions[index], names, bodies)
                scopes.carried.pop()
        scopes.leave(mark)
        if introduced:
            self.carried.finish(op)

    def _region(
        self,
        op: Operation,
        region: Region,
        template: OpTemplate,
        region_template: RegionTemplate,
        names: ValueNames,
        bodies: Sequence[Statements],
    ) -> None:
        if region_template.implied is not None:
            _copy_implied(region_template.implied, region, op)
            return
        mark = len(self.scopes.defined)
        statements = bodies[region_template.slot.index] if region_template.slot else []
        block = None
        if region_template.parameters and statements and isinstance(statements[0].template, Label):
            self.scanner.fail("invalid block name in region with named arguments", statements[0].offset)
        if region_template.parameters or region_template.wraps or (region_template.ensure_block and not statements):
            block = region.append(Block())
            self._arguments(block, region_template.parameters, names, op.offset)
        if region_template.wraps and block:
            inner = self._operation(region_template.wraps, names, op.offset, bodies, op.given_location, block)
            self._terminate(op, block, inner.results)
        if statements:
            self._statements(Frame(region, statements, template), block)
        if region_template.if_empty and region_template.slot and not region.blocks:
            raise ParseError(f"custom op '{op.name}' {region_template.if_empty}", op)
        if region_template.implicit_terminator:
            last = region.blocks[-1].last
            if last is None or not (last.definition.is_terminator or last.name == op.definition.implicit_terminator):
                self._terminate(op, region.blocks[-1], ())
        if len(self.scopes.defined) > mark:
            self.scopes.leave(mark)

    def _terminate(self, op: Operation, block: Block, operands: Sequence[Value]) -> None:
        assert op.definition.implicit_terminator is not None
        kind: OpDef = self._lookup(op.definition.implicit_terminator)
        if not (kind.regions or kind.properties or kind.results):  # As nearly all are, and much quicker to make.
            block.append(Operation(kind, tuple(operands), ())).locate_at(op)
            return
        regions = [Region([Block()]) for name in kind.regions if not name.endswith("*")]
        block.append(Operation.create(kind, *operands, regions=regions)).locate_at(op)

    def _label(self, frame: Frame, label: Label, names: ValueNames, offset: int) -> Block:
        block = frame.block(label.name, offset)
        if block.region is not None:
            self.scanner.fail(f"redefinition of block '{label.name}'", offset)
        block.name = label.name[1:]
        if frame.region.blocks:
            self._is_straight = False
        frame.region.append(block)
        self._arguments(block, label.parameters, names, offset)
        return block

    def _arguments(self, block: Block, parameters: Sequence[Parameter], names: ValueNames, offset: int) -> None:
        for parameter in parameters:
            argument = block.add_argument(parameter.type)
            if parameter.slot is not None:
                self._name_argument(argument, names[parameter.slot.index], parameter.location, offset)

    def _name_argument(
        self, argument: Argument, name: str, location: Location | LaterLocation | None, offset: int
    ) -> None:
        argument.origin = (self.source, offset, name)
        self.scopes.define(name, argument, offset)
        if location is not None:
            argument.origin = self.location(location, offset)


def _copy_implied(prototype: Region, region: Region, op: Operation) -> None:
    assert op.source is not None
    for block in clone_region(prototype).take_blocks():
        for argument in region.append(block).arguments:
            argument.origin = op.given_location or (op.source, op.offset, "")
    for inner in region.walk():
        inner.locate_at(op)
