"""Reads what follows an op's name, in the first form that fits: generic, its own syntax, an old one, or carried."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from pyopt.definitions.history import history_of, is_always_upgraded
from pyopt.definitions.ops import OpDef
from pyopt.ir.diagnostics import Diagnostic, Malformed, Misfit, ParseError
from pyopt.syntax.attributes.file_scope import LOADED
from pyopt.syntax.carried import boundaries
from pyopt.syntax.carried.boundaries import IN_CARRIED, STANDARD
from pyopt.syntax.formats.op_tables import START
from pyopt.syntax.memo.shape_memo import Memo, Opening
from pyopt.syntax.op_templates import OpTemplate, Slot, Statements
from pyopt.syntax.reader import op_grammars
from pyopt.syntax.reader.op_names import carry_hint, custom_definition
from pyopt.syntax.reader.upgrades import is_turned_off, may_be_valid
from pyopt.syntax.scanning.scanner import Scanner


@cache
def _unknown_twin(definition: OpDef) -> OpDef:
    return OpDef(definition.name, dialect=definition.dialect)


class Unfinished:
    """The statement that Lark is reading, which begins at `start` in a region that has this `memo`."""

    def __init__(self, memo: Memo, start: int, regions_read: dict[int, tuple[int, Statements]]) -> None:
        self.memo = memo
        self.start = start
        self.names: list[str] = []
        self.slots: list[Slot] = []
        self.braces: list[int] = []
        """For each region, the offsets just after its opening brace and at its closing one."""
        self.bodies: list[Statements] = []
        self.regions_read = regions_read
        """Those that were read before the memo missed: by where each opens, where it closes and its statements."""
        self.opening: Opening
        self.name_offset = 0
        self.name_end = 0
        self.result_names = 0
        self.result_count = 0
        self.failed_inside = False
        """Whether the error under way is of an op in one of its regions."""


class FormReader:
    def __init__(
        self,
        scanner: Scanner,
        memo_for: Callable[[str], Memo],
        read_region: Callable[[], Slot],
        allow_unregistered: bool,
    ) -> None:
        self.scanner = scanner
        self.scope = scanner.scope
        self.memo_for = memo_for
        self.read_region = read_region
        self.allow_unregistered = allow_unregistered

    def read(self, name: str, op: Unfinished) -> OpTemplate:
        """From just after the `name`."""
        is_generic, scope = name[0] == '"', self.scope
        if is_generic:
            definition = op_grammars.generic_definition(name, scope.carried_dialects)
        else:
            definition = custom_definition(name, op.memo.dialect, scope.carried_dialects)
        dialect = definition.dialect
        if dialect is None:
            self._check_allowed(definition)
            return self._generic(definition, op) if is_generic else self._carried(definition, name, op)
        if dialect.keeps_generic:
            (scope.source.generic_dialects if is_generic else scope.source.custom_dialects).add(dialect.name)
        if definition.is_loaded and LOADED in scope.carried_dialects:
            definition = _unknown_twin(definition)
        if dialect.name in scope.carried_dialects:
            definition = definition.stand_in()
            return self._generic(definition, op) if is_generic else self._carried(definition, name, op)
        if dialect.is_loaded and LOADED not in scope.carried_dialects:
            from pyopt.syntax.reader.loaded_ops import warn_of_faulty_files

            warn_of_faulty_files(definition, scope, op.name_offset)
        if is_generic:
            return self._generic(definition, op)
        if not definition.known and (definition.name != name or name == "builtin.func"):
            scope.is_old, name = True, definition.name
        may_be_old = scope.is_old or (not definition.known and is_always_upgraded(definition.name))
        if may_be_old and (old := self._old(definition, op)):
            return old
        if definition.defined and dialect.complete:
            return self._custom_or_old(definition, op)
        if (definition.defined and not dialect.generic_only) or op_grammars.has_syntax(definition):
            return self._custom_or_carried(definition, name, op)
        if definition.is_loaded:
            return self._carried_with_traits(definition, name, op)
        return self._carried(
            definition.stand_in() if dialect.generic_only and definition.known else definition, name, op
        )

    def _check_allowed(self, definition: OpDef) -> None:
        if not self.allow_unregistered:
            raise Malformed(
                f"operation '{definition.name}' being parsed with an unregistered dialect. "
                "If this is intended, please use -allow-unregistered-dialect"
            )

    def _generic(self, definition: OpDef, op: Unfinished) -> OpTemplate:
        op.opening = Opening(op.memo, is_carried=False)
        children = self.scanner.parse(op_grammars.statement_table(), "generic")
        return op_grammars.fitting_template(definition, children, self.scope, op.start)

    def _custom(self, definition: OpDef, op: Unfinished, *, must_end: bool) -> OpTemplate:
        """With `must_end`, the text fits only if what follows it is no part of the op."""
        scanner = self.scanner
        if not op_grammars.has_syntax(definition):
            scanner.fail(f"custom op '{definition.name}' has no custom assembly form", op.name_offset, Misfit)
        inside = definition.default_dialect or (STANDARD if self.scope.is_old else "")
        op.opening = Opening(self.memo_for(inside), is_carried=False)
        table, read = op_grammars.custom_syntax(definition)
        children: Any = scanner.parse(table, START)
        if must_end and not boundaries.ends_defined_op(scanner.text, scanner.previous_end, op.memo.dialect):
            scanner.fail("expected the end of the op", kind=Misfit)
        try:
            return read(children)
        except Malformed as problem:
            scanner.refuse(type(problem)(f"custom op '{definition.name}' {problem}"), op.name_offset)

    def _go_back(self, op: Unfinished) -> None:
        """To just after the op's name."""
        self.scanner.advance_to(op.name_end)
        del op.names[op.result_names :], op.braces[:], op.bodies[:]

    def _custom_or_old(self, definition: OpDef, op: Unfinished) -> OpTemplate:
        try:
            return self._custom(definition, op, must_end=False)
        except Misfit:
            self._go_back(op)
            if old := self._old(definition, op):
                return old
            raise

    def _old(self, definition: OpDef, op: Unfinished) -> OpTemplate | None:
        """Today's op, if the text is in a form of an earlier release. Otherwise nothing is read."""
        if (history := history_of(definition.name)) is None:
            return None
        is_strict = history.dialect.complete and not definition.known
        for form in history.custom_forms(definition.name):
            try:
                template = self._custom(form, op, must_end=not is_strict)
            except ParseError:
                if is_strict or op.failed_inside:
                    raise
            else:
                if (is_strict or may_be_valid(template)) and not is_turned_off(template.definition, self.scope):
                    template.is_reusable = template.definition is form  # Else its literals may have decided something.
                    return template
            self._go_back(op)
        return None

    def _custom_or_carried(self, definition: OpDef, name: str, op: Unfinished) -> OpTemplate:
        """Dialects change, so text that does not fit a definition is carried. Text that breaks its rules is not."""
        scanner = self.scanner
        try:
            return self._custom(definition, op, must_end=True)
        except ParseError as misfit:
            if not isinstance(misfit, Misfit) and (op.failed_inside or not definition.is_loaded):
                if misfit.diagnostic.hint is None and not op.failed_inside:
                    misfit.diagnostic.hint = carry_hint(definition)
                raise
            self._go_back(op)
            try:
                template = self._carried(definition.stand_in(), name, op)
            except ParseError:
                raise misfit from None
            end = scanner.previous_end
            if template.ends_open and end > op.name_end and misfit.diagnostic.position is scanner.source.location(end):
                raise  # It fits as far as it goes, and is cut short.
            cause = Diagnostic("error", misfit.message, source=scanner.source, offset=op.name_offset)
            self.scope.warn_once(definition.name, "is carried as text", cause)
            return template

    def _carried_with_traits(self, definition: OpDef, name: str, op: Unfinished) -> OpTemplate:
        """Its effects are not known if they are those of a region that its text may only imply."""
        template = self._carried(definition.description(), name, op)
        if definition.is_recursive and len(template.regions) < max(len(definition.regions), 1):
            template.definition = definition.stand_in()
        return template

    def _carried(self, definition: OpDef, name: str, op: Unfinished) -> OpTemplate:
        from pyopt.syntax.carried.op_reader import CarriedReader  # Many files have no carried op.
        from pyopt.syntax.reader.trials import Trials

        op.opening = Opening(self.memo_for(IN_CARRIED), is_carried=True)
        reader = CarriedReader(self.scanner, Trials(self.scanner, op.memo.dialect), op.start, self.read_region)
        return reader.read(definition, name, op.result_count)
