"""What the ops of `memref` compute."""
