"""What each op of `chlo` computes."""
