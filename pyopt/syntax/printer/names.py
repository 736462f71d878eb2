"""Gives values and blocks the names that `mlir-opt` would."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import pairwise
from typing import Final

from pyopt.ir.blocks import EDITS, Block, Region
from pyopt.ir.carried_text import Hole
from pyopt.ir.interned import MAY_HAVE_ALIAS
from pyopt.ir.limits import deep_recursion
from pyopt.ir.locations import Location, NameLocation
from pyopt.ir.operations import Operation
from pyopt.ir.signatures import quick_key
from pyopt.ir.strings import to_bytes
from pyopt.ir.values import Argument, OpResult, Value
from pyopt.syntax.scanning.characters import is_digit, skip_word

_is_default = re.compile(r"(?:arg)?[0-9]+").fullmatch
_UNKNOWN: Final = "<<UNKNOWN SSA VALUE>>"
_Counts = tuple[int, int, int]
"""Of numbered values, of arguments, and of names that clashed."""


def names_around(
    op: Operation,
    *,
    generic: bool,
    keep: bool,
    unique: bool = False,
    of_ops: bool = False,
    located: bool = False,
    ungrouped: Collection[Operation] = (),
    piecemeal: bool = False,
) -> Names:
    """The names in the nearest isolated op that is `op` or holds it. The options are those of `Names`."""
    scope = op
    while not scope.definition.is_isolated and (parent := scope.parent_op):
        scope = parent
    home = scope.regions[0] if scope is not op and not (keep or unique or of_ops or located or ungrouped) else None
    if home and isinstance(home.printed_names, Names) and home.printed_names.is_current(generic):
        return home.printed_names
    with deep_recursion():
        names = Names(scope, generic, keep, unique, of_ops, located, ungrouped, piecemeal)
        if len(names.ungrouped) > len(ungrouped):
            names = Names(scope, generic, keep, unique, of_ops, located, names.ungrouped, piecemeal)
    if home:
        home.printed_names = names
    return names


class Names:
    """The names of everything in `root`, with their sigils.

    A region's values are numbered before those of the regions inside it. Each of those starts from the
    same count, except in generic form or with `unique`, where no number is used twice. With `of_ops`, an op without
    results takes a number too. With `located`, a value is called by the first name in its location.

    With `piecemeal`, what is in a function of `root` is named only between `enter` and `leave`. It is then printed
    while it is still in the processor's cache, and the tables stay small.
    """

    def __init__(
        self,
        root: Operation,
        generic: bool = False,
        keep: bool = False,
        unique: bool = False,
        of_ops: bool = False,
        located: bool = False,
        ungrouped: Iterable[Operation] = (),
        piecemeal: bool = False,
    ) -> None:
        self.values: dict[Value, str] = {}
        self.blocks: dict[Block, str] = {}
        self.heads: dict[Operation, str] = {}
        """The result list of each op with several results."""
        self.ungrouped = set(ungrouped)
        """The ops whose results each need a name of their own, as one that a binding shares cannot be `%x#1`."""
        self.put_off: dict[Operation, _Counts] = {}
        """The ops to `enter`, and the counts from which their names start."""
        self._outside = self.values, self.blocks, self.heads
        self._edits = EDITS.count
        self._generic = generic
        self._keep = keep
        self._unique = unique or generic
        self._of_ops = of_ops
        self._located = located
        self._op_numbers: dict[Operation, str] = {}
        self._numerals: list[str] = []
        self._constant_hints: dict[object, str | None] = {}
        self._number = self._argument = self._conflict = 0
        self._in_scope: list[str] = []
        """The names that are not numbers, innermost last."""
        self._used: set[str] = set()
        """The same, for look-up."""
        if keep:
            self._start_past_given_numbers(root)
        if root.results:
            self._results(root)
        elif of_ops and self._unique:
            self._op_numbers[root] = self._name(None)
        is_countable = not self._unique or (generic and not (keep or of_ops or located or self.ungrouped))
        if piecemeal and is_countable and len(root.regions) == 1 and not root.bindings:
            self._outermost(root)
        else:
            self._inside(root)

    def of(self, value: Value) -> str:
        name = self.values.get(value)
        return _UNKNOWN if name is None else name

    def enter(self, op: Operation) -> None:
        """Have the names in `op` instead of those around it."""
        self.values, self.blocks, self.heads = {}, {}, {}
        ungrouped = len(self.ungrouped)
        self._number, self._argument, self._conflict = self.put_off[op]
        self._regions(op)
        if len(self.ungrouped) > ungrouped:
            self._regions(op)

    def leave(self) -> None:
        self.values, self.blocks, self.heads = self._outside

    def number_of(self, op: Operation) -> str:
        """That of an op without results."""
        return self._op_numbers.get(op, "<<UNKNOWN OPERATION>>")

    def is_current(self, generic: bool) -> bool:
        return self._edits == EDITS.count and self._generic == generic

    def _start_past_given_numbers(self, root: Operation) -> None:
        for op in root.walk():
            arguments = [value for region in op.regions for block in region.blocks for value in block.arguments]
            for value in (*op.results, *op.bindings, *arguments):
                if value.name and len(value.name) < 20 and _is_default(value.name):
                    if value.name[0] == "a":
                        self._argument = max(self._argument, int(value.name[3:]) + 1)
                    else:
                        self._number = max(self._number, int(value.name) + 1)

    def _outermost(self, root: Operation) -> None:
        for op in reversed(self._region(root.regions[0], root.carried is not None)):
            if op.definition.is_isolated and not (op.operands or op.results or op.successors or op.bindings):
                self.put_off[op] = self._number, self._argument, self._conflict
                if self._unique:
                    self._count(op)
            else:
                self._inside(op)

    def _count(self, holder: Operation) -> None:
        """Step over the numbers that generic form gives to the values inside."""
        for region in holder.regions:
            for block in region.blocks:
                if block is region.blocks[0]:
                    self._argument += len(block.arguments)
                else:
                    self._number += len(block.arguments)
                op = block.first
                while op is not None:
                    if op.results:
                        self._number += 1
                    if op.regions:
                        self._count(op)
                    op = op.next

    def _inside(self, op: Operation) -> None:
        if op.bindings:
            outside = self._mark()
            self._bindings(op)
            self._regions(op)
            self._return_to(outside)
        else:
            self._regions(op)

    def _bindings(self, op: Operation) -> None:
        # The names in a declaration may be part of its meaning.
        is_declaration = not op.regions and op.carried is not None and Hole.SYMBOL in op.carried.parts
        for binding in dict.fromkeys(op.bindings):
            if binding.tied is not None:
                operand = op.operands[binding.tied]
                self.values[binding] = self.of(operand)
                if isinstance(operand, OpResult) and "#" in self.of(operand):
                    self.ungrouped.add(operand.op)
            elif binding.name is None:
                continue
            elif binding.stem is not None:
                name = self.of(op.bindings[binding.stem]) + binding.name[binding.name.rindex(".") :]
                self.values[binding] = name
                if name not in self._used:
                    self._take(name)
            elif is_declaration:
                self.values[binding] = f"%{binding.name}"
            else:
                self._entry_argument(binding, is_carried=True)

    def _regions(self, op: Operation) -> None:
        for region in reversed(op.regions):
            before = self._mark()
            for inner in reversed(self._region(region, op.carried is not None)):
                self._inside(inner)
            self._return_to(before)

    def _mark(self) -> tuple[int, int, int, int]:
        return self._number, self._argument, self._conflict, len(self._used)

    def _return_to(self, state: tuple[int, int, int, int]) -> None:
        if not self._unique:
            self._number, self._argument, self._conflict = state[0], state[1], state[2]
        while len(self._in_scope) > state[3]:
            self._used.discard(self._in_scope.pop())

    def _region(self, region: Region, is_carried: bool) -> list[Operation]:
        """Name what is directly in the region, and return the ops that have more inside."""
        values, plain = self.values, not (self._keep or self._located)
        holders: list[Operation] = []
        if not self._keep and len(region.blocks) == 1:
            self.blocks[region.blocks[0]] = "^bb0"
        else:
            self._labels(region)
        for position, block in enumerate(region.blocks):
            hinted = self._argument_hints(block) if position == 0 and block.arguments else ()
            for argument in block.arguments:
                if argument.index < len(hinted) and hinted[argument.index] and not (self._keep and argument.name):
                    values[argument] = self._name(self._located_name(argument) or hinted[argument.index])
                elif position == 0:
                    self._entry_argument(argument, is_carried)
                else:
                    values[argument] = self._name(
                        self._located_name(argument) or (argument.name if self._keep else None)
                    )
            op = block.first
            while op is not None:
                results = op.results
                if results:
                    if len(results) > 1 or not plain or op.carried is not None:
                        self._results(op)
                    elif (hints := op.definition.name_hints) and not self._generic:
                        values[results[0]] = self._name(self._only_hint(op, hints))
                    else:
                        values[results[0]] = self._next_number()
                elif self._of_ops:
                    self._op_numbers[op] = self._name(None)
                if op.regions or op.bindings:
                    holders.append(op)
                op = op.next
        return holders

    def _only_hint(self, op: Operation, hints: Callable[[Operation], Sequence[str | None]]) -> str | None:
        """A bundled constant is named by its value alone."""
        definition = op.definition
        key = quick_key(op) if definition.is_constant else None
        if key is not None and (known := self._constant_hints.get(key)) is not None:
            return known
        hint = next(iter(hints(op)), None)
        if key is not None and definition.is_bundled:
            self._constant_hints[key] = hint
        return hint

    def _located_name(self, argument: Argument) -> str | None:
        return _name_in(argument.origin) if self._located and isinstance(argument.origin, Location) else None

    def _argument_hints(self, block: Block) -> Sequence[str | None]:
        op = block.parent_op
        hints = op.definition.argument_hints if op and op.carried is None and not self._generic else None
        return hints(block) if hints else ()

    def _labels(self, region: Region) -> None:
        if not self._keep:
            for position, block in enumerate(region.blocks):
                self.blocks[block] = f"^bb{position}"
            return
        taken = {block.name for block in region.blocks}
        given, number = set(taken), 0
        for block in region.blocks:
            if block.name in given and block.name is not None:
                given.remove(block.name)
                self.blocks[block] = f"^{block.name}"
                continue
            while f"bb{number}" in taken:
                number += 1
            self.blocks[block] = f"^bb{number}"
            number += 1

    def _entry_argument(self, argument: Argument, is_carried: bool) -> None:
        name = argument.name
        if self._generic and not (self._keep or self._located or is_carried or self._used):
            self.values[argument] = f"%arg{self._argument}"  # No name is hinted, so none can clash with it.
            self._argument += 1
            return
        if not name or not (self._keep or (is_carried and not _is_default(name))):
            name = f"arg{self._argument}"
            self._argument += 1
        self.values[argument] = self._name(self._located_name(argument) or name)

    def _results(self, op: Operation) -> None:
        definition, results = op.definition, op.results
        if self._generic and len(results) > 1 and not (self._keep or self._located or op.carried or self.ungrouped):
            self._group(op, self._name(None))
            return
        hints: Sequence[str | None] = ("",)
        if self._keep or op.carried or (len(results) > 1 and not self._generic and _keeps_names(op)):
            hints = [None if not r.name or "#" in r.name else r.name for r in results]
            if not self._keep:
                hints = ["" if hint and hint.isdigit() else hint for hint in hints]
        if definition.name_hints and not self._generic and not (self._keep and hints[0]):
            hints = definition.name_hints(op)
        if self._located and (located := _name_in(op.location)):
            hints = [located, *[None if hint is None else located for hint in hints[1:]]]
        if len(results) == 1:
            self.values[results[0]] = self._name(hints[0] if hints else None)
            return
        if op in self.ungrouped:
            hints = [""] * len(results)
        starts = [0, *[i for i, hint in enumerate(hints) if i and hint is not None], len(results)]
        groups = []
        for start, end in pairwise(starts):
            name = self._name(hints[start] if hints else None)
            groups.append(name if end - start == 1 else f"{name}:{end - start}")
            for index in range(start, end):
                self.values[results[index]] = name if end - start == 1 else f"{name}#{index - start}"
        self.heads[op] = ", ".join(groups)

    def _group(self, op: Operation, name: str) -> None:
        self.heads[op] = f"{name}:{len(op.results)}"
        for result in op.results:
            self.values[result] = f"{name}#{result.index}"

    def _name(self, hint: str | None) -> str:
        used = self._used
        if not hint or (self._keep and hint.isdigit() and "%" + hint in used):
            return self._next_number()
        if not _is_clean(hint) and not (self._keep and hint.isdigit()):
            hint = _sanitize(hint)
        name = "%" + hint
        while name in used:
            name = f"%{hint}_{self._conflict}"
            self._conflict += 1
        self._take(name)
        return name

    def _take(self, name: str) -> None:
        self._used.add(name)
        self._in_scope.append(name)

    def _next_number(self) -> str:
        """Every function counts alike, so each number is spelled once."""
        number, numerals = self._number, self._numerals
        self._number += 1
        if number == len(numerals):
            numerals.append(f"%{number}")
        return numerals[number] if number < len(numerals) else f"%{number}"


def _name_in(location: Location) -> str | None:
    for part in location.walk(MAY_HAVE_ALIAS):
        if isinstance(part, NameLocation):
            return part.name
    return None


def _keeps_names(op: Operation) -> bool:
    dialect = op.definition.dialect
    return dialect is not None and dialect.keeps_names and (dialect.generic_only or not op.definition.defined)


def _is_clean(hint: str) -> bool:
    return not is_digit(ord(hint[0])) and skip_word(hint, 0, len(hint), with_minus=True) == len(hint)


def _sanitize(hint: str) -> str:
    def escape(match: re.Match[str]) -> str:
        return "_" if match[0] == " " else to_bytes(match[0]).hex().upper()

    clean = re.sub(r"[^\w$.-]", escape, hint, flags=re.ASCII)
    return "_" + clean if clean[0].isdigit() else clean
