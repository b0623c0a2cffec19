"""A station's memory: its throws, verdicts and alarms, and what its people wrote, in one SQLite file."""
