"""Place each throw: its machine, its series, and the visits that came before it."""

import numpy as np
import pandas as pd

from turnout_lib.readers.companions import MAINTENANCE_DEFAULTS
from turnout_lib.readers.maintenance import LONGEST_TEST
from turnout_lib.readers.turnouts import turnout_group

ADJUSTED, REPLACED, TESTED, REFERENCE, DISUSED = "adjusted", "replaced", "tested", "reference", "disused"
#: A test that is logged with a time and no end is taken to last this long.
TEST_LASTS = pd.Timedelta(hours=2)
#: Clocks and time zones may differ by this much. A later date is a mistake.
CLOCKS_DIFFER = pd.Timedelta(days=1)
#: A throw belongs with those that move the blades the same way, whether or not its position was reported.
_HEADINGS = {"N-R": "R", "N-X": "R", "X-R": "R", "R-N": "N", "R-X": "N", "X-N": "N", "N-N": "", "R-R": "", "X-X": ""}


def is_future(times: pd.Series) -> pd.Series:
    """Whether each time is yet to come. If all are, it is this computer's clock that is wrong, and none counts."""
    ahead = times > pd.Timestamp.now() + CLOCKS_DIFFER
    return ahead & (ahead.sum() < times.count())


def believed(times: pd.Series) -> pd.Series:
    """The times by which throws are put in order. One that is missing or yet to come takes that of the row before."""
    return times.mask(is_future(times)).ffill().bfill()


def place(throws: pd.DataFrame, visits: pd.DataFrame | None) -> pd.DataFrame:
    """A row for each of ``throws``, which are in order of time.

    ``machine``, ``series``         Numbers for a turnout's machine between replacements, and for its throws of one ``heading``
    ``series_key``                  A name for the series that holds from one run to the next
    ``renewed``, ``serviced``       The time, in seconds, of the last replacement or new reference, and of the last other work
    ``original``, ``chosen``        Whether it is the turnout's first machine; whether a person chose its reference
    ``adjusted``                    Whether that other work was an adjustment
    ``renewal_day``, ``service_day``
                                    Whether a visit that day has no hour, so that the throw may have come before or after it
    ``in_test``, ``test_timed``     Whether it lies in a logged test; whether that test's hours are known
    """
    groups = turnout_group(throws["turnout"])
    visits = _for_each_turnout(visits, throws["turnout"], groups)
    is_test = (visits["kind"] == TESTED) | ((visits["kind"] == "") & visits["until"].notna())
    is_renewal = visits["kind"].isin([REPLACED, REFERENCE])
    renewal = _latest(throws, visits[is_renewal])
    service = _latest(throws, visits[~is_renewal & ~is_test & (visits["kind"] != DISUSED)])
    test = _latest(throws, _windows(visits[is_test]))

    day = throws["time"].dt.normalize()
    heading = throws["direction"].map({name: _HEADINGS.get(name, name) for name in throws["direction"].unique()})
    unnamed = np.where(throws["turnout"] == "", np.arange(len(throws)), -1)  # each is a machine of its own
    identity = throws[["turnout", "kind"]].assign(renewed=_seconds(renewal["time"]), unnamed=unnamed, heading=heading)
    series = identity.groupby(list(identity), sort=False).ngroup()
    named_by = identity[~series.duplicated()].itertuples(index=False)
    keys = np.array(["|".join(map(str, parts)) for parts in named_by], dtype=object)
    columns = {
        "turnout_group": groups,
        "day": day,
        "heading": heading,
        "machine": identity.groupby(["turnout", "kind", "renewed", "unnamed"], sort=False).ngroup(),
        "series": series,
        "series_key": pd.Series(keys[series], dtype=object),
        "renewed": identity["renewed"],
        "original": identity["renewed"] == identity.groupby("turnout")["renewed"].transform("min"),
        "chosen": renewal["kind"] == REFERENCE,
        "renewal_day": (renewal["time"] == day) & (renewal["kind"] == REPLACED),
        "serviced": _seconds(service["time"]),
        "adjusted": service["kind"] == ADJUSTED,
        "service_day": service["time"] == day,
        "in_test": throws["time"] <= test["until"],
        "test_timed": test["timed"].eq(True),
    }
    return pd.DataFrame(columns)


def disused_since(last_throws: pd.Series, visits: pd.DataFrame | None) -> pd.Series:
    """When each turnout was logged as out of use, if it has made no throw on a later day. Both series are by turnout."""
    if visits is None or DISUSED not in set(visits.get("kind", ())):
        return last_throws[:0]
    turnouts = pd.Series(last_throws.index)
    visits = _for_each_turnout(visits, turnouts, turnout_group(turnouts))
    since = visits[visits["kind"] == DISUSED].groupby("turnout")["time"].max()
    return since[since >= last_throws.dt.normalize().reindex(since.index)]


def _seconds(times: pd.Series) -> pd.Series:
    return ((times - pd.Timestamp(0)) / pd.Timedelta(seconds=1)).fillna(0)


def _for_each_turnout(visits: pd.DataFrame | None, turnouts: pd.Series, groups: pd.Series) -> pd.DataFrame:
    """The visits in order of time. One to a whole turnout is one to each drive, and one without a turnout is one to all."""
    visits = pd.DataFrame(columns=["turnout", "time"]) if visits is None else visits
    visits = visits.assign(**{name: value for name, value in MAINTENANCE_DEFAULTS.items() if name not in visits})
    visits = visits.fillna({"turnout": "", "kind": ""}).astype({"turnout": str, "kind": str})
    visits = visits.assign(
        **{name: pd.to_datetime(visits[name]).dt.tz_localize(None).dt.as_unit("ns") for name in ("time", "until")}
    )
    drives = pd.DataFrame({"drive": turnouts, "group": groups}).drop_duplicates()
    names = pd.concat([drives.assign(turnout=name) for name in (drives["drive"], drives["group"], "")])
    visits = visits.dropna(subset="time").merge(names.drop_duplicates().astype(str), on="turnout")
    visits = visits.assign(turnout=visits["drive"], last=visits["kind"].isin([ADJUSTED, REFERENCE]))
    return visits.sort_values(["time", "last"])[list(MAINTENANCE_DEFAULTS)]


def _windows(tests: pd.DataFrame) -> pd.DataFrame:
    """Tests with an end each. ``timed`` marks those whose hours are known."""
    timed = tests["time"] != tests["time"].dt.normalize()
    until = tests["until"].fillna(tests["time"] + TEST_LASTS).where(timed | tests["until"].notna())
    until = until.fillna(tests["time"] + pd.Timedelta(days=1))
    until = until.clip(upper=tests["time"] + LONGEST_TEST)
    timed |= until - tests["time"] < pd.Timedelta(hours=23)
    return tests.assign(until=until.groupby(tests["turnout"]).cummax(), timed=timed)


def _latest(throws: pd.DataFrame, visits: pd.DataFrame) -> pd.DataFrame:
    """For each throw, the last of ``visits`` to its turnout, or a row of gaps."""
    visits = visits.reset_index(drop=True)
    found = np.full(len(throws), -1)
    if len(visits):
        dated = throws.loc[throws["time"].notna(), ["turnout", "time"]].sort_values("time", kind="stable")
        dated = dated.astype({"turnout": str, "time": "datetime64[ns]"})
        numbered = visits[["turnout", "time"]].assign(number=visits.index)
        found[dated.index] = pd.merge_asof(dated, numbered, on="time", by="turnout")["number"].fillna(-1)
    return visits.reindex(found).reset_index(drop=True)
