"""The interactive parts of the railway lessons. Python computes every state; the scripts only choose which one to show."""
