"""A diagnosis as tables and as a page."""
