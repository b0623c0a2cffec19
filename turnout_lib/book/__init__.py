"""Settings, papermill and rendering; and the ``Page`` that chapters write to."""
