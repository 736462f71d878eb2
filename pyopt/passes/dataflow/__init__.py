"""MLIR's standard passes on loops, branches and the flow of constants."""

PASSES: dict[str, str] = {
    "convert-scf-to-cf": "scf_to_cf.ConvertSCFToCF",
    "loop-invariant-code-motion": "licm.LoopInvariantCodeMotion",
    "reconcile-unrealized-casts": "reconcile_casts.ReconcileUnrealizedCasts",
    "sccp": "sccp.SCCP",
}
