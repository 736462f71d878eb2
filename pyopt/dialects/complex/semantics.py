"""What the ops of `complex` compute."""
