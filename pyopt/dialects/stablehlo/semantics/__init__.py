"""What each op of `stablehlo` computes."""
