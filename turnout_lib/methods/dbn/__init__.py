"""The PSO-DBN-ELM of Si, Zhang, Chen and Wei."""
