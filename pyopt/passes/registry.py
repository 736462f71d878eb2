"""Finds a pass by its flag. A bundled pass is imported only when it is asked for."""

from __future__ import annotations

from importlib import import_module

from pyopt.passes.base import Pass

BUNDLED = {
    "canonicalize": ("canonicalize", "Canonicalize"),
    "cse": ("cse", "CSE"),
    "duplicate-function-elimination": ("duplicate_functions", "DuplicateFunctionElimination"),
    "inline": ("inline", "Inline"),
    "iree-flow-deduplicate-executables": ("deduplicate_executables", "DeduplicateExecutables"),
    "iree-guarantee-all-funcs-one-use": ("one_use", "GuaranteeAllFuncsOneUse"),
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


def find_pass(name: str) -> type[Pass] | None:
    if name not in BUNDLED:
        return None
    module, class_name = BUNDLED[name]
    found: type[Pass] = getattr(import_module(f"pyopt.passes.{module}"), class_name)
    return found
