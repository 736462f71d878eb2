"""Finds a pass by its flag. A bundled pass is imported only when it is asked for."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pyopt.passes.base import Pass

BUNDLED = {
    "canonicalize": ("canonicalize", "Canonicalize"),
    "cse": ("cse", "CSE"),
    "duplicate-function-elimination": ("duplicate_functions", "DuplicateFunctionElimination"),
    "inline": ("inline", "Inline"),
    "iree-flow-deduplicate-executables": ("deduplicate_executables", "DeduplicateExecutables"),
    "iree-guarantee-all-funcs-one-use": ("one_use", "GuaranteeAllFuncsOneUse"),
    "print-op-stats": ("op_stats", "PrintOpStats"),
    "strip-debuginfo": ("strip_debuginfo", "StripDebugInfo"),
    "symbol-dce": ("symbol_dce", "SymbolDCE"),
    "symbol-privatize": ("symbol_privatize", "SymbolPrivatize"),
    "tf-executor-tpu-v1-island-inlining": ("tpu_island_inlining", "TPUIslandInlining"),
    "tf-guarantee-all-funcs-one-use": ("one_use", "TFGuaranteeAllFuncsOneUse"),
    "tfr-canonicalize": ("tfr_canonicalize", "TFRCanonicalize"),
    "tfr-decompose": ("tfr_decompose", "TFRDecompose"),
    "tfrt-remove-tf-if-const-args": ("remove_if_const_args", "RemoveTFIfConstArgs"),
}
"""Each flag's module in this package, and its class."""

_added: dict[str, type[Pass]] = {}


def register_pass(kind: type[Pass]) -> type[Pass]:
    """Give a pass its flag, and its name in pipelines, in place of any other of that name."""
    _added[kind.name] = kind
    return kind


def pass_names() -> list[str]:
    return sorted({*BUNDLED, *_added})


def find_pass(name: str) -> type[Pass] | None:
    if name in _added or name not in BUNDLED:
        return _added.get(name)
    return bundled_pass(name)


def bundled_pass(name: str) -> type[Pass]:
    module, class_name = BUNDLED[name]
    found: type[Pass] = getattr(import_module(f"pyopt.passes.{module}"), class_name)
    return found
