"""The folds and canonicalizations of `tensor`."""
