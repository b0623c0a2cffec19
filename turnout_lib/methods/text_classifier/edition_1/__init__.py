"""Prediction for the text models that release 0.1.0 saved. Nothing here fits, and its answers must never change."""
