"""The passes. Each class is imported when it is first used, which keeps start-up short."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyopt.passes.core.canonicalize import Canonicalize
    from pyopt.passes.core.cse import CSE
    from pyopt.passes.core.duplicate_functions import DuplicateFunctionElimination
    from pyopt.passes.core.inline import Inline
    from pyopt.passes.core.one_use import GuaranteeAllFuncsOneUse, TFGuaranteeAllFuncsOneUse
    from pyopt.passes.core.op_stats import PrintOpStats
    from pyopt.passes.core.strip_debuginfo import StripDebugInfo
    from pyopt.passes.core.symbol_dce import SymbolDCE
    from pyopt.passes.core.symbol_privatize import SymbolPrivatize
    from pyopt.passes.iree.deduplicate_executables import DeduplicateExecutables
    from pyopt.passes.tf.remove_if_const_args import RemoveTFIfConstArgs
    from pyopt.passes.tf.tfr_canonicalize import TFRCanonicalize
    from pyopt.passes.tf.tfr_decompose import TFRDecompose
    from pyopt.passes.tf.tpu_island_inlining import TPUIslandInlining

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
    if name in __all__:
        from pyopt.pipeline.registry import BUNDLED, bundled_pass  # The registry reads this package's folders.

        return bundled_pass(next(flag for flag, home in BUNDLED.items() if home.endswith(f".{name}")))
    raise AttributeError(f"module 'pyopt.passes' has no attribute '{name}'")
