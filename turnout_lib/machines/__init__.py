"""Point machines as data: a profile for each type, with its faults. The simulator, the detector and the atlas read it."""
