"""Which rules each kind of op gets."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from pyopt.definitions.ops import OpDef
from pyopt.dialects import stablehlo as hlo
from pyopt.dialects.stablehlo.rules import arithmetic, constants, dynamism, layout, regions, slices, values
from pyopt.dialects.stablehlo.rules.tables import FINISHES, FOLDS, SIMPLIFICATIONS, Settings, with_settings
from pyopt.rewriting.greedy import Patterns
from pyopt.rewriting.rewriter import Pattern

__all__ = ["arithmetic", "layout", "patterns_for", "regions", "slices"]  # Importing these fills the tables.


def _computes(definition: OpDef) -> bool:
    is_ours = definition.defined and definition.name.startswith(("stablehlo.", "chlo."))
    return is_ours and not (definition.is_constant or definition.is_terminator)


def _folds(definition: OpDef, settings: Settings) -> list[Pattern]:
    if definition.name == "chlo.constant_like":
        return list(definition.rewrites)
    found = FOLDS.patterns(definition, settings)
    if _computes(definition) and definition not in constants.NEVER_COMPUTED:
        found.append(with_settings(constants.compute_constants, settings))
    return found


def _simplifications(definition: OpDef, settings: Settings) -> Sequence[Pattern]:
    found = SIMPLIFICATIONS.patterns(definition, settings)
    if foreign := dynamism.FOREIGN_SIMPLIFICATIONS.get(definition.name):
        return [foreign]
    if not _computes(definition) or definition is hlo.OPTIMIZATION_BARRIER:
        return found
    # A loop would otherwise pass an empty tensor on as an invariant, and not as a constant.
    return [values.replace_empty_tensors, *found] if definition is hlo.WHILE else [*found, values.replace_empty_tensors]


def patterns_for(settings: Settings, *, fold: bool, simplify: bool) -> Patterns:
    @cache
    def patterns(definition: OpDef) -> Sequence[Pattern]:
        return [
            *(_folds(definition, settings) if fold else ()),
            *(_simplifications(definition, settings) if simplify else ()),
            *(FINISHES.patterns(definition, settings) if fold and simplify else ()),
        ]

    return patterns
