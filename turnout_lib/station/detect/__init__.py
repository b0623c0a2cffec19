"""The detector: without labels, it learns what is healthy, flags what departs from that, and says what to check.

It is statistical process control. ``measures.measure`` reduces each curve to a row of numbers (``columns`` lists them), and
``judge.judge`` takes those rows through six steps:

1. Place each throw: its machine, direction and visits (``timeline``), and a crossover's machines (``runs``). Apply the checks
   that need no control chart (``evident``, ``positions``, ``wiring``).
2. Learn each series' commissioning curve (``baselines``), with the help of like machines (``populations``).
3. Estimate what the whole station is doing, as in cold weather (``common``).
4. Put each throw on two control charts, one for sudden changes and one for lasting ones (``chart``, run by ``comparison``).
5. Say what departs (``departures``, ``reasons``), whether a routine explains it (``excuses``), and how grave it is (``verdicts``).
6. Name it from the catalogue and the station's labels (``naming``), and report each common cause once (``events``).

``turnouts`` then makes the maintenance list, with its forecasts (``wear``, ``trends``) and ``remarks``.

These words are used throughout:

series
    One machine's throws in one direction. Each series has its own charts.
commissioning curve
    The median of a series' first healthy throws. Only a person replaces it.
baseline
    The commissioning curve, with any effort that a greasing has since lowered. Wear is counted from it.
level, effort
    The level is the current or power while the blades move. The efforts are the levels and the throw time.
part, profile
    The motor's run is cut into 21 parts. The profile is each part's mean over the level.
step
    The indication step (小台阶): the low current that flows for about a second after the motor stops.
departure
    A measure outside its control limits, or what a reason says of it.
excuse
    A harmless cause that accounts for a departure, such as weather. Each has a budget of size and of time, so that no
    lasting change can go unreported.

Unless its comment says otherwise, a threshold is this project's own. It was set on the simulated machines and on the healthy
throws of one real export.
"""
