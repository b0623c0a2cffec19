"""Undo what a recorder does to samples: overflow codes, a sign that shows the direction, and short gaps."""

from collections import Counter

import numpy as np
import pandas as pd

from turnout_lib.notes import Wording
from turnout_lib.readers import wordings
from turnout_lib.readers.remarks import Remarks
from turnout_lib.readers.samples import describe_runs
from turnout_lib.readers.units import PLAUSIBLE, peaks_of

#: A gap of up to this many samples is bridged by a straight line.
MAX_GAP = 2
#: A channel that ends up to this many samples before the others is padded with its last value.
LENGTH_SLACK = 3
#: A channel is at rest below this share of its peak.
AT_REST = 0.02
#: A sample is no measurement if it is over this many times its channel's median peak, and more than any machine draws.
OUTLIER_RATIO = 20
#: A sample above this is no measurement in any unit.
MAX_VALUE = 1e9
#: A value such as 99.99 may be a true reading. It counts as a recorder's code only if it lies outside the range of the
#: curve's other samples, by this share of that range.
CODE_MARGIN = 0.25
#: A trace is negative if it goes this many times further below zero than above.
NEGATIVE_RATIO = 4
#: What recorders write for "no reading": the ends of a 16-bit register and rows of nines, in the usual units.
_CODES = [
    *(sign * code / divisor for code in (32767, 32768, 65535, 99999) for divisor in (1, 10, 100, 1000) for sign in (1, -1)),
    9999, 99.99, -9999, -999.9, -99.99, -9.999, -999, -99.9, -99,
]  # fmt: skip


def blank_implausible(traces: pd.DataFrame, remarks: Remarks) -> pd.DataFrame:
    """Turn samples that can't be measurements into gaps, and name the first."""
    peaks = peaks_of(traces)
    typical = peaks.where(peaks > 0).groupby(traces["channel"]).transform("median")
    most_drawn = traces["measures"].map({unit: peaks.high for unit, peaks in PLAUSIBLE.items()}).astype(float)
    ceilings = np.fmin(np.fmax(OUTLIER_RATIO * typical, most_drawn), MAX_VALUE).to_numpy()
    suspects = (peaks > ceilings) | traces["high"].isin(_CODES) | traces["low"].isin(_CODES)

    repaired = {}
    found = []
    for at in np.flatnonzero(suspects):
        samples = traces["samples"].iloc[at]
        wrong = _implausible(samples, ceilings[at])
        if wrong.any():
            repaired[at] = np.where(wrong, np.nan, samples)
            found += [(at, place) for place in np.flatnonzero(wrong)]
    if found:
        at, place = found[0]
        first = traces.iloc[at]
        remarks.note(
            wordings.IMPLAUSIBLE_SAMPLES(
                count=len(found), value=first["samples"][place], sample=place + 1, file=first["file"], row=first["row"]
            )
        )
    return _with_samples(traces, repaired)


def make_positive(traces: pd.DataFrame, remarks: Remarks) -> pd.DataFrame:
    """Reverse the sign of negative currents and powers, by which some recorders show the direction of the throw.

    A signal with no named channel is reversed only if its row has a direction: other series, as in UCR files, may be negative.
    """
    is_drawn = traces["measures"].isin(PLAUSIBLE) | ((traces["measures"] == "") & (traces["direction"] != ""))
    suspects = is_drawn & (traces["low"] < -NEGATIVE_RATIO * traces["high"].clip(lower=0))
    if not suspects.any():
        return traces
    noise = AT_REST * peaks_of(traces).groupby(traces["channel"]).transform("median")
    samples = traces["samples"].to_numpy()
    negative = [at for at in np.flatnonzero(suspects & (traces["low"] < -noise)) if np.nansum(samples[at]) < 0]
    if negative:
        remarks.note(wordings.SIGN_REVERSED(count=len(negative)))
    return _with_samples(traces, {at: 0.0 - samples[at] for at in negative})


def fill_out(samples: np.ndarray, length: int, tally: Counter[Wording]) -> np.ndarray:
    """A trace with ``length`` samples and its short gaps bridged. ``tally`` counts what was done."""
    known = np.flatnonzero(~np.isnan(samples))
    widest = np.diff(known, prepend=-1, append=len(samples)).max() - 1
    ends_at_rest = abs(samples[known[-1]]) <= AT_REST * np.abs(samples[known]).max()
    if widest > MAX_GAP or (length - len(samples) > LENGTH_SLACK and not ends_at_rest):
        tally[wordings.GAPS_LEFT] += 1
        return np.pad(samples, (0, length - len(samples)), constant_values=np.nan)
    tally[wordings.GAPS_BRIDGED if widest else wordings.PADDED] += 1
    return np.interp(np.arange(length), known, samples[known])


def _implausible(samples: np.ndarray, ceiling: float) -> np.ndarray:
    too_large = np.abs(samples) > ceiling
    is_code = np.isin(samples, _CODES)
    rest = samples[~too_large & ~is_code & ~np.isnan(samples)]
    if not len(rest):
        return too_large | is_code
    margin = CODE_MARGIN * np.ptp(rest)
    return too_large | (is_code & ((samples < rest.min() - margin) | (samples > rest.max() + margin)))


def _with_samples(traces: pd.DataFrame, replacements: dict[int, np.ndarray]) -> pd.DataFrame:
    """``traces`` with other samples at some positions."""
    if not replacements:
        return traces
    described = describe_runs(list(replacements.values()))
    columns = {name: traces[name].to_numpy(copy=True) for name in described}
    for name, column in columns.items():
        column[list(replacements)] = described[name].to_numpy()
    return traces.assign(**columns)
