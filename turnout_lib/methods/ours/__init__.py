"""The models that this project recommends."""
