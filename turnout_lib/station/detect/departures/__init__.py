"""What is wrong with each flagged throw: a list of departures, each with its stage, symptom, size and stretch.

One change of a curve moves many measures. Each module here states some kinds of departure, and says when one is only a
side effect of another. The largest that remains leads.
"""
