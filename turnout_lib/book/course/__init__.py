"""Notebooks, assignments and marks."""
