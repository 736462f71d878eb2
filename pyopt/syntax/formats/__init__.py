"""The format language: one string gives an op's Lark rule and its print template."""
