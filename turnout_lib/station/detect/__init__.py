"""Without labels: what is healthy, what departs from it, and what to check.

One rule runs through it: every lasting change is told, and every excuse runs out. ``measures.measure`` reduces each curve to
a row of numbers, and ``judge.judge`` takes those rows through these steps:

1. Place each throw: its machine, direction and visits (``timeline``), its crossover's machines (``runs``), its reported
   position (``positions``), and whether no healthy machine could have made it (``evident``).
2. Learn each machine's commissioning curve (``baselines``), with the help of like machines (``populations``).
3. Estimate what the station does together, and how much of that excuse is left (``common``).
4. Put each throw on two control charts, for sudden and for lasting changes (``chart``, run by ``comparison``).
5. Say what departs (``departures``, ``reasons``), whether a routine explains it (``excuses``), and how grave it is (``verdicts``).
6. Name it from the catalogue and the station's labels (``naming``), and tell each common cause once (``events``).

``turnouts`` then makes the maintenance list, with its forecasts (``wear``, ``trends``) and ``remarks``.
"""
