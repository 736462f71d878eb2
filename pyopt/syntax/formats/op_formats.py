"""An op's format, as the reader and the printer use it: from its text to a template, and from the op to its text."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

from pyopt.definitions.constraints import Constraint, Derived, Variadic, VariadicOfVariadic
from pyopt.definitions.ops import OpDef
from pyopt.definitions.parts import RESULT_SEGMENT_SIZES, SEGMENT_SIZES, as_list, listed_part
from pyopt.definitions.properties import i32_array
from pyopt.ir.attributes import Attribute, DictionaryAttr
from pyopt.ir.diagnostics import Malformed, VerifyError
from pyopt.ir.operations import Operation
from pyopt.ir.spelling import Speller
from pyopt.ir.traits import Trait
from pyopt.ir.types import Type
from pyopt.ir.values import Value
from pyopt.syntax.formats.checks import check_format, unsettled_types
from pyopt.syntax.formats.directives import SHARED
from pyopt.syntax.formats.elements import EVERY, Element, format_of
from pyopt.syntax.formats.reading import Found, Steps, constraint_of, gather
from pyopt.syntax.formats.writing import CannotSay, Writer
from pyopt.syntax.op_templates import OpTemplate, RegionTemplate
from pyopt.syntax.print_templates import RegionText, name_gap, unstated_attributes


@cache
def op_format(definition: OpDef) -> OpFormat:
    return OpFormat(definition)


class OpFormat:
    def __init__(self, definition: OpDef) -> None:
        check_format(definition)
        self.definition = definition
        self.format = format_of(definition)
        keys = self.format.keys
        self.infers_results = bool(unsettled_types(self.format, definition))
        wholes = {SEGMENT_SIZES: ("operand", EVERY), RESULT_SEGMENT_SIZES: ("result types", EVERY)}
        self.stated = {name for kind, name in keys if kind == "property"}
        """The properties that the text says in places of their own."""
        self.stated.update([name for name in definition.size_properties if wholes.get(name) not in keys])
        elements = [inner for element in self.format.elements for inner in element.walk()]
        constraints = [getattr(c, "each", c) for c in (*definition.operands.values(), *definition.results.values())]
        self.only_places_literals = not (
            self.infers_results
            or definition.is_loaded
            or any(element.kind == "custom" and not self._only_places(element.name) for element in elements)
            or any(isinstance(constraint, Derived) for constraint in constraints)
        )
        """Whether no function of the dialect's own sees what the text says."""
        self.bare_type_lists = [e for e in self.format.elements if definition.is_bundled and self._is_type_list(e)]
        """Those outside any optional group. MLIR cannot read one that is empty."""

        self._lone_attribute = self._only_element()

    def _only_element(self) -> Element | None:
        """The attribute that is all there is to the format beside `attr-dict`, as in that of a constant."""
        said = [element for element in self.format.elements if element.kind != "attributes"]
        if len(said) != 1 or said[0].kind != "property" or self.infers_results or self.definition.is_loaded:
            return None
        return said[0] if self.format.spec(said[0].name).notation == "attribute" else None

    def _is_type_list(self, element: Element) -> bool:
        constraint = constraint_of(self.format, element) if element.kind == "types" else None
        return isinstance(constraint, Variadic) and not constraint.optional

    def _only_places(self, name: str) -> bool:
        directive = self.format.directive(name)
        return directive.only_places or directive is SHARED.get(name)

    # Reading

    def read(self, steps: Steps) -> OpTemplate:
        definition, found = self.definition, gather(steps)
        properties: dict[str, Attribute] = dict(found.get(("properties", EVERY)) or {})
        properties |= {name: value for (kind, name), value in found.items() if kind == "property" and value is not None}
        attributes = found.get(("attributes", ""))
        if ("operand", EVERY) in self.format.keys:
            operands = as_list(found.get(("operand", EVERY)))
        else:
            operands, sizes = definition.flatten([found.get(("operand", name)) for name in definition.operands])
            properties |= sizes
        inherent = {**(attributes or {}), **properties}
        operand_types, result_types = self._types(found, definition.group_operands(operands, inherent), inherent)
        if definition.has_result_segments and RESULT_SEGMENT_SIZES in self.stated:
            counts = [len(as_list(found.get(("result types", name)))) for name in definition.results]
            properties[RESULT_SEGMENT_SIZES] = i32_array(*counts)
        template = OpTemplate(
            definition,
            operands,
            operand_types,
            result_types,
            properties=properties,
            attributes=attributes,
            regions=[self._region(given) for given in _listed(found, "region", definition.regions)],
            successors=[label for label in _listed(found, "successor", definition.successors) if label],
        )
        if self.infers_results and template.regions:
            template.late_results = _inferred_results
        elif self.infers_results:
            template.result_types = _inferred_for(template)
        return template

    def _types(
        self, found: Found, operands: dict[str, Sequence[Any]], properties: dict[str, Attribute]
    ) -> tuple[list[Type], list[Type]]:
        """Those of the operands and of the results: as stated, or else as their constraints settle them."""
        definition = self.definition
        stated: dict[str, Sequence[Type]] = {}
        all_operands, all_results = found.get(("operand types", EVERY)), found.get(("result types", EVERY))
        if all_operands is not None:
            stated |= definition.group_operands(as_list(all_operands), properties)
        if all_results is not None:
            stated |= definition.group_results(as_list(all_results), properties)
        for (kind, name), given in found.items():
            if kind.endswith(" types") and name != EVERY:
                is_nested = isinstance(definition.operands.get(name), VariadicOfVariadic)
                stated[name] = [type_ for group in given for type_ in as_list(group)] if is_nested else as_list(given)
        known = definition.property_types(properties)
        for name, constraint in (definition.operands | definition.results).items():
            for type_ in stated.get(name, ()):
                constraint.record(type_, known)

        def settled(name: str, constraint: Constraint, count: int) -> Sequence[Type]:
            if name in stated and name in operands and len(stated[name]) != count:
                raise Malformed(f"{count} operands present, but expected {len(stated[name])}")
            if name in stated or not count:
                return stated.get(name, ())
            if (inferred := constraint.infer(known)) is None:
                raise Malformed(f"cannot infer the type of '{name}'")
            return [inferred] * count

        if all_operands is None:
            all_operands = [t for n, c in definition.operands.items() for t in settled(n, c, len(operands[n]))]
        if all_results is None and not self.infers_results:
            all_results = [t for n, c in definition.results.items() for t in settled(n, c, not c.variadic)]
        return as_list(all_operands), as_list(all_results)

    def _region(self, given: Any) -> RegionTemplate:
        if isinstance(given, RegionTemplate):
            return given
        return RegionTemplate(
            given,
            ensure_block=bool(given) and self.definition.has(Trait.SINGLE_BLOCK | Trait.ONE_BLOCK),
            implicit_terminator=bool(given and self.definition.implicit_terminator),
        )

    # Writing

    def write(self, op: Operation, p: Speller) -> str | None:
        """What follows the op's name, with gaps for names and regions. None if the format cannot say all of it."""
        lone = self._lone_attribute
        if lone is not None and not op.attributes and len(op.properties) == 1 and lone.name in op.properties:
            return lone.space + p.text(op.properties[lone.name])  # Each constant is new, so this is worth a short cut.
        properties, attributes = self._dictionaries(op)
        if attributes and ("attributes", "") not in self.format.keys:
            return None
        if self.infers_results and self.definition.infer_results(op) != list(op.result_types):
            return None
        if not all(self._part(op, element) for element in self.bare_type_lists):
            return None
        if self.definition.is_loaded and not self._gives_types(op):
            return None

        def part(element: Element) -> Any:
            if element.kind in ("attributes", "properties"):
                return attributes if element.kind == "attributes" else properties
            return self._part(op, element)

        try:
            return Writer(self.format, part, p).sequence(self.format.elements)
        except CannotSay:
            return None

    def _gives_types(self, op: Operation) -> bool:
        """Whether the types that the text leaves out would be read as they are."""
        found = {element.key: self._part(op, element) for element in self.format.bound if element.kind == "types"}
        operands = self.definition.group_operands(op.operand_types, op.properties)
        try:
            operand_types, result_types = self._types(found, operands, dict(op.properties))
        except Malformed:
            return False
        return tuple(operand_types) == op.operand_types and (
            self.infers_results or tuple(result_types) == op.result_types
        )

    def _dictionaries(self, op: Operation) -> tuple[DictionaryAttr, DictionaryAttr]:
        """What `prop-dict` and `attr-dict` are left to say."""
        rest = unstated_attributes(op, self.stated)
        if ("properties", EVERY) not in self.format.keys:
            return rest, rest
        return rest.without(*op.attributes), rest.without(*op.properties)

    def _part(self, op: Operation, element: Element) -> Any:
        definition, name = self.definition, element.name
        items: Sequence[Any]
        match element.kind:
            case "property":
                return op.properties.get(name)
            case "types" if element.arguments[0].kind == "result":
                items = op.result_types
                return items if name == EVERY else definition.result_part(name, items, op.properties)
            case "types" | "operand":
                items = op.operand_types if element.kind == "types" else [*map(name_gap, range(len(op.operands)))]
                return items if name == EVERY else definition.operand_part(name, items, op.properties)
            case "region":
                items = [RegionText(index, is_empty=not region.blocks) for index, region in enumerate(op.regions)]
                return items if name == EVERY else listed_part(definition.regions, name, items)
        items = [name_gap(len(op.operands) + index) for index in range(len(op.successors))]
        return items if name == EVERY else listed_part(definition.successors, name, items)


def _listed(found: Found, kind: str, names: Sequence[str]) -> list[Any]:
    """The regions or successors in order, with None for one that the text left out."""
    if (kind, EVERY) in found:
        return as_list(found[kind, EVERY])
    groups = [as_list(found.get((kind, name[:-1]))) if name[-1] == "*" else [found.get((kind, name))] for name in names]
    return [item for group in groups for item in group]


def _inferred_results(op: Operation) -> list[Type]:
    inferred = op.definition.infer_results(op)
    if inferred is None:
        raise op.error("failed to infer returned types")
    return inferred


def _inferred_for(template: OpTemplate) -> tuple[Type, ...]:
    operands = tuple(map(Value, template.operand_types))
    try:
        return tuple(_inferred_results(Operation(template.definition, operands, (), template.properties)))
    except VerifyError as error:
        raise Malformed(error.message.partition(" op ")[2]) from None
