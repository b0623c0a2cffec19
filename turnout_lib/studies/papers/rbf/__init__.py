"""The cost-sensitive RBF paper."""
