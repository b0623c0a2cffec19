"""Without labels: what is healthy, what departs from it, and what to check."""
