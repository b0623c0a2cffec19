"""Simulated machines, faults, histories and logs. Nothing here was measured on a real fault."""
