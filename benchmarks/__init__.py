"""Peers and plain versions beside ours, in one run: ``python -m benchmarks``."""
