"""Studies that set many methods side by side."""
