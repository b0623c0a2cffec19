"""With labels: training, and model files."""
