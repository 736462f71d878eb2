"""What passes are built from: a builder, the greedy driver, the inliner and structural equivalence."""
