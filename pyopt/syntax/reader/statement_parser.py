"""The first half of reading: text to a tree of statements, each a template and the names that fill its slots.

A statement is looked up in the memo a line at a time. On a miss it goes to Lark, a token at a time.
"""

from __future__ import annotations

from functools import cache
from typing import Final

from pyopt.ir.diagnostics import Malformed, ParseError
from pyopt.ir.limits import MAX_REGION_DEPTH, MAX_RESULTS
from pyopt.ir.native import i64
from pyopt.syntax.attributes.numbers import read_integer
from pyopt.syntax.carried import boundaries
from pyopt.syntax.memo.line_shapes import Blanker, before_space
from pyopt.syntax.memo.shape_memo import MAX_LINE, Entry, Memo, Opening
from pyopt.syntax.op_templates import (
    Label,
    LaterLocation,
    OpTemplate,
    Slot,
    Statement,
    Statements,
    ValueNames,
    naming_problem,
)
from pyopt.syntax.reader import op_grammars
from pyopt.syntax.reader.metadata import read_alias, read_metadata
from pyopt.syntax.reader.op_forms import FormReader, Unfinished
from pyopt.syntax.scanning.characters import CARET, CLOSING_BRACE, OPENING_BRACE, code_at, is_at, skip_indent
from pyopt.syntax.scanning.literal_holes import HoleMemo
from pyopt.syntax.scanning.scanner import Scanner, skip_space

_MOST_REGIONS: Final = 8
"""An op with more is not looked up, since its shape grows with each."""


class StatementParser:
    def __init__(self, scanner: Scanner, *, memo: bool, allow_unregistered: bool) -> None:
        self.scanner = scanner
        self.text = scanner.text
        self.use_memo = memo
        self.blanker = Blanker(scanner.text)
        scanner.location_holes = HoleMemo() if memo else None
        self.memo_for = cache(Memo)
        self.forms = FormReader(scanner, self.memo_for, self._read_region, allow_unregistered)
        self.later_locations: dict[str, LaterLocation] = {}
        """The alias in each trailing ` loc(#alias)` that has been read, by that text."""
        self.known_end = 0
        """That of the line which `_known_line` gave last."""
        self.depth = 0
        self.current = Unfinished(self.memo_for("builtin"), 0, {})
        scanner.phrases = {"REGION": self._region_phrase, **scanner.phrases}
        scanner.converters["VALUE"] = self._value

    def file(self) -> Statements:
        statements = self._statements(self.memo_for("builtin"), self.scanner.position)
        if self.scanner.position < len(self.text):
            self.scanner.fail("expected operation name in quotes")
        return statements

    def _statements(self, memo: Memo, position: int) -> Statements:
        """Read up to a closing brace or the end of the text, and leave the scanner there."""
        text = self.text
        statements: Statements = []
        while (position := self._known_lines(memo, position, statements)) < len(text) and text[position] != "}":
            if statement := self._statement(memo, position):
                statements.append(statement)
            position = self.scanner.position
        self.scanner.position = position
        return statements

    def _known_lines(self, memo: Memo, position: int, statements: Statements) -> int:
        """The commonest case: a run of whole ops, one a line, each of a known shape and with a known location or none.

        An op is whole if a statement follows it. Where the next line is known to start one, that needs no search.
        """
        text = self.text
        line = self._known_line(memo, position)
        while line is not None:
            end = self.known_end
            following = skip_indent(text, end + 1)
            next_line = self._known_line(memo, following)
            if next_line is None or not next_line.template.starts_plainly:
                if (start := boundaries.next_start(text, end, memo.dialect)) < 0:
                    break
                if start != following:
                    following, next_line = start, self._known_line(memo, start)
            if line.location is None and not self._surely_ends(line.template, position, following):
                break
            statements.append(line)
            position, line = following, next_line
        return position

    def _known_line(self, memo: Memo, start: int) -> Statement | None:
        text = self.text
        first = code_at(text, start)
        if first in (CLOSING_BRACE, CARET):
            return None
        end = text.find("\n", start, start + MAX_LINE)
        if end <= start or is_at(text, end - 1, OPENING_BRACE):
            return None
        cut = self._location_start(start, end)
        location = self.later_locations.get(text[cut:end]) if cut > 0 else None
        stop: i64 = cut
        if location is None:
            stop = before_space(text, end)
        shape, names = self.blanker.blank(start, stop)
        entry = memo.entries.get(shape)
        if entry is None and (cut < 0 or location is not None) and text[start] not in "#!{":
            entry = memo.similar(shape)
        if not isinstance(entry, OpTemplate):
            return None
        self.known_end = end
        return Statement(entry, names, start, (), location)

    def _statement(self, memo: Memo, start: int) -> Statement | None:
        scanner, text = self.scanner, self.text
        if self.depth == 0 and text[start] in "#!{":
            scanner.position = start
            (read_metadata if text[start] == "{" else read_alias)(scanner)
            return None
        position, shape = start, ""
        names: ValueNames = ()
        regions: dict[int, tuple[int, Statements]] = {}
        bodies: list[Statements] = []
        while self.use_memo and len(bodies) <= _MOST_REGIONS and (end := self._line_end(position)) > 0:
            line, more = self.blanker.blank(position, end)
            shape, names = shape + line, names + more
            entry = memo.entries.get(shape) or memo.similar(shape)
            if entry is None:
                break
            if isinstance(entry, Opening):
                if entry.is_carried and not boundaries.statements_follow()(text, end):
                    break
                bodies.append(self._region(entry.inside, end - 1))
                position, shape = scanner.position, shape + "\r"
                regions[end - 1] = position, bodies[-1]
                continue
            location = None
            is_located = text[end] == " " and text.startswith(" loc(", end)
            following = -1 if is_located else boundaries.next_start(text, end, memo.dialect)
            if following < 0 and type(entry) is not Label:
                scanner.advance_to(end)
                location = scanner.location()
                following = boundaries.next_start(text, scanner.position, memo.dialect)
                if isinstance(location, str):
                    self.later_locations[text[end : scanner.previous_end]] = location
            if following < 0 or (location is None and not self._surely_ends(entry, start, following)):
                break
            scanner.position = following
            return Statement(entry, names, start, bodies or (), location)
        scanner.position = start
        return self._parse(memo, regions)

    def _surely_ends(self, entry: Entry, start: int, following: int) -> bool:
        if not isinstance(entry, OpTemplate) or not entry.is_wary:
            return True
        return boundaries.surely_ends(self.text, start, following, ends_open=entry.ends_open)

    def _line_end(self, position: int) -> int:
        """Where the line's shape ends, which is before any trailing location or label's comment. -1 if too long."""
        text = self.text
        end = text.find("\n", position, position + MAX_LINE)
        cut = self._location_start(position, end) if end > position else -1
        if cut < 0 and end > 0 and text[position] == "^":
            cut = text.find("  //", position, end)
        return cut if cut > 0 else before_space(text, end)

    def _location_start(self, start: int, end: int) -> int:
        text = self.text
        if text[end - 1] != ")" or text[end - 2] == "(":
            return -1
        return before_space(text, text.rfind(" loc(", start, end))

    def _region(self, memo: Memo, brace: int) -> Statements:
        """Leaves the scanner at the closing brace."""
        self.depth += 1
        if self.depth > MAX_REGION_DEPTH:
            self.scanner.fail(f"regions are nested more than {MAX_REGION_DEPTH} deep", brace)
        text = self.text
        start = skip_indent(text, brace + 2) if brace + 1 < len(text) and text[brace + 1] == "\n" else len(text)
        is_token = start < len(text) and text[start] > "!" and text[start] != "/"
        statements = self._statements(memo, start if is_token else skip_space(text, brace + 1).end())
        self.depth -= 1
        if self.scanner.position == len(self.text):
            self.scanner.fail("expected '}' to end the region", len(self.text.rstrip()))
        return statements

    # Through Lark

    def _value(self, token: str) -> Slot:
        self.current.names.append(token[1:])
        self.current.slots.append(Slot(len(self.current.names) - 1, token[1:]))
        return self.current.slots[-1]

    def _region_phrase(self) -> Slot | None:
        return self._read_region() if self.scanner.is_at_brace() else None

    def _read_region(self) -> Slot:
        current, scanner, start = self.current, self.scanner, self.scanner.position
        if start not in current.regions_read:
            try:
                statements = self._region(current.opening.inside, start)
            except ParseError as error:
                current.failed_inside = True
                raise ParseError(error.diagnostic) from None
            current.regions_read[start] = scanner.position, statements
        end, statements = current.regions_read[start]
        current.braces += (start + 1, end)
        current.bodies.append(statements)
        scanner.advance_to(end + 1)
        return Slot(len(current.bodies) - 1)

    def _parse(self, memo: Memo, regions_read: dict[int, tuple[int, Statements]]) -> Statement:
        scanner, start, outer = self.scanner, self.scanner.position, self.current
        current = self.current = Unfinished(memo, start, regions_read)
        entry: OpTemplate | Label
        if self.text[start] == "^" and self.depth:
            entry = scanner.parse(op_grammars.statement_table(), "label")
        else:
            entry = self._operation(current)
        self.current = outer
        if self.use_memo and len(current.bodies) <= _MOST_REGIONS and (isinstance(entry, Label) or entry.is_reusable):
            self._remember(memo, entry, current, start, scanner.previous_end)
        location = None if isinstance(entry, Label) else scanner.location()
        return Statement(entry, tuple(current.names), start, current.bodies, location)

    def _remember(self, memo: Memo, entry: Entry, read: Unfinished, start: int, end: int) -> None:
        """File the statement under its shape, if each stretch between its regions is exactly one line."""
        edges = [start, *read.braces, end]
        shape = ""
        shapes: list[str] = []
        names: list[str] = []
        for position, stop in zip(edges[::2], edges[1::2], strict=True):
            if self._line_end(position) != stop:
                return
            line, more = self.blanker.blank(position, stop)
            names += more
            shapes.append(shape + line)
            shape = shapes[-1] + "\r"
        # A `%name` inside a string was blanked, but is no value.
        if names == read.names and not any(slot.was_named for slot in read.slots):
            if isinstance(entry, OpTemplate):
                entry.starts_plainly = boundaries.starts_plainly(self.text, start, edges[1])
            for opening_shape in shapes[:-1]:
                memo.remember(opening_shape, read.opening)
            memo.remember(shapes[-1], entry)

    def _operation(self, op: Unfinished) -> OpTemplate:
        scanner = self.scanner
        results, name = scanner.parse(op_grammars.statement_table(), "head", expected="operation name in quotes")
        op.name_end, op.name_offset = scanner.previous_end, scanner.previous_end - len(name)
        try:
            groups = tuple([read_integer(count or "1") for _, count in results or ()])
            if 0 in groups:
                raise Malformed("expected named operation to have at least 1 result")
            if sum(groups) > MAX_RESULTS:
                raise Malformed(f"an op may have at most {MAX_RESULTS} results")
            op.result_names, op.result_count = len(groups), sum(groups)
            template = self.forms.read(name, op)
        except Malformed as problem:
            scanner.fail(str(problem), op.name_offset)
        if template.late_results is None and (mismatch := naming_problem(sum(groups), len(template.result_types))):
            scanner.fail(mismatch, op.start)
        template.result_groups = groups
        is_simple = not (template.regions or template.successors or template.may_bind or template.may_define)
        is_simple = is_simple and template.finish is None
        template.is_plain = is_simple and (groups == (1,) or not (groups or template.is_wary))
        return template
