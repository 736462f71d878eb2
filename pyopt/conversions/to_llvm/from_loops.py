"""The second half of `--lower-to-llvm`. It is apart since the first takes long to import."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.conversions.arith_expand.expansions import ArithExpand
from pyopt.conversions.complex_to_standard.decomposition import ConvertComplexToStandard
from pyopt.conversions.float_emulation import ArithEmulateUnsupportedFloats
from pyopt.conversions.levels import LLVM_LEVEL
from pyopt.conversions.math_to_libm import ConvertMathToLibm
from pyopt.conversions.scf_to_cf import ConvertSCFToCF
from pyopt.conversions.to_llvm.passes import ConvertMathToLLVM, ConvertToLLVM
from pyopt.ir.diagnostics import listening
from pyopt.ir.operations import Operation
from pyopt.passes.core.reconcile_casts import ReconcileUnrealizedCasts
from pyopt.passes.core.require_dialects import RequireDialects
from pyopt.pipeline.manager import Pipeline
from pyopt.pipeline.passes import Pass


class _OuterSCFToCF(ConvertSCFToCF):
    """It does not warn of what it leaves, since that gets a second turn."""

    def run(self, root: Operation) -> bool:
        with listening(lambda warning: None):
            return super().run(root)


def steps_from_loops() -> Sequence[Pass | Pipeline]:
    """A `memref.alloca_scope` holds one block, so it must be gone before the loops in it become branches.

    `bf16` is rounded on its bits: some processors flush its subnormals, and some runtimes cannot round to it.
    Intrinsics come before libm, since LLVM can fold and vectorize those.
    """
    expand = ArithExpand(
        include_min_max=False, include_bf16=True, include_small_floats=True, include_flush_denormals=True
    )
    return [
        Pipeline(ConvertComplexToStandard(), anchor="if-complex"),
        ArithEmulateUnsupportedFloats(),
        expand,
        ConvertToLLVM(filter_dialects=("memref.alloca_scope",)),
        _OuterSCFToCF(),
        Pipeline(ConvertMathToLLVM(approximate_log1p=False), ConvertMathToLibm(), anchor="if-math"),
        ConvertToLLVM(),
        Pipeline(ConvertSCFToCF(), ConvertToLLVM(), anchor="if-scf"),  # What was inside an atomic region.
        ReconcileUnrealizedCasts(),
        RequireDialects(only=LLVM_LEVEL),
    ]
