"""Models of a station's labels: ``training`` makes one, ``file`` saves and loads it, and ``advice`` adds it to the verdicts."""
