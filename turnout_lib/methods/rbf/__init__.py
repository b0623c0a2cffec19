"""The cost-sensitive RBF network of Ma and Cui, and the plain network that it starts from."""
