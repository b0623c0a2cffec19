"""The studies of the tool that needs no labels: on fleets, through seasons and years, and on lives of wear."""
