"""What the ops of `math` compute."""
