"""What chapters call to put things on their pages."""
