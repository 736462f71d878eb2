"""IREE's passes."""

PASSES: dict[str, str] = {
    "iree-flow-deduplicate-executables": "deduplicate_executables.DeduplicateExecutables",
}
