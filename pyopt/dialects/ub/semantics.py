"""What the ops of `ub` compute."""
