"""Writes an op or a record by its format."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from pyopt.definitions.constraints import VariadicOfVariadic
from pyopt.definitions.ops import OpDef
from pyopt.definitions.parts import as_list
from pyopt.ir.spelling import Speller
from pyopt.ir.traits import Trait
from pyopt.ir.types import FunctionType
from pyopt.syntax.formats import notations
from pyopt.syntax.formats.elements import BINDERS, Element, Format
from pyopt.syntax.formats.reading import constraint_of, field_name, stripped_type


class CannotSay(Exception):
    """The format has no way to write something that the op has, so the op is written in generic form."""


class Writer:
    """`part` gives what an element stands for: text for values, types, an attribute, or a `RegionText`."""

    def __init__(self, format_: Format, part: Callable[[Element], Any], p: Speller) -> None:
        self.format = format_
        self.part = part
        self.p = p

    def sequence(self, elements: Sequence[Element]) -> str:
        return "".join(
            [e.space + self._element(e) for e in elements if not e.may_be_absent or self.part(e) is not None]
        )

    def _element(self, element: Element) -> str:
        p = self.p
        match element.kind:
            case "literal" | "space":
                return element.name
            case "property":
                return self._property(element)
            case "attributes":
                keyword = "" if element.name == "attr-dict" else " attributes"
                return f"{keyword} {p(shown)}" if (shown := self.part(element)) else ""
            case "properties":
                return f" <{p(shown)}>" if (shown := self.part(element)) else ""
            case "function":
                return p(FunctionType(*[tuple(as_list(self.part(side))) for side in element.arguments]))
            case "group":
                return self._group(element)
            case "clauses":
                return "".join([self.sequence(clause) for clause in element.branches if self._holds_any(clause)])
            case "struct":
                fields = [field for field in element.arguments if self._holds_any([field])]
                return ", ".join([f"{field_name(field)} = {self._element(field)}" for field in fields])
            case "custom":
                return self._custom(element)
        return self._list(element)

    def _list(self, element: Element) -> str:
        items = as_list(self.part(element))
        owner = self.format.owner
        if element.kind == "region" and not all(items) and isinstance(owner, OpDef) and owner.has(Trait.SINGLE_BLOCK):
            raise CannotSay  # It would be read with a block.
        spell: Callable[[Any], str] = self.p if element.kind == "types" else str
        constraint = constraint_of(self.format, element)
        is_list = element.kind == "types" and not (constraint and constraint.optional)
        if is_list and not items and isinstance(owner, OpDef) and owner.is_loaded:
            raise CannotSay  # MLIR cannot read a list of no types.
        if isinstance(constraint, VariadicOfVariadic):
            return ", ".join([f"({', '.join(map(spell, group))})" for group in items])
        if element.kind == "types" and (kind := stripped_type(self.format, element)):
            return ", ".join([self._stripped(item) if isinstance(item, kind) else spell(item) for item in items])
        if element.kind == "types" and constraint and constraint.notation and not element.is_qualified:
            return ", ".join([constraint.notation.write(self.p, item) or spell(item) for item in items])
        return ", ".join(map(spell, items))

    def _stripped(self, record: Any) -> str:
        return self.p.alias(record) or str(record.spell_body(self.p)).lstrip() or self.p(record)

    def _property(self, element: Element) -> str:
        spec, attribute = self.format.spec(element.name), self.part(element)
        attribute = spec.usual if attribute is None else attribute
        if attribute is None or (spec.notation in ("string", "symbol") and getattr(attribute, "type", None)):
            raise CannotSay
        text = self.p(attribute) if element.is_qualified else notations.spell(spec, attribute, self.p)
        if text is None:
            raise CannotSay
        return text

    def _group(self, group: Element) -> str:
        assert group.anchor is not None
        taken, other = group.branches
        if self._holds_any([group.anchor]) != any(group.anchor is element for element in taken):
            taken, other = other, taken
        if self._holds_any(other):
            raise CannotSay
        return self.sequence(taken)

    def _holds_any(self, elements: Sequence[Element]) -> bool:
        """Whether the op has any of the parts that these elements stand for."""
        for element in [inner for outer in elements for inner in outer.walk() if inner.kind in BINDERS]:
            part = self.part(element)
            if element.kind == "property":
                if part is not None and part is not self.format.properties[element.name].usual:
                    return True
            elif part:
                return True
        return False

    def _custom(self, element: Element) -> str:
        text = self.format.directive(element.name).write(self.p, *map(self._argument, element.arguments))
        if text is None:
            raise CannotSay
        return text

    def _argument(self, element: Element) -> Any:
        match element.kind:
            case "text":
                return element.name
            case "ref":
                return self._argument(element.arguments[0])
            case "property":
                return self.format.properties[element.name].value(self.part(element))
            case "region":
                return self.part(element) or None
        return self.part(element)
