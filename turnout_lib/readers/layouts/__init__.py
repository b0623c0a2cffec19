"""Each layout of a curve table, turned into traces: runs of samples of one channel, with what their rows say of them."""
