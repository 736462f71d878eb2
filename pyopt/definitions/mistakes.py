"""Names the slips of a plugin where they are made, which would otherwise fail deep inside pyopt."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import wraps
from types import FunctionType
from typing import Any, TypeVar, cast

from pyopt.definitions.constraints import Constraint
from pyopt.definitions.effects import Effect
from pyopt.definitions.interfaces import Interface
from pyopt.definitions.properties import Property
from pyopt.ir.attributes import Attribute
from pyopt.ir.diagnostics import DefinitionError
from pyopt.ir.operations import Operation
from pyopt.ir.traits import Trait
from pyopt.ir.values import Value

_Rule = TypeVar("_Rule", bound=Callable[..., Any])
_VALUES = (Mapping, Constraint, "a constraint for each name, such as ANY_TYPE, Exactly(F32) or Kind(MyType, summary)")
_NAMES = (Collection, str, "a list of names")
_FACTS: dict[str, tuple[type, type, str]] = {
    "operands": _VALUES,
    "results": _VALUES,
    "properties": (Mapping, Property, "a kind for each name, such as I64_ATTR, F32_ATTR or STRING"),
    "regions": _NAMES,
    "successors": _NAMES,
    "parents": _NAMES,
    "effects": (Collection, Effect, 'a list such as [reads("source"), writes()]'),
    "interfaces": (Collection, Interface, "a list such as [ConstantLike()]"),
}


def check_facts(name: str, facts: Mapping[str, Any]) -> None:
    """Those are the keyword arguments of `OpDef`."""
    if not isinstance(facts.get("traits", Trait.NONE), Trait):
        raise DefinitionError(f"the traits of '{name}' must be one value, such as Trait.PURE | Trait.COMMUTATIVE")
    for key, (container, kind, wanted) in _FACTS.items():
        if (given := facts.get(key)) is None:
            continue
        items = given.values() if isinstance(given, Mapping) else given
        if isinstance(given, str) or not isinstance(given, container) or not all(isinstance(x, kind) for x in items):
            raise DefinitionError(f"the {key} of '{name}' must be {wanted}")


def checked_rule(rule: _Rule, *, is_fold: bool) -> _Rule:
    """The fold or rewrite, with a check of what it returns unless it is pyopt's own."""
    if not isinstance(rule, FunctionType) or (rule.__module__ or "").startswith("pyopt."):
        return rule
    kinds = (Value, Attribute) if is_fold else (Value,)
    wanted = "a Value or an Attribute for each result" if is_fold else "a Value for each result, True"

    @wraps(rule)
    def checked(op: Operation, *rest: Any) -> Any:
        outcome = rule(op, *rest)
        if outcome is None or (isinstance(outcome, bool) and not is_fold):
            return outcome
        is_several = isinstance(outcome, Iterable) and not isinstance(outcome, Attribute)
        items = list(outcome) if is_several else [outcome]
        if len(items) != len(op.results) or not all(isinstance(item, kinds) for item in items):
            found = ", ".join([type(item).__name__ for item in items]) or "an empty list"
            raise op.error(f"has the rule '{rule.__name__}', which must return {wanted}, or None, and gave {found}")
        return items if is_several else outcome

    return cast(_Rule, checked)
