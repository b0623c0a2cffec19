"""One module for each paper. Its ``claims(evidence)`` judges what the paper says."""
