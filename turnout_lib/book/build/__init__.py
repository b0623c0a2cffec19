"""Settings, papermill and rendering."""
