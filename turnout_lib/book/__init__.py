"""The book: its build, its pages and its course."""
