"""The folds and canonicalizations of `complex`."""
