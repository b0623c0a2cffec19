"""The review page: a station's views, with the controls that write to its store."""
