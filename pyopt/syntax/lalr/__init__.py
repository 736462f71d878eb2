"""Lark's LALR tables, their cache, and the feeding of tokens."""
