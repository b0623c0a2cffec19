"""Simulated lives of wear, cut short, on which a forecast of the limit can be held against the truth."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from turnout_lib.station.detect.wear import MEASURES, History, assess
from turnout_lib.station.options import StationOptions

SHAPES = ("linear", "square", "cubic", "exponential", "sawtooth")
LIMIT = StationOptions().fault_limit
#: The forecast is made when a life's wear first passes a level drawn from this range.
SEEN_UNTIL = (0.08, 0.24)
#: Standard deviations of the noise on the measured wear: of each throw's own, and of what a day's throws share.
THROW_SCATTER, DAY_SCATTER = 0.02, 0.005
THROWS_A_DAY = 6
#: No forecast can foresee a first greasing, so a sawtooth is watched for at least this many throws: two cycles or more.
KNOWN_CYCLES = 420


def life(shape: str, rng: Generator) -> np.ndarray:
    """The true wear of each throw, up to the first that reaches the limit. In a sawtooth, each greasing leaves some behind."""
    throw = np.arange(6000)
    length = rng.uniform(300, 900)
    since_onset = np.maximum(throw - rng.uniform(0, 400), 0) / length
    period = rng.uniform(100, 200)
    shares = {
        "linear": throw / length,
        "square": since_onset**2,
        "cubic": since_onset**3,
        "exponential": np.expm1(4 * throw / length) / np.expm1(4),
        "sawtooth": rng.uniform(0.2, 0.4) * (throw % period) / period + throw / (3 * length),
    }
    return LIMIT * shares[shape][: np.argmax(shares[shape] >= 1) + 1]


def forecasts_of(shape: str, count: int, seed: int) -> pd.DataFrame:
    """For each life: how many ``times`` too long or too short the likeliest forecast was, and whether its interval ``covered``."""
    rng = np.random.default_rng([seed, SHAPES.index(shape)])
    rows = []
    for _ in range(count):
        wear = life(shape, rng)
        seen = max(int(np.argmax(wear > rng.uniform(*SEEN_UNTIL))), 60, KNOWN_CYCLES * (shape == "sawtooth"))
        rises = np.full((seen, len(MEASURES)), np.nan)
        weather = rng.normal(0, DAY_SCATTER, seen).repeat(THROWS_A_DAY)[:seen]
        rises[:, 0] = wear[:seen] + weather + rng.normal(0, THROW_SCATTER, seen)
        never = np.zeros(seen, dtype=bool)
        undated = np.full(seen, np.datetime64("NaT", "ns"))
        row, _ = assess(History(undated, rises, never, never, never, ~never, 0 * never), StationOptions())
        rows.append([len(wear) - seen, *(row.get(f"operations_left{end}", np.nan) for end in ("", "_low", "_high"))])
    truth, likeliest, soonest, latest = np.nan_to_num(np.array(rows).T, nan=np.inf, posinf=np.inf)
    times = np.maximum(likeliest / truth, truth / np.maximum(likeliest, 1))
    return pd.DataFrame({"times": times, "covered": (soonest <= truth) & (truth <= latest)})
