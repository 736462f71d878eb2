"""StableHLO's passes."""

PASSES: dict[str, str] = {}
