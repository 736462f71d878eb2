"""Reads statements, and builds IR from them."""
