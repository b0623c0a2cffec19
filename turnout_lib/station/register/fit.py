"""Whether a file looks like one of this station's. One that doesn't is held until somebody says yes."""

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

#: An export may correct or repeat a few curves. So many at once suggest a wrong unit, a wrong clock or another station's file.
MANY = 10
#: A file has the wrong year if, but for its year, it would begin this near the station's latest throw.
FOLLOWS_WITHIN = pd.Timedelta(days=7)
#: A file that is this near to stored throws, without lying among them, only fills a gap, whatever its year.
ADJOINS_WITHIN = 31 * DAY
#: No time zone is further from UTC.
FURTHEST_ZONE = 14 * 3600 * SECOND
#: Healthy-looking curves so many times their usual size are on another scale. One turnout alone may have a new machine, so it
#: takes a factor that no machine explains. Several together need only that between line and phase values, the root of 3.
RESCALED_ALONE = 5
RESCALED_TOGETHER = 1.7
#: A curve looks healthy, whatever its scale, if it is about as long as a healthy one, and their shapes typically differ by under
#: this share of the level. Healthy throws, real and simulated, differ by a third of that; a dead motor's noise by far more.
SAME_LENGTH = 1.3
SAME_SHAPE = 0.15
#: Scales are compared on up to so many of the file's throws, each at so many points.
COMPARED = 200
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


def misfits(store: Store, curves: Curves, is_history: bool = False) -> list[Note]:
    """The reasons to ask before adding ``curves``. Throws that would change nothing give none, and a history may be of any year."""
    copies, traces = copies_in(curves)
    with store.reading():
        found = match(store, copies, traces)
        throws = found.throws[found.is_new | found.throws.index.isin(list(found.corrected))]
        reasons = [
            _future(throws) or (None if is_history else _other_year(store, found)),
            _repeats(store, found.throws[found.is_new]),
            _other_station(store, found),
            _other_scale(store, throws, traces),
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


def _other_scale(store: Store, throws: pd.DataFrame, traces: list[Trace]) -> Note | None:
    turnouts = throws["turnout"].iloc[:: len(throws) // COMPARED + 1]
    latest_normal = "SELECT id FROM verdicts WHERE turnout = ? AND status = 'normal' ORDER BY moment DESC LIMIT 1"
    healthy = {name: throw for name in turnouts.unique() if (throw := store.value(latest_normal, name))}
    kept = load_traces(store, healthy.values())
    compared: dict[str, list[tuple[str, float]]] = {}
    for row, name in turnouts.to_dict().items():
        if name in healthy:
            for channel, factor in _factors(traces[row], kept[healthy[name]]).items():
                compared.setdefault(channel, []).append((name, factor))
    for channel, pairs in compared.items():
        names, factors = map(np.array, zip(*pairs, strict=True))
        departure = np.maximum(factors, 1 / factors)
        is_several = len(set(names[departure > RESCALED_TOGETHER])) > 1
        is_rescaled = departure > (RESCALED_TOGETHER if is_several else RESCALED_ALONE)
        if is_rescaled.mean() > 0.5:
            return _OTHER_SCALE(channel=channel, factor=np.median(factors[is_rescaled]))
    return None


def _factors(trace: Trace, healthy: Trace) -> dict[str, float]:
    """For each channel that both have, its size over the healthy one's. It is 1 if their shapes differ."""
    factors = dict.fromkeys((name for name in trace.channels if name in healthy.channels), 1.0)
    if 1 / SAME_LENGTH < trace.samples.shape[1] / healthy.samples.shape[1] < SAME_LENGTH:
        for channel in factors:
            ours, theirs = (_outline(one.samples[one.channels.index(channel)]) for one in (trace, healthy))
            if np.median(np.abs(ours / ours.mean() - theirs / theirs.mean())) < SAME_SHAPE:
                factors[channel] = ours.mean() / theirs.mean()
    return factors


def _outline(samples: np.ndarray) -> np.ndarray:
    """Some of a channel's magnitudes, from between the idle times. They are NaN if it never rises: that is no throw to compare."""
    size = np.abs(np.nan_to_num(samples))
    if size.min() >= size.max() / 2:
        return np.full(POINTS, np.nan)
    active = np.flatnonzero(size >= IDLE * size.max())
    return size[np.linspace(active[0], active[-1], POINTS).astype(int)]
