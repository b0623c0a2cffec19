"""Splits, metrics, intervals, and the experiment runner with its cache."""
