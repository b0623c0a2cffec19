"""Each paper's headline on other data than its chapter's, to see which verdicts belong to the simulator."""
