"""Stored scores of the studies, and whether they still describe today's code."""
