"""Resolves value names while IR is built: scopes, uses before definitions, and shadowing."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from pyopt.ir.blocks import Block, Region
from pyopt.ir.diagnostics import Diagnostic, ParseError
from pyopt.ir.operations import Operation
from pyopt.ir.source import Source
from pyopt.ir.types import UNKNOWN_TYPE, Type
from pyopt.ir.values import Binding, OpResult, Value
from pyopt.syntax.op_templates import OpTemplate, Statements


class Frame:
    """A region while its statements are made into IR."""

    __slots__ = ("homes", "labels", "region", "statements", "symbol_candidates", "template", "ties")

    def __init__(self, region: Region, statements: Statements, template: OpTemplate | None) -> None:
        self.region = region
        self.statements = statements
        self.template = template
        """That of the op that holds the region."""
        self.labels: dict[str, tuple[Block, int]] = {}
        """Each block that has been named, and the offset of the first statement to name it."""
        self.symbol_candidates: list[tuple[Operation, bool]] = []
        """Each carried op that may define a symbol, and whether it surely does."""
        self.ties: list[tuple[Operation, Block]] = []
        """Each carried op inside that has a tied binding, and the block of this region that it is in."""
        self.homes: dict[str, str | None] | None = None
        """The label of the block that defines each value, worked out only if a carried op asks."""

    @property
    def op(self) -> Operation:
        assert self.region.op is not None
        return self.region.op

    def block(self, label: str, offset: int) -> Block:
        if label not in self.labels:
            self.labels[label] = Block(), offset
        return self.labels[label][0]


class ValueScopes:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.visible: dict[str, Value] = {}
        self.defined: list[str] = []
        """The visible names in order of definition, so that leaving a region can drop its own."""
        self.awaited: dict[str, tuple[Value, int]] = {}
        """For each name used before its definition, a stand-in and the offset of the first user."""
        self.has_looked_ahead = False
        """Whether any name was."""
        self.carried: list[Region] = []
        """The regions of carried ops being built, outermost first. Any may be isolated from above."""
        self._shadowed: dict[int, Value] = {}
        """By position in `defined`."""

    def fail(self, message: str, offset: int, name: str, note: str = "", other: Value | None = None) -> NoReturn:
        """Report at the first `%name` of the statement at `offset`."""
        found = self.source.find_value(offset, name.partition("#")[0])
        error = ParseError(Diagnostic("error", message, source=self.source, offset=found))
        if other is not None:
            place = self._definition_offset(other, name.partition("#")[0])
            error.diagnostic.notes.append(Diagnostic("note", note, source=self.source, offset=place))
        raise error

    def _definition_offset(self, value: Value, name: str) -> int:
        if isinstance(value, OpResult):
            offset = value.op.offset
        elif isinstance(origin := getattr(value, "origin", None), tuple):
            offset = origin[1]
        else:
            offset = next((first for stand_in, first in self.awaited.values() if stand_in is value), 0)
        return self.source.find_value(offset, name)

    def use(self, name: str, type_: Type, offset: int) -> Value:
        """The value of that name, which must have `type_` unless either type is unknown."""
        value = self.visible.get(name)
        if value is not None and value.type is type_:
            return value
        if value is None and "#" in name:
            value = self.visible.get(_canonical(name))
        if value is None:
            name = _canonical(name)
            if "#" in name and name.partition("#")[0] in self.visible:
                self.fail("reference to invalid result number", offset, name)
            value = self.awaited.setdefault(name, (Value(type_), offset))[0]
            self.has_looked_ahead = True
        if value.type is UNKNOWN_TYPE:
            value.type = type_
        elif type_ is not value.type and type_ is not UNKNOWN_TYPE:
            message = f"use of value '%{name}' expects different type than prior uses: '{type_}' vs '{value.type}'"
            self.fail(message, offset, name, "prior use here", value)
        return value

    def define(self, name: str, value: Value, offset: int, number: int = 0) -> None:
        """`number` is the value's place in a group of results."""
        if "#" in name:
            self.fail("result number not allowed in a definition", offset, name)
        name = value.name = f"{name}#{number}" if number else name
        if name in self.visible:
            self._shadow(name, value, offset)
        if name in self.awaited and not isinstance(value, Binding):
            self.resolve(name, value, offset)
        self.visible[name] = value
        self.defined.append(name)

    def define_group(self, name: str, values: tuple[Value, ...], offset: int) -> None:
        for number, value in enumerate(values):
            self.define(name, value, offset, number)

    def _shadow(self, name: str, value: Value, offset: int) -> None:
        """A name may be defined again only inside a carried op, and only if that settles all its uses there."""
        outer = self.visible[name]
        if not isinstance(value, Binding):
            boundary = self.carried[-1] if self.carried else None
            if boundary is None or _is_defined_in(boundary, outer):
                self.fail(f"redefinition of SSA value '%{name}'", offset, name, "previously defined here", outer)
            last_user = next(reversed(outer.uses), None)
            if last_user is not None and boundary.contains(last_user):
                message = f"cannot tell which '%{name}' the uses before this one mean: rename one of the two"
                self.fail(message, offset, name, "the outer one is defined here", outer)
        self._shadowed[len(self.defined)] = outer

    def resolve(self, name: str, value: Value, offset: int) -> None:
        """Give the uses that await `name` their value."""
        stand_in = self.awaited[name][0]
        if value.type is UNKNOWN_TYPE:
            value.type = stand_in.type
        elif stand_in.type is not value.type and stand_in.type is not UNKNOWN_TYPE:
            message = f"definition of SSA value '%{name}' has type '{value.type}'"
            self.fail(message, offset, name, f"previously used here with type '{stand_in.type}'", stand_in)
        stand_in.replace_all_uses_with(value)
        del self.awaited[name]

    def leave(self, mark: int) -> None:
        """Forget the names defined since `defined` had the length `mark`."""
        visible, defined, shadowed = self.visible, self.defined, self._shadowed
        if shadowed:
            for position in range(len(defined) - 1, mark - 1, -1):
                if position in shadowed:
                    visible[defined[position]] = shadowed.pop(position)
                else:
                    del visible[defined[position]]
        elif mark == 0:
            visible.clear()
        else:
            for name in defined[mark:]:
                del visible[name]
        del defined[mark:]

    @contextmanager
    def apart(self) -> Iterator[None]:
        """Hide all names for a while."""
        outer = self.visible, self.defined, self.awaited, self._shadowed
        self.visible, self.defined, self.awaited, self._shadowed = {}, [], {}, {}
        yield
        self.finish()
        self.visible, self.defined, self.awaited, self._shadowed = outer

    def finish(self) -> None:
        for name, (_, offset) in self.awaited.items():
            self.fail(f"use of undeclared SSA value name '%{name}'", offset, name)


def _is_defined_in(region: Region, value: Value) -> bool:
    if isinstance(value, Binding):
        return region.contains(value.op)
    home = value.parent_block.region if value.parent_block else None
    return home is region or (home is not None and home.op is not None and region.contains(home.op))


def _canonical(name: str) -> str:
    """`x#0` is `x`."""
    base, _, number = name.partition("#")
    return f"{base}#{number.lstrip('0')}" if number.strip("0") else base
