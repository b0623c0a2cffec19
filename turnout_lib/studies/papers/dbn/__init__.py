"""The PSO-DBN-ELM paper."""
