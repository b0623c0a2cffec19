"""``CurveClassifier``: this project's model for curves."""
