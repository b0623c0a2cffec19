"""The data sets that the book runs on: simulated ones at the papers' sizes, and real public ones."""
