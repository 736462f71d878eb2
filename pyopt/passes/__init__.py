"""The passes. Each class is imported when it is first used, which keeps start-up short."""

from typing import TYPE_CHECKING, Any

from pyopt.passes.registry import BUNDLED, bundled_pass

if TYPE_CHECKING:
    from pyopt.passes.canonicalize import Canonicalize
    from pyopt.passes.cse import CSE
    from pyopt.passes.deduplicate_executables import DeduplicateExecutables
    from pyopt.passes.duplicate_functions import DuplicateFunctionElimination
    from pyopt.passes.inline import Inline
    from pyopt.passes.one_use import GuaranteeAllFuncsOneUse, TFGuaranteeAllFuncsOneUse
    from pyopt.passes.op_stats import PrintOpStats
    from pyopt.passes.remove_if_const_args import RemoveTFIfConstArgs
    from pyopt.passes.strip_debuginfo import StripDebugInfo
    from pyopt.passes.symbol_dce import SymbolDCE
    from pyopt.passes.symbol_privatize import SymbolPrivatize
    from pyopt.passes.tfr_canonicalize import TFRCanonicalize
    from pyopt.passes.tfr_decompose import TFRDecompose
    from pyopt.passes.tpu_island_inlining import TPUIslandInlining

__all__ = [
    "CSE",
    "Canonicalize",
    "DeduplicateExecutables",
    "DuplicateFunctionElimination",
    "GuaranteeAllFuncsOneUse",
    "Inline",
    "PrintOpStats",
    "RemoveTFIfConstArgs",
    "StripDebugInfo",
    "SymbolDCE",
    "SymbolPrivatize",
    "TFGuaranteeAllFuncsOneUse",
    "TFRCanonicalize",
    "TFRDecompose",
    "TPUIslandInlining",
]


def __getattr__(name: str) -> Any:
    for flag, (_, class_name) in BUNDLED.items():
        if class_name == name:
            return bundled_pass(flag)
    raise AttributeError(f"module 'pyopt.passes' has no attribute '{name}'")
