"""Whether a file looks like one of this station's. One that doesn't is held until somebody says yes."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from turnout_lib.curves.container import Curves
from turnout_lib.notes import Note, Wording
from turnout_lib.readers.turnouts import turnout_key
from turnout_lib.station.register.copies import copies_in
from turnout_lib.station.register.curves import Trace, load_traces
from turnout_lib.station.register.store import BEGINNING, DAY, END, LIST, SECOND, Store, listed, tomorrow
from turnout_lib.station.register.twins import Match, match
from turnout_lib.station.register.worklist import latest_time

#: An export may correct or repeat a few curves. This many suggest a wrong unit, a wrong clock or another station's file.
MANY = 10
#: A file probably has the wrong year if, with only its year changed, it would begin this near the station's latest throw.
FOLLOWS_WITHIN = pd.Timedelta(days=7)
#: A file that is this near to stored throws, without lying among them, only fills a gap, whatever its year.
ADJOINS_WITHIN = 31 * DAY
#: No time zone is further from UTC.
FURTHEST_ZONE = 14 * 3600 * SECOND
#: Curves of a healthy shape, but this many times larger or smaller than usual, are in another unit. A single turnout may have
#: had a new machine, so it takes a factor that no machine explains. For several turnouts the root of 3 is enough, which is the
#: factor between line and phase values.
RESCALED_ALONE = 5
RESCALED_TOGETHER = 1.7
#: A curve has a healthy shape if, once both are scaled alike, its median distance from a healthy one is under this share of the
#: level. Healthy throws, real and simulated, differ by a third of that; a dead motor's noise by far more.
SAME_SHAPE = 0.15
#: Sizes are compared only between curves whose lengths differ by less than this factor.
SAME_LENGTH = 1.3
#: Intervals that differ by less than this factor are one rate, rounded in two ways.
SAME_INTERVAL = 1.1
#: A recorder's rates differ by a factor of 2 or more. This allows for the scatter of throw times around that.
STRETCHED = 1.7
#: The motor's inrush lies within this first share of a throw.
INRUSH_SHARE = 0.25
#: At most this many of the file's throws are compared with stored ones.
COMPARED = 200
#: A shape is compared at this many points.
POINTS = 40
#: A machine is idle below this share of its peak.
IDLE = 0.1
_FUTURE = Wording(
    "{count:throw is|throws are} dated in the future, up to {last:%Y-%m-%d}. Check the monitor's clock, and this computer's.",
    "{count:,} 次动作的时间在未来，最晚为 {last:%Y-%m-%d}。请检查监测系统和本机的时钟。",
)
_OTHER_YEAR = Wording(
    "It begins on {first:%Y-%m-%d}, and the station's latest throw was on {latest:%Y-%m-%d}. Check the year.",
    "文件始于 {first:%Y-%m-%d}，而本站最近一次动作在 {latest:%Y-%m-%d}。请检查年份。",
)
_REPEATS = Wording(
    "{count:,} of its curves are stored already, sample for sample, but it gives them other times or none. Check its time "
    "column and its time zone.",
    "其中 {count:,} 条曲线与已录入的逐点相同，但时间不同或缺失。请检查时间列和时区。",
)
_OTHER_STATION = Wording(
    "It names the station {names}, and this store's files have named {known}.",
    "文件中的车站是 {names}，而本库此前文件中的车站是：{known}。",
)
_NONE = Note("none", "无")
_CONTRADICTS = Wording(
    "It would replace {count:,} stored curves with other samples. Check its unit and its sampling interval.",
    "它将用不同的采样值替换已有的 {count:,} 条曲线。请检查单位和采样间隔。",
)
_OTHER_SCALE = Wording(
    "Its channel {channel} is about {factor:.3g} times the station's. Check the unit (read.current_unit, read.power_unit).",
    "其 {channel} 通道约为本站的 {factor:.3g} 倍。请检查单位（read.current_unit、read.power_unit）。",
)
_OTHER_INTERVAL = Wording(
    "Its throws would take {factor:.2g} times as long as the station's, with samples {ms:g} ms apart. Check the sampling "
    "interval (read.interval_s).",
    "按 {ms:g} 毫秒的采样间隔计，其动作时间为本站的 {factor:.2g} 倍。请检查采样间隔（read.interval_s）。",
)


class _Pair(NamedTuple):
    """One channel of a throw in the file, and of the latest throw of its turnout that was judged normal.

    ``new`` and ``healthy`` are magnitudes, without the idle times. The ratios are those of the new throw to the healthy one.
    """

    turnout: str
    channel: str
    new: np.ndarray
    healthy: np.ndarray
    interval_s: float
    healthy_interval_s: float

    @property
    def intervals(self) -> float:
        """The ratio of the sampling intervals."""
        return self.interval_s / self.healthy_interval_s

    @property
    def lengths(self) -> float:
        """The ratio of the numbers of samples."""
        return max(len(self.new), 1) / max(len(self.healthy), 1)


def misfits(store: Store, curves: Curves, is_history: bool = False) -> list[Note]:
    """The reasons to hold ``curves``. Only new and corrected throws are looked at, and a history may be of any year."""
    copies, traces = copies_in(curves)
    with store.reading():
        found = match(store, copies, traces)
        throws = found.throws[found.is_new | found.throws.index.isin(list(found.corrected))]
        pairs = _beside_healthy(store, throws, traces)
        reasons = [
            _future(throws) or (None if is_history else _other_year(store, found)),
            _repeats(store, found.throws[found.is_new]),
            _other_station(store, found),
            _other_scale(pairs),
            _other_interval(pairs),
        ]
    if len(found.corrected) >= MANY:
        reasons.append(_CONTRADICTS(count=len(found.corrected)))
    return [reason for reason in reasons if reason]


def _future(throws: pd.DataFrame) -> Note | None:
    count = (throws["moment"] > tomorrow()).sum()
    return _FUTURE(count=count, last=throws["time"].max()) if count else None


def _other_year(store: Store, found: Match) -> Note | None:
    """Last year's date hides today's faults in the past, and makes today's curves the baseline."""
    first, latest = found.throws["time"].min(), latest_time(store)
    if pd.isna(first) or pd.isna(latest) or len(found.twins):
        return None
    years = round((latest - first).days / 365.25)
    if not years or abs(first + pd.DateOffset(years=years) - latest) > FOLLOWS_WITHIN:
        return None
    start, end = int(found.throws["moment"].min()), int(found.throws["moment"].max())
    between = f"SELECT count(*) FROM throws WHERE moment BETWEEN ? AND ? AND turnout IN {LIST}"
    turnouts = listed(found.throws["turnout"].unique())
    is_among = store.value(between, start, end, turnouts) >= MANY
    adjoins = store.value(between, start - ADJOINS_WITHIN, end + ADJOINS_WITHIN, turnouts) > 0
    return _OTHER_YEAR(first=first, latest=latest) if is_among or not adjoins else None


def _repeats(store: Store, new: pd.DataFrame) -> Note | None:
    """The same export in another time zone, or without its times, would put old throws after a fault that still shows."""
    if new["digest"].nunique() < MANY:
        return None
    near = (BEGINNING, END)
    if not new["time"].hasnans:
        near = (int(new["moment"].min()) - FURTHEST_ZONE, int(new["moment"].max()) + FURTHEST_ZONE)
    stored = store.table(
        "SELECT copies.digest, throws.turnout, moment AS stored FROM copies JOIN throws ON throws.id = throw "
        f"WHERE copies.digest IN {LIST} AND copies.time BETWEEN ? AND ?",
        listed(new["digest"]),
        *near,
    )
    if stored.empty:
        return None
    pairs = new[["digest", "turnout", "moment"]].merge(stored)
    is_repeat = ((pairs["moment"] - pairs["stored"]).abs() <= FURTHEST_ZONE).fillna(True)
    count = pairs["digest"][is_repeat].nunique()
    return _REPEATS(count=count) if count >= max(MANY, len(new) / 2) else None


def _other_station(store: Store, found: Match) -> Note | None:
    known = sorted(store.values("SELECT DISTINCT station FROM turnouts"))
    ours = {turnout_key(name) for name in ("", store.name, *known)}
    named = found.throws["station"][found.is_new].unique()
    strangers = sorted(name for name in named if turnout_key(name) not in ours)
    if not (known and strangers):
        return None
    return _OTHER_STATION(names=", ".join(strangers), known=", ".join(filter(None, known)) or _NONE)


def _beside_healthy(store: Store, throws: pd.DataFrame, traces: list[Trace]) -> list[_Pair]:
    throws = throws.iloc[:: len(throws) // COMPARED + 1]
    latest_normal = (
        "SELECT id, interval_s FROM verdicts JOIN throws USING (id) WHERE verdicts.turnout = ? AND status = 'normal' "
        "ORDER BY verdicts.moment DESC LIMIT 1"
    )
    healthy = {name: row for name in throws["turnout"].unique() if (row := store.run(latest_normal, name).fetchone())}
    stored = load_traces(store, (throw for throw, _ in healthy.values()))
    pairs = []
    for row, name, interval_s in zip(throws.index, throws["turnout"], throws["interval_s"], strict=True):
        if name in healthy:
            throw, healthy_interval_s = healthy[name]
            new, old = (dict(zip(*trace, strict=True)) for trace in (traces[row], stored[throw]))
            pairs += [
                _Pair(name, channel, _active(new[channel]), _active(old[channel]), interval_s, healthy_interval_s)
                for channel in new
                if channel in old
            ]
    return pairs


def _other_scale(pairs: list[_Pair]) -> Note | None:
    compared: dict[str, list[tuple[str, float]]] = {}
    for pair in pairs:
        is_alike = _apart(pair.lengths) < SAME_LENGTH and _same_shape(pair.new, pair.healthy)
        factor = pair.new.mean() / pair.healthy.mean() if is_alike else 1
        compared.setdefault(pair.channel, []).append((pair.turnout, factor))
    for channel, sizes in compared.items():
        turnouts, factors = map(np.array, zip(*sizes, strict=True))
        is_several = len(set(turnouts[_apart(factors) > RESCALED_TOGETHER])) > 1
        is_rescaled = _apart(factors) > (RESCALED_TOGETHER if is_several else RESCALED_ALONE)
        if is_rescaled.mean() > 0.5:
            return _OTHER_SCALE(channel=channel, factor=np.median(factors[is_rescaled]))
    return None


def _other_interval(pairs: list[_Pair]) -> Note | None:
    pairs = [pair for pair in pairs if pair.channel == pairs[0].channel]
    # About one simulated fault in fifty looks stretched, so that counts only in a file of many throws.
    wrong = [pair for pair in pairs if _is_misstated(pair) or (len(pairs) >= MANY and _is_stretched(pair))]
    if len(wrong) <= len(pairs) / 2:
        return None
    factor = np.median([pair.lengths * pair.intervals for pair in wrong])
    return _OTHER_INTERVAL(factor=factor, ms=1000 * wrong[0].interval_s)


def _is_misstated(pair: _Pair) -> bool:
    """Whether the interval has changed, but not the number of samples, which would have followed a true change of rate."""
    kept_its_length = _apart(pair.lengths) < _apart(pair.lengths * pair.intervals)
    return _apart(pair.intervals) > SAME_INTERVAL and kept_its_length and _same_shape(pair.new, pair.healthy)


def _is_stretched(pair: _Pair) -> bool:
    """Whether the rate has changed, but not the interval. A fault can change a throw's length too, but not its inrush."""
    if _apart(pair.lengths * pair.intervals) < STRETCHED or not _same_shape(pair.new, pair.healthy):
        return False
    stretch = _inrush(pair.new) / _inrush(pair.healthy)
    return _apart(stretch / pair.lengths) < _apart(stretch * pair.intervals)


def _inrush(size: np.ndarray) -> float:
    """The area of a throw's first peak, in samples, above the level that follows it. It is NaN if there is no such peak."""
    start = size[: round(INRUSH_SHARE * len(size)) + 2]
    excess = start / np.median(start) - 1
    is_high = excess > IDLE
    is_first_peak = is_high & (np.cumsum(np.diff(is_high, prepend=False)) == 1)
    return excess[is_first_peak].sum() or np.nan


def _apart(ratio: Any) -> Any:
    """How many times larger the larger of two things is."""
    return np.maximum(ratio, 1 / ratio)


def _active(samples: np.ndarray) -> np.ndarray:
    """A channel's magnitudes between its idle times. There are none if it never rises: that is no throw to compare."""
    size = np.abs(np.nan_to_num(samples))
    if size.min() >= size.max() / 2:
        return size[:0]
    active = np.flatnonzero(size >= IDLE * size.max())
    return size[active[0] : active[-1] + 1]


def _same_shape(new: np.ndarray, healthy: np.ndarray) -> bool:
    if not (len(new) and len(healthy)):
        return False
    ours, theirs = (size[np.linspace(0, len(size) - 1, POINTS).astype(int)] for size in (new, healthy))
    return bool(np.median(np.abs(ours / ours.mean() - theirs / theirs.mean())) < SAME_SHAPE)
