"""The first half of reading: text to a tree of statements, each a template and the names that fill its slots.

A statement is looked up in the memo a line at a time. On a miss it goes to Lark, a token at a time.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

from pyopt.definitions.ops import OpDef
from pyopt.definitions.registry import find_dialect, lookup
from pyopt.ir.diagnostics import Malformed, did_you_mean
from pyopt.ir.limits import MAX_REGION_DEPTH, MAX_RESULTS
from pyopt.ir.locations import Location
from pyopt.syntax.attributes.numbers import read_integer
from pyopt.syntax.attributes.scanner import Scanner, skip_space
from pyopt.syntax.carried import boundaries
from pyopt.syntax.carried.boundaries import IN_CARRIED
from pyopt.syntax.op_templates import Label, LaterLocation, OpTemplate, Slot, naming_problem
from pyopt.syntax.reader import op_grammars
from pyopt.syntax.reader.metadata import read_alias, read_metadata
from pyopt.syntax.reader.shape_memo import MAX_LINE, Entry, Memo, Opening, split_values

Statement = tuple[OpTemplate | Label, list[str], int, Sequence[Any], Location | LaterLocation | None]
"""A template, its value names, its offset in the text, the `Statements` of each region, and its trailing location."""
Statements = list[Statement]

_SAMPLE = 1 << 20


class _Unfinished:
    """The statement that Lark is reading."""

    def __init__(self, regions_read: dict[int, tuple[int, Statements]]) -> None:
        self.names: list[str] = []
        self.braces: list[int] = []
        """For each region, the offsets just after its opening brace and at its closing one."""
        self.bodies: list[Statements] = []
        self.regions_read = regions_read
        """Those that were read before the memo missed: by where each opens, where it closes and its statements."""
        self.opening: Opening


class StatementParser:
    def __init__(self, scanner: Scanner, *, memo: bool, allow_unregistered: bool) -> None:
        self.scanner = scanner
        self.text = scanner.text
        self.use_memo = memo
        self.allow_unregistered = allow_unregistered
        self.memo_for = cache(Memo)
        self.has_locations = scanner.text.find(" loc(", 0, _SAMPLE) >= 0
        """Only a hint: it spares a look-up that would miss."""
        self.depth = 0
        self.current = _Unfinished({})
        scanner.phrases = {"REGION": self._region_phrase, **scanner.phrases}
        scanner.converters["VALUE"] = self._value

    def file(self) -> Statements:
        statements = self._statements(self.memo_for("builtin"), self.scanner.position)
        if self.scanner.position < len(self.text):
            self.scanner.fail("expected operation name in quotes")
        return statements

    def _statements(self, memo: Memo, position: int) -> Statements:
        """Read up to a closing brace or the end of the text, and leave the scanner there."""
        text, next_statement, skips_locations = self.text, memo.next_statement, self.has_locations
        statements: Statements = []
        size = len(text)
        while position < size and text[position] != "}":
            # The commonest case, spelled out: a whole op on one line, of a known shape, with no location.
            end = text.find("\n", position, position + MAX_LINE)
            if end > 0 and text[end - 1] != "{" and not (skips_locations and text[end - 1] == ")"):
                pieces = split_values(text[position:end])
                entry = memo.entries.get("\n".join(pieces[::2]))
                if entry is not None and (following := next_statement(text, end)):
                    statements.append((entry, pieces[1::2], position, (), None))  # type: ignore[arg-type]
                    position = following.end()
                    continue
            if statement := self._statement(memo, position):
                statements.append(statement)
            position = self.scanner.position
        self.scanner.position = position
        return statements

    def _statement(self, memo: Memo, start: int) -> Statement | None:
        scanner, text = self.scanner, self.text
        if self.depth == 0 and text[start] in "#!{":
            scanner.position = start
            (read_metadata if text[start] == "{" else read_alias)(scanner)
            return None
        position, shape = start, ""
        names: list[str] = []
        regions: dict[int, tuple[int, Statements]] = {}
        bodies: list[Statements] = []
        while self.use_memo and (end := self._line_end(position)) > 0:
            pieces = split_values(text[position:end])
            shape += "\n".join(pieces[::2])
            names += pieces[1::2]
            entry = memo.entries.get(shape) or memo.similar(shape)
            if entry is None:
                break
            if type(entry) is Opening:
                if entry.is_carried and not boundaries.statements_follow()(text, end):
                    break
                bodies.append(self._region(entry.inside, end - 1))
                position, shape = scanner.position, shape + "\r"
                regions[end - 1] = position, bodies[-1]
                continue
            location, following = None, memo.next_statement(text, end)
            if following is None and type(entry) is not Label:
                scanner.advance_to(end)
                location, following = scanner.location(), memo.next_statement(text, scanner.position)
            if following is None:
                break
            scanner.position = following.end()
            return entry, names, start, bodies, location  # type: ignore[return-value]
        scanner.position = start
        return self._parse(memo, regions)

    def _line_end(self, position: int) -> int:
        """Where the line's shape ends, which is before any trailing location or label's comment. -1 if too long."""
        text = self.text
        end = text.find("\n", position, position + MAX_LINE)
        if end > 0 and text[end - 1] == ")":
            cut = text.rfind(" loc(", position, end)
        else:
            cut = text.find("  //", position, end) if end > 0 and text[position] == "^" else -1
        return cut if cut > 0 else end

    def _region(self, memo: Memo, brace: int) -> Statements:
        """Leaves the scanner at the closing brace."""
        self.depth += 1
        if self.depth > MAX_REGION_DEPTH:
            self.scanner.fail(f"regions are nested more than {MAX_REGION_DEPTH} deep", brace)
        statements = self._statements(memo, skip_space(self.text, brace + 1).end())
        self.depth -= 1
        if self.scanner.position == len(self.text):
            self.scanner.fail("expected '}' to end the region", len(self.text.rstrip()))
        return statements

    # Through Lark

    def _value(self, token: str) -> Slot:
        self.current.names.append(token[1:])
        return Slot(len(self.current.names) - 1)

    def _region_phrase(self) -> Slot | None:
        return self._read_region() if self.text.startswith("{", self.scanner.position) else None

    def _read_region(self) -> Slot:
        current, scanner, start = self.current, self.scanner, self.scanner.position
        if start not in current.regions_read:
            statements = self._region(current.opening.inside, start)
            current.regions_read[start] = scanner.position, statements
        end, statements = current.regions_read[start]
        current.braces += (start + 1, end)
        current.bodies.append(statements)
        scanner.advance_to(end + 1)
        return Slot(len(current.bodies) - 1)

    def _parse(self, memo: Memo, regions_read: dict[int, tuple[int, Statements]]) -> Statement:
        scanner, start, outer = self.scanner, self.scanner.position, self.current
        current = self.current = _Unfinished(regions_read)
        entry: OpTemplate | Label
        if self.text[start] == "^" and self.depth:
            entry = scanner.parse(op_grammars.statement_table(), "label")
        else:
            entry = self._operation(memo.dialect)
        self.current = outer
        if self.use_memo:
            self._remember(memo, entry, current, start, scanner.previous_end)
        location = None if isinstance(entry, Label) else scanner.location()
        return entry, current.names, start, current.bodies, location

    def _remember(self, memo: Memo, entry: Entry, read: _Unfinished, start: int, end: int) -> None:
        """File the statement under its shape, if each stretch between its regions is exactly one line."""
        edges = [start, *read.braces, end]
        shape = ""
        shapes: list[str] = []
        names: list[str] = []
        for position, stop in zip(edges[::2], edges[1::2], strict=True):
            if self._line_end(position) != stop:
                return
            pieces = split_values(self.text[position:stop])
            names += pieces[1::2]
            shapes.append(shape + "\n".join(pieces[::2]))
            shape = shapes[-1] + "\r"
        # A `%name` inside a string was blanked, but is no value.
        if names == read.names:
            for opening_shape in shapes[:-1]:
                memo.remember(opening_shape, read.opening)
            memo.remember(shapes[-1], entry)

    def _operation(self, dialect: str) -> OpTemplate:
        scanner, start = self.scanner, self.scanner.position
        results, name = scanner.parse(op_grammars.statement_table(), "head", expected="operation name in quotes")
        name_offset = scanner.previous_end - len(name)
        try:
            groups = tuple([read_integer(count or "1") for _, count in results or ()])
            if 0 in groups:
                raise Malformed("expected named operation to have at least 1 result")
            if sum(groups) > MAX_RESULTS:
                raise Malformed(f"an op may have at most {MAX_RESULTS} results")
            template = self._template(name, dialect, sum(groups), start)
        except Malformed as problem:
            scanner.fail(str(problem), name_offset)
        if template.late_results is None and (mismatch := naming_problem(sum(groups), len(template.result_types))):
            scanner.fail(mismatch, start)
        template.result_groups = groups
        is_simple = not (template.regions or template.successors or template.may_bind or template.may_define)
        template.is_plain = is_simple and groups in ((), (1,))
        return template

    def _template(self, name: str, dialect: str, result_count: int, start: int) -> OpTemplate:
        scanner, current = self.scanner, self.current
        if name[0] == '"':
            definition = op_grammars.generic_definition(name)
            self._check_registered(definition)
            current.opening = Opening(self.memo_for(dialect), is_carried=False)
            return op_grammars.generic_template(definition, scanner.parse(op_grammars.statement_table(), "generic"))
        definition = _custom_definition(name, dialect)
        self._check_registered(definition)
        if op_grammars.has_syntax(definition):
            current.opening = Opening(self.memo_for(definition.default_dialect), is_carried=False)
            children = scanner.parse(*op_grammars.custom_rule(definition))
            try:
                return op_grammars.custom_template(definition, children)
            except Malformed as problem:
                raise Malformed(f"custom op '{definition.name}' {problem}") from None
        if definition.defined:
            raise Malformed(f"custom op '{definition.name}' has no custom assembly form")
        from pyopt.syntax.carried.op_reader import CarriedReader  # Many files have no carried op.

        current.opening = Opening(self.memo_for(IN_CARRIED), is_carried=True)
        indent = start - self.text.rfind("\n", max(start - MAX_LINE, 0), start) - 1
        return CarriedReader(scanner, dialect == IN_CARRIED, self._read_region).read(
            definition, name, result_count, indent
        )

    def _check_registered(self, definition: OpDef) -> None:
        if not self.allow_unregistered and definition.dialect is None:
            raise Malformed(
                f"operation '{definition.name}' being parsed with an unregistered dialect. "
                "If this is intended, please use -allow-unregistered-dialect"
            )


def _custom_definition(name: str, default_dialect: str) -> OpDef:
    """The op that a bare name stands for."""
    if name in ("func", "builtin.func") and default_dialect != IN_CARRIED and (func := find_dialect("func")):
        return func.old_spellings.get(name) or lookup(name)
    if "." in name:
        definition = lookup(name)
        if not definition.known and definition.dialect and definition.dialect.complete:
            raise Malformed(f"custom op '{name}' is unknown{op_grammars.suggestion(definition)}")
        return definition
    # Until 2022 `return` and `call` needed no prefix anywhere, but a carried op may have a `return` of its own.
    prefixes = ["builtin"] if default_dialect == IN_CARRIED else [default_dialect, "builtin", "func"]
    known: list[str] = []
    for dialect in filter(None, map(find_dialect, prefixes)):
        if found := dialect.ops.get(f"{dialect.name}.{name}"):
            return found
        known += [op.partition(".")[2] for op in dialect.ops]
    if default_dialect == IN_CARRIED:
        return lookup(name)
    raise Malformed(f"custom op '{name}' is unknown{did_you_mean(name, known)}")
