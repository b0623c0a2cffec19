"""The working tool: from an export to a maintenance list, with or without labels."""
