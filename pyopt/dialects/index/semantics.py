"""What the ops of `index` compute."""
