"""Checks that a format says all of its op: each operand, region and type is bound or can be inferred, once."""

from __future__ import annotations

from collections import Counter

from pyopt.definitions.constraints import Constraint, Variadic
from pyopt.definitions.ops import OpDef
from pyopt.syntax.formats.elements import BINDERS, EVERY, Format, Owner, format_of


def check_format(owner: Owner, *, may_infer: bool = False) -> None:
    """Raise `DefinitionError` for a faulty format. With `may_infer`, the op may yet get a way to infer its results."""
    format_ = format_of(owner)
    for (kind, name), count in Counter([element.key for element in format_.bound]).items():
        if count > 1 or (name != EVERY and (kind, EVERY) in format_.keys):
            raise format_.fault(f"has the {kind} '{name}' twice" if name else "has `attr-dict` twice")
    _check_references(format_)
    if not isinstance(owner, OpDef):
        _require(format_, "property", list(format_.properties))
        return
    for kind, names in (("operand", owner.operands), ("region", owner.regions), ("successor", owner.successors)):
        _require(format_, kind, [name.rstrip("*") for name in names])
    for name in unsettled_types(format_, owner):
        if name in owner.operands or not (may_infer or owner.inference):
            raise format_.fault(f"does not give the type of '{name}', which cannot be inferred")


def _require(format_: Format, kind: str, names: list[str]) -> None:
    for name in names if (kind, EVERY) not in format_.keys else ():
        if (kind, name) not in format_.keys:
            raise format_.fault(f"leaves out the {kind} '{name}'")


def _check_references(format_: Format) -> None:
    seen: set[tuple[str, str]] = set()
    for element in [inner for outer in format_.elements for inner in outer.walk()]:
        if element.kind in BINDERS:
            seen.add(element.key)
        elif element.kind == "ref" and element.arguments[0].key not in seen:
            raise format_.fault(f"refers to '{element.name}' before it is bound")


def unsettled_types(format_: Format, definition: OpDef) -> list[str]:
    """The operands and results whose types neither the text nor their constraints give."""
    stated: list[Constraint] = [spec.type for spec in definition.properties.values() if spec.type]
    unstated: dict[str, Constraint] = {}
    for kind, constraints in (("operand types", definition.operands), ("result types", definition.results)):
        for name, constraint in constraints.items():
            if (kind, name) in format_.keys or (kind, EVERY) in format_.keys:
                stated.append(constraint.each if isinstance(constraint, Variadic) else constraint)
            else:
                unstated[name] = constraint
    return [
        name
        for name, constraint in unstated.items()
        if not constraint.is_settled_by(stated) or (constraint.variadic and name not in definition.operands)
    ]
