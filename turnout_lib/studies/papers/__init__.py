"""A folder for each paper: its ``protocol`` runs the experiment, and its ``claims`` judge the scores."""
