"""Writes IR as text."""
