"""The experiments of the book: what is run, and how each claim is judged."""
