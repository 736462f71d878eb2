"""IREE's passes."""

PASSES: dict[str, str] = {
    "iree-flow-deduplicate-executables": "deduplicate_executables.DeduplicateExecutables",
    "iree-flow-outline-dispatch-regions": "outline_dispatch_regions.OutlineDispatchRegions",
    "iree-hal-prune-executables": "prune_executables.PruneExecutables",
}
