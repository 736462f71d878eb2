"""The folds and canonicalizations of `memref`."""
