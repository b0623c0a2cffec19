"""Each layout of a curve table, turned into traces: the samples of one channel of one throw, with their meta."""
