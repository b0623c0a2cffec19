"""A station's temperature, and how far the cold stiffens oil and grease. The figures are our own choices, not measurements."""

import numpy as np
from numpy.random import Generator

from turnout_lib.machines.effects import texture

DAYS_A_YEAR = 365
#: Daily means, in degrees Celsius: in midwinter, on a day too warm for any stiffening, and in midsummer.
COLD, WARM, MIDSUMMER = -6.0, 22.0, 28.0
#: The coldest day of the year, counted from New Year.
_MIDWINTER_DAY = 15
#: Afternoons are this many degrees above the day's mean, and nights as many below.
_DAILY_SWING = 4.0
#: The coldest moment of a day, as a share of it: about 03:30.
_COLDEST_HOUR = 0.15
#: The usual size of a warm or cold spell, in degrees.
_SPELL_DEGREES = 3


def spells(days: int, rng: Generator) -> np.ndarray:
    """How many degrees warmer each day is than is usual for its date. A spell lasts a few days."""
    return _SPELL_DEGREES * texture(rng, days, width=2)


def yearly_mean(day_of_year: np.ndarray) -> np.ndarray:
    """The usual mean temperature of each date."""
    summer = (1 - np.cos(2 * np.pi * (day_of_year - _MIDWINTER_DAY) / DAYS_A_YEAR)) / 2
    return COLD + (MIDSUMMER - COLD) * summer


def daily_swing(day: np.ndarray) -> np.ndarray:
    """How many degrees each moment lies above its day's mean. Time is counted in days from a midnight."""
    return -_DAILY_SWING * np.cos(2 * np.pi * (day - _COLDEST_HOUR))


def coldness(temperature: np.ndarray) -> np.ndarray:
    """How far the cold has stiffened oil and grease: 0 at ``WARM`` or over, and 1 at ``COLD``."""
    return (np.maximum(WARM - temperature, 0) / (WARM - COLD)) ** 1.5
