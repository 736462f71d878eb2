"""Builds the ops, blocks and regions of a file."""

from __future__ import annotations

from typing import Any, Final

from pyopt.bytecode import wire
from pyopt.bytecode.cursor import Cursor
from pyopt.bytecode.forms import Forms
from pyopt.bytecode.use_orders import UseOrder, apply_order, read_orders
from pyopt.ir.blocks import Block, Region
from pyopt.ir.limits import LONG_ALIAS, MAX_EXPANSION, MAX_REGION_DEPTH
from pyopt.ir.locations import UNKNOWN_LOCATION, Location
from pyopt.ir.operations import Operation
from pyopt.ir.types import UNKNOWN_TYPE, Type
from pyopt.ir.values import Value
from pyopt.syntax.op_templates import OpTemplate

_RARE_PARTS: Final = wire.HAS_SUCCESSORS | wire.HAS_USE_ORDERS | wire.HAS_REGIONS
_GROWTH: Final = 100
"""How many characters of text a byte may stand for, without being suspect."""


class OpReader:
    """A region's values are numbered in order, after all those of the regions around it up to an isolated op."""

    def __init__(self, forms: Forms) -> None:
        self.forms = forms
        self.entries = forms.entries
        self.source = forms.entries.scope.source
        self.version = forms.container.version
        self.values: list[Any] = []
        """Those in scope. One that is not yet defined is None, or a placeholder once it has been used."""
        self.next_value = 0
        self.blocks: list[Block] = []
        self._templates: dict[tuple[int, int, int], OpTemplate] = {}
        self._locations: list[Location | None] = [None] * len(forms.container.attributes)
        self._orders: list[UseOrder] = []
        self._depth = 0
        self._expansion = 0
        self._room = 0
        """How many more values and blocks the file has bytes for."""
        self._parts = 0x7F
        if self.version < wire.NATIVE_PROPERTIES:
            self._parts &= ~wire.HAS_PROPERTIES
        if self.version < wire.USE_ORDERS:
            self._parts &= ~wire.HAS_USE_ORDERS

    def top_level(self, cursor: Cursor, block: Block) -> None:
        """The file's ops, which define no values."""
        self._room = cursor.remaining
        self._block(cursor, block)
        cursor.finish("the ops")
        for order in self._orders:
            apply_order(order)

    def _regions(self, cursor: Cursor, op: Operation) -> None:
        flagged = cursor.varint()
        op.set_regions([Region() for _ in range(cursor.bounded(flagged >> 1))])
        self._depth += 1
        if self._depth > MAX_REGION_DEPTH + 1:
            cursor.fail(f"regions are nested more than {MAX_REGION_DEPTH} deep")
        values, next_value, blocks = self.values, self.next_value, self.blocks
        content = cursor
        if flagged & 1 and op.regions:
            self.values = []
            if self.version >= wire.REGION_SECTIONS:
                content = cursor.section_of(wire.IR)
        for region in op.regions:
            self._region(content, region)
        if content is not cursor:
            content.finish("the regions of an op")
        self.values, self.next_value, self.blocks = values, next_value, blocks
        self._depth -= 1

    def _region(self, cursor: Cursor, region: Region) -> None:
        block_count = cursor.count()
        if not block_count:
            return
        value_count, values = cursor.count(), self.values
        self._room -= block_count + value_count
        if self._room < 0:
            cursor.fail("found more blocks and values than the file has room for")
        first = self.next_value = len(values)
        values += [None] * value_count
        blocks = self.blocks = [region.append(Block()) for _ in range(block_count)]
        for block in blocks:
            self._block(cursor, block)
        if self.next_value != len(values):
            cursor.fail(f"a region defines {self.next_value - first} values, not the {value_count} that it announced")
        del values[first:]

    def _block(self, cursor: Cursor, block: Block) -> None:
        flagged = cursor.varint()
        if flagged & 1:
            self._arguments(cursor, block)
        last: Operation | None = None
        for _ in range(cursor.bounded(flagged >> 1)):
            op = self._operation(cursor)
            op.block = block
            if last is None:
                block.first = op
            else:
                op.prev, last.next = last, op
            last = op
        block.last = last

    def _arguments(self, cursor: Cursor, block: Block) -> None:
        for _ in range(cursor.count()):
            index, has_location = cursor.varint(), True
            if self.version >= wire.OPTIONAL_ARGUMENT_LOCATIONS:
                index, has_location = index >> 1, bool(index & 1)
            type_ = self.entries.type(index, cursor)
            location = self._location(cursor) if has_location else UNKNOWN_LOCATION
            self._define(block.add_argument(type_, location), cursor)
        if self.version >= wire.USE_ORDERS and cursor.byte():
            self._orders += read_orders(cursor, block.arguments)

    def _operation(self, cursor: Cursor) -> Operation:
        name, parts = cursor.varint(), cursor.byte()
        if parts & ~self._parts:
            cursor.fail(f"an op has parts that version {self.version} of the format lacks")
        location = self._location(cursor)
        attributes = cursor.varint() if parts & wire.HAS_ATTRIBUTES else -1
        properties = cursor.varint() if parts & wire.HAS_PROPERTIES else -1
        key = name, attributes, properties
        template = self._templates.get(key)
        if template is None:
            template = self._template(key, cursor)
        types: list[Type] = []
        if parts & wire.HAS_RESULTS:
            for _ in range(cursor.count()):
                types.append(self.entries.type(cursor.varint(), cursor))
        operands = self._operands(cursor) if parts & wire.HAS_OPERANDS else ()
        op = Operation(
            template.definition, operands, types, template.properties, template.attributes, self.source, -1, location
        )
        for result in op.results:
            self._define(result, cursor)
        if parts & _RARE_PARTS:
            self._rare_parts(cursor, op, parts)
        return op

    def _template(self, key: tuple[int, int, int], cursor: Cursor) -> OpTemplate:
        """A long one is not kept, so that each of its uses counts: each is printed, and searched for symbols."""
        template = self.forms.template(key[0], key[1], key[2], cursor)
        weight = template.properties.weight + template.attributes.weight
        if weight <= LONG_ALIAS:
            self._templates[key] = template
            return template
        self._expansion += weight
        if self._expansion > MAX_EXPANSION + _GROWTH * len(cursor.file):
            cursor.fail(f"with its shared attributes written out, the file grows by over {MAX_EXPANSION} characters")
        return template

    def _rare_parts(self, cursor: Cursor, op: Operation, parts: int) -> None:
        if parts & wire.HAS_SUCCESSORS:
            op.set_successors([self.blocks[cursor.index(len(self.blocks), "block")] for _ in range(cursor.count())])
        if parts & wire.HAS_USE_ORDERS:
            self._orders += read_orders(cursor, op.results)
        if parts & wire.HAS_REGIONS:
            self._regions(cursor, op)

    def _location(self, cursor: Cursor) -> Location:
        index, known = cursor.varint(), self._locations
        location = known[index] if index < len(known) else None
        if location is None:
            location = self.entries.location(index, cursor)
            known[index] = location
        return location

    def _operands(self, cursor: Cursor) -> tuple[Value, ...]:
        values = self.values
        operands: list[Value] = []
        for _ in range(cursor.count()):
            index = cursor.varint()
            if index >= len(values):
                cursor.fail(f"there is no value {index}, only {len(values)} of them")
            if values[index] is None:
                values[index] = Value(UNKNOWN_TYPE)
            operands.append(values[index])
        return tuple(operands)

    def _define(self, value: Value, cursor: Cursor) -> None:
        index, values = self.next_value, self.values
        if index >= len(values):
            cursor.fail("a region defines more values than it announced")
        if values[index] is not None:
            values[index].replace_all_uses_with(value)
        values[index] = value
        self.next_value = index + 1
