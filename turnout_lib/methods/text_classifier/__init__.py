"""``TextClassifier``: this project's model for logs and reports."""
