"""The folds and canonicalizations of `index`."""
