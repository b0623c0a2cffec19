"""Users' files in: curve tables, logs and labels."""
