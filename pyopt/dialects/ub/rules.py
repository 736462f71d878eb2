"""The folds and canonicalizations of `ub`."""
