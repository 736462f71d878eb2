"""Writes IR as `mlir-opt` does."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from typing import Any, Final

from pyopt.analysis.verifier import verify
from pyopt.definitions.namespaces import Namespace
from pyopt.ir.attributes import DictionaryAttr
from pyopt.ir.blocks import Block, Region
from pyopt.ir.diagnostics import PrintError, VerifyError
from pyopt.ir.limits import deep_recursion
from pyopt.ir.locations import Location
from pyopt.ir.operations import Operation
from pyopt.ir.signatures import quick_key, signature_key
from pyopt.ir.types import Type, spell_results
from pyopt.ir.values import Argument, Value, type_of
from pyopt.syntax.formats.op_formats import op_format
from pyopt.syntax.print_templates import (
    BARE_PROPERTIES,
    LINE_BREAK,
    PrintTemplate,
    carried_template,
    generic_template,
    pieces_of,
    spell_attributes,
)
from pyopt.syntax.printer.attribute_printer import AttributePrinter, PrintOptions
from pyopt.syntax.printer.names import names_around
from pyopt.syntax.reader.op_grammars import has_syntax

_BATCH: Final = 4096
"""So many pieces of text are joined at a time."""


def render(op: Operation, options: PrintOptions | None = None, *, valid: bool = True) -> Iterator[str]:
    """The text of `op`, in pieces. Any error is raised before the first piece.

    A root op comes with its aliases and resources. If the IR is not known to be `valid`, it is written
    in generic form where it can be, which is safe for any IR.
    """
    options = options or PrintOptions()
    printer = Printer(op, options, valid=valid)
    with deep_recursion():
        printer.ops(op, op.next)
        if printer.ungrouped:
            printer = Printer(op, options, valid=valid, ungrouped=printer.ungrouped)
            printer.ops(op, op.next)
    printer.flush()
    texts, speller = printer.texts, printer.spell
    if op.block is None:
        texts.insert(0, speller.alias_definitions(early=True))
        texts += (speller.alias_definitions(early=False), speller.metadata())
    return speller.expand_blobs(texts)


def is_valid(op: Operation) -> bool:
    """Whether `op` may be written in custom form."""
    try:
        verify(op, symbol_uses=op.block is None)
    except VerifyError:
        return False
    return True


def to_text(op: Operation, **options: Any) -> str:
    """The text of `op`. `options` are those of `PrintOptions`. IR that is invalid comes in generic form."""
    text = "".join(render(op, PrintOptions(**options), valid=is_valid(op)))
    return text if op.block is None else text.removesuffix("\n")


class Printer:
    """What an op's `printer` function writes with. Methods that return text leave the writing to `write`."""

    def __init__(
        self, root: Operation, options: PrintOptions, *, valid: bool, ungrouped: Collection[Operation] = ()
    ) -> None:
        self.options = options
        self.ungrouped: set[Operation] = set()
        """The ops whose results turned out to need a name each, so that all must be printed again."""
        self.spell = AttributePrinter(root, options, valid=valid)
        """Call it for the text of a type or attribute."""
        self.texts: list[str] = []
        """What was written, up to the last `flush`."""
        self.out: list[str] = []
        self.write = self.out.append
        self.indent = ""
        self._valid = valid
        self._is_within_line = False
        self._has_plain_ends = not (options.debug_info or options.value_users)
        self._line_ends: dict[Location, str] = {}
        self._generic = options.generic or not valid
        self._default_dialect = "builtin"
        self._templates: dict[str, dict[Hashable, PrintTemplate | None]] = defaultdict(dict)
        self._names = names_around(
            root,
            generic=self._generic,
            keep=options.keep_names,
            unique=options.unique_ids,
            of_ops=options.value_users,
            located=options.names_from_locations,
            ungrouped=ungrouped,
            piecemeal=valid and root.block is None,
        )

    # For the printers of irregular ops

    def value(self, value: Value) -> str:
        return self._names.of(value)

    def values(self, values: Iterable[Value]) -> str:
        return ", ".join([self._names.of(value) for value in values])

    def ungroup(self, value: Value) -> None:
        """Have `value` named `%1` and not `%0#1`."""
        if (op := value.defining_op) is not None:
            self.ungrouped.add(op)

    def types(self, types: Iterable[Type]) -> str:
        return self.spell.join(tuple(types))

    def arrow_types(self, types: Sequence[Type]) -> str:
        """` -> i32`, ` -> (i32, i32)`, or nothing."""
        return f" -> {spell_results(tuple(types), self.spell)}" if types else ""

    def label(self, block: Block) -> str:
        return self._names.blocks.get(block, "^INVALIDBLOCK")

    def successor(self, block: Block, operands: Sequence[Value]) -> str:
        """`^bb1(%a, %b : i32, i32)`."""
        passed = f"({self.values(operands)} : {self.types(map(type_of, operands))})" if operands else ""
        return self.label(block) + passed

    def argument(self, argument: Argument, attributes: DictionaryAttr | None = None) -> str:
        """`%arg0: i32 {attributes} loc(...)`."""
        text = f"{self.value(argument)}: {self.spell.text(argument.type)}"
        text += f" {self.spell.text(attributes)}" if attributes else ""
        return f"{text} {self.spell.argument_location(argument.location)}" if self.options.debug_info else text

    def attributes(self, op: Operation, leave_out: Collection[str] = (), *, keyword: bool = False) -> str:
        """` {...}` or ` attributes {...}`, without default properties and those in `leave_out`."""
        return spell_attributes(op, self.spell, leave_out, keyword=keyword) if op.properties or op.attributes else ""

    def newline(self) -> None:
        self.write("\n" + self.indent)

    def generic(self, op: Operation) -> None:
        """Write `op` in generic form, without its results and location."""
        templates = self._templates["generic form"]
        key = signature_key(op)
        template = templates.get(key)
        if template is None:
            template = templates[key] = generic_template(op, self.spell)
        self._fill_in(op, template)

    def unnamed(self, op: Operation) -> None:
        """Write `op` within the line of another, and without the names of its results."""
        start, was_within_line = len(self.out), self._is_within_line
        self._is_within_line = True
        self.ops(op, op.next)
        self._is_within_line = was_within_line
        del self.out[start : start + (3 if op.results else 1)]
        self.out[-1] = self._located_end(op.location).removesuffix("\n") if self.options.debug_info else ""

    def region(
        self,
        region: Region,
        *,
        entry_arguments: bool = True,
        terminator: bool = True,
        empty_block: bool = False,
    ) -> None:
        """Write `{...}`. The flags say whether to show the entry block's label and its terminator."""
        assert region.op is not None
        if self.options.skip_regions:
            self.write("{...}")
            return
        outer = self.indent, self._default_dialect
        self._default_dialect = "" if empty_block else region.op.definition.default_dialect
        self.out.append("{\n")
        order = {block: i for i, block in enumerate(region.blocks)} if len(region.blocks) > 1 else None
        inner_indent = self.indent + "  "
        for position, block in enumerate(region.blocks):
            if position or (entry_arguments and block.arguments) or (empty_block and block.first is None):
                self._header(block, order)
            last = block.last
            hidden = not (position or terminator) and last is not None and last.definition.is_terminator
            self.indent = inner_indent
            if self.options.value_users:
                self._argument_users(block)
            self.ops(block.first, last if hidden else None)
            self.indent = outer[0]
        self._default_dialect = outer[1]
        self.out.append(self.indent)
        self.out.append("}")

    # The rest

    def flush(self) -> None:
        self.texts.append("".join(self.out))
        self.out.clear()

    def _header(self, block: Block, order: dict[Block, int] | None) -> None:
        arguments = f"({', '.join([self.argument(a) for a in block.arguments])})" if block.arguments else ""
        sources = block.predecessors
        if len(sources) > 1:
            labels = [self.label(source) for source in _in_order(sources, order or {})]
            comment = f"  // {len(sources)} preds: {', '.join(labels)}"
        elif sources:
            comment = f"  // pred: {self.label(sources[0])}"
        else:
            comment = "" if block.is_entry else "  // no predecessors"
        self.out.append(f"{self.indent}{self.label(block)}{arguments}:{comment}\n")

    def _argument_users(self, block: Block) -> None:
        from pyopt.syntax.printer.annotations import argument_comment

        self.out.extend([self.indent + argument_comment(argument, self._names) for argument in block.arguments])

    def ops(self, op: Operation | None, stop: Operation | None) -> None:
        """Write a run of ops, each on its own line."""
        out, indent, names = self.out, self.indent, self._names
        templates = self._templates["" if self._generic else self._default_dialect]
        while op is not stop and op is not None:
            if len(out) > _BATCH and not self._is_within_line:
                self.flush()
            results, key = op.results, quick_key(op)
            template = templates.get(key)
            is_renamed = template is None and self._generic and op.carried is None and _is_renamed(op.properties)
            if template is None and not is_renamed and key not in templates:
                template = templates[key] = self._template(op)
            out.append(indent)
            if results:
                out.append(names.of(results[0]) if len(results) == 1 else names.heads[op])
            if template is not None and (line := template.line) and not self._is_within_line:
                out.append(line[0])
                for index, operand in enumerate(op.operands):
                    out.append(names.of(operand))
                    out.append(line[index + 1])
            elif op.regions and op in names.put_off:
                names.enter(op)
                self._after_results(op, template, is_renamed)
                names.leave()
            else:
                self._after_results(op, template, is_renamed)
            out.append(self._line_end(op))
            op = op.next

    def _after_results(self, op: Operation, template: PrintTemplate | None, is_renamed: bool) -> None:
        if op.results:
            self.out.append(" = ")
        if is_renamed:
            self._renamed(op)
        elif op.definition.fits_operands and op.carried is None and not op.definition.fits_operands(op):
            self.generic(op)
        elif template is not None:
            self._fill_in(op, template)
        elif op.definition.print:
            self.out.append(self._short_name(op))
            if op.definition.print(op, self) is False:
                self.out.pop()
                self.generic(op)

    def _renamed(self, op: Operation) -> None:
        """In generic form, the ops that differ only in their symbols share a template."""
        templates, like = self._templates["renamed ops"], signature_key(op, op.properties.model)
        properties = self.spell.in_full(op.properties)
        template = templates.get(like)
        if template is None:
            template = templates[like] = generic_template(op, self.spell, open_properties=True)
        self._fill_in(op, template, properties)

    def _line_end(self, op: Operation) -> str:
        if self._has_plain_ends:
            return "\n"
        end = self._located_end(op.location) if self.options.debug_info else "\n"
        if not self.options.value_users:
            return end
        from pyopt.syntax.printer.annotations import op_comment

        return f"{end[:-1]}{op_comment(op, self._names)}\n"

    def _located_end(self, location: Location) -> str:
        if location not in self._line_ends:
            is_pretty, p = self.options.pretty_debug_info, self.spell
            self._line_ends[location] = (
                f" {p.in_full(location)}\n" if is_pretty else f" loc({location.spell_nested(p)})\n"
            )
        return self._line_ends[location]

    def _template(self, op: Operation) -> PrintTemplate | None:
        """None if the op's own function prints it."""
        definition = op.definition
        if op.carried is not None:
            if self.options.generic and self._valid:
                raise PrintError(
                    f"cannot print '{op.name}' in generic form: pyopt carries its custom syntax without knowing "
                    "its types and attributes; ask the tool that produced it for generic form "
                    "(--mlir-print-op-generic), or give the dialect's .td file to --load-dialect",
                    op,
                )
            return carried_template(op, self.spell)
        # A property from a newer MLIR has no place in the custom form.
        is_generic = self._generic or self._stays_generic(definition.dialect)
        has_format = not is_generic and definition.syntax is not None and has_syntax(definition)
        is_custom = has_format or (not is_generic and definition.print is not None)
        if is_custom and all(name in definition.properties for name in op.properties) and definition.fits_syntax(op):
            if definition.print:
                return None
            if (text := op_format(definition).write(op, self.spell)) is not None:
                return PrintTemplate(op, pieces_of(self._short_name(op) + text))
        return generic_template(op, self.spell)

    def _stays_generic(self, dialect: Namespace | None) -> bool:
        """Whether `mlir-opt` lacks the dialect, and could read the input only because it was in generic form."""
        source = self.spell.root.source
        if dialect is None or not dialect.keeps_generic or self.options.custom or source is None:
            return False
        return bool(source.generic_dialects) and dialect.name not in source.custom_dialects

    def _short_name(self, op: Operation) -> str:
        dialect, _, rest = op.name.partition(".")
        return rest if dialect == self._default_dialect and "." not in rest else op.name

    def _fill_in(self, op: Operation, template: PrintTemplate, properties: str = "") -> None:
        names = [self._names.of(operand) for operand in op.operands]
        for successor in op.successors:
            names.append(self.label(successor))
        if properties:
            names.append(properties)
        for binding in op.bindings:
            shown = self.options.debug_info and not isinstance(binding.origin, tuple)
            names += (self.value(binding), f" {self.spell.in_full(binding.location)}" if shown else "")
        line_break = "\n" if op.carried else LINE_BREAK
        for stretch in template.stretches:
            for position, index in enumerate(stretch.order):
                stretch.parts[2 * position + 1] = names[index]
            text = "".join(stretch.parts)
            self.out.append(text.replace(line_break, "\n" + self.indent) if line_break in text else text)
            if stretch.region is None:
                continue
            region, form, is_generic = op.regions[stretch.region.index], stretch.region.form, template.is_generic
            if form == "a":
                self.write(", ".join(map(self.argument, region.entry.arguments)))
            else:
                terminator = is_generic or _says_more(op, region)
                labelled = is_generic or (op.carried is not None and any(block.name for block in region.blocks[:1]))
                self.region(region, entry_arguments=form == "r", empty_block=labelled, terminator=terminator)


def _in_order(blocks: list[Block], order: dict[Block, int]) -> list[Block]:
    if len(blocks) == 2:
        return blocks if order.get(blocks[0], 0) <= order.get(blocks[1], 0) else [blocks[1], blocks[0]]
    return sorted(blocks, key=lambda block: order.get(block, 0))


def _is_renamed(properties: DictionaryAttr) -> bool:
    return properties.model is not None and BARE_PROPERTIES not in properties


def _says_more(op: Operation, region: Region) -> bool:
    """Whether the region's terminator is more than the implicit one."""
    last = region.blocks[0].last if len(region.blocks) == 1 else None
    if last is None or op.carried is not None or last.name != op.definition.implicit_terminator:
        return True
    return bool(last.operands or last.attributes or last.carried or (last.definition.is_loaded and last.properties))
