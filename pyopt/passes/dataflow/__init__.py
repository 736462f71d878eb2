"""MLIR's standard passes on loops, branches and the flow of constants."""

PASSES: dict[str, str] = {}
