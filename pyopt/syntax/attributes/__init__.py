"""Reads types, attributes and locations."""
