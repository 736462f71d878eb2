"""The folds and canonicalizations of `math`."""
