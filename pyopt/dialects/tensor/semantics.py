"""What the ops of `tensor` compute."""
