"""One name for each turnout, within a file and between files.

A turnout is identified by its station and its name, ignoring letter case, full-width letters and spaces. In a file of one
station it is called by its plain name, and in a file of several by ``station/name``.
"""

import re
from collections import defaultdict
from typing import NamedTuple

import pandas as pd

from turnout_lib.readers import wordings
from turnout_lib.readers.remarks import Remarks
from turnout_lib.readers.spelling import commonest_spellings, each, fold

_DASHES = str.maketrans("‐‑‒–—−", "------")
#: A space makes no difference to a name, except between two numbers: "1 3" isn't "13".
_IDLE_SPACE = re.compile(r"(?<!\d) | (?!\d)")
#: What Excel drops from a name, or people add to it: leading zeros, "#", 号 and 道岔, and a dash after letters.
_DECORATION = re.compile(r"(?<!\d)0+(?=\d)|\.0$|#|号|道岔|(?<=[a-z])[-_](?=\d)")
#: What marks one drive or end of a turnout: 12#-J1, 12X2, 12尖1, D0106-A.
_DRIVE = r"(?i)(?:[-_ .]+|(?<=[\d#号岔]))\(?(?:[JX尖心芯]|SH|主|副)机?[\d一二三]\)?$|(?:[-_ ]|(?<=[\d#号]))(?:[A-D]|[主副]机)$"


class Turnout(NamedTuple):
    """A row's ``station`` and ``turnout``, as a table gives them."""

    station: str
    name: str

    @property
    def plain_name(self) -> str:
        """The name without its station."""
        return self.name.removeprefix(f"{self.station}/") if self.station else self.name

    @property
    def full_name(self) -> str:
        """The name with its station, if both are known."""
        return f"{self.station}/{self.plain_name}" if self.station and self.name else self.name


def turnout_key(name: str) -> str:
    """What all spellings of a name share: ``P01``, ``p01``, ``Ｐ01`` and ``P 01`` give ``p01``."""
    return _IDLE_SPACE.sub("", " ".join(fold(name).split())).translate(_DASHES)


def turnout_group(names: pd.Series) -> pd.Series:
    """The turnout that each drive belongs to: ``12#`` for ``12#-J1`` and ``12#-X1``."""
    distinct = pd.Series(names.unique(), dtype=object)
    groups = distinct.str.replace(_DRIVE, "", regex=True)
    return names.map(dict(zip(distinct, groups.where(groups != "", distinct), strict=True))).astype(str)


def _loose_key(name: str) -> str:
    return _DECORATION.sub("", turnout_key(name))


def name_turnouts(rows: pd.DataFrame, remarks: Remarks) -> pd.DataFrame:
    """``rows`` with one spelling of each ``station``, and one ``turnout`` for each turnout of each station."""
    stations = each(rows["station"], commonest_spellings(rows["station"], turnout_key).__getitem__)
    spellings = commonest_spellings(rows["turnout"], turnout_key)
    names = each(rows["turnout"], spellings.__getitem__)
    if others := [other for other, name in spellings.items() if other != name]:
        remarks.note(wordings.RESPELT(count=len(others), other=others[0], name=spellings[others[0]]))

    stated = stations != ""
    if stated.any():
        homes = stations[stated].groupby(names[stated])
        only_home = homes.first()[homes.nunique() == 1]
        stations = stations.where(stated, names.map(only_home)).fillna("")
    rows = rows.assign(station=stations, turnout=names)
    if (count := stations[stated].nunique()) > 1 and (names != "").any():
        rows["turnout"] = _rename(rows, {turnout: turnout.full_name for turnout in _distinct(rows)})
        remarks.note(wordings.SEVERAL_STATIONS(count=count, name=rows["turnout"].max()))
    return rows


def match_turnouts(table: pd.DataFrame, known: pd.DataFrame, notes: list[str] | None = None) -> pd.DataFrame:
    """``table`` with each turnout called what ``known`` calls it.

    Both have a ``turnout`` column, and a ``station`` column if stations are known. A turnout that ``known`` lacks keeps
    its name, with its station in front if another turnout has that name. A name that fits several stations is matched to
    none, and ``notes`` is told.
    """
    unmatched = _distinct(table)
    targets = _distinct(known)
    names: dict[Turnout, str] = {}
    unclear: set[Turnout] = set()
    for loosely in (False, True):  # exact matches first, so that "7" takes "007" only if no "007" has claimed it
        taken = set(names.values())
        fits = _fits(unmatched, [target for target in targets if target.name not in taken], loosely)
        stations_of = defaultdict(set)
        for turnout, found in fits.items():
            for name in found:
                stations_of[name].add(turnout_key(turnout.station))
        for turnout, found in fits.items():
            if len(found) == 1 and len(stations_of[found[0]] - {""}) <= 1:
                names[turnout] = found[0]
            elif found:
                unclear.add(turnout)
        unmatched = [turnout for turnout in unmatched if turnout not in names and turnout not in unclear]

    in_use = {turnout_key(name) for target in targets for name in (target.name, target.plain_name)}
    for turnout in (*unmatched, *unclear):
        names[turnout] = turnout.full_name if turnout_key(turnout.name) in in_use else turnout.name
    if unclear and notes is not None:
        notes.append(wordings.STATION_UNCLEAR(count=len(unclear), name=min(unclear).plain_name))
    return table.assign(turnout=_rename(table, names))


def _fits(turnouts: list[Turnout], targets: list[Turnout], loosely: bool) -> dict[Turnout, list[str]]:
    """For each turnout, the targets that it could be: those with its station and name or, failing that, with its name alone.

    The name alone is enough only if the turnout or the target has no station.
    """
    key = _loose_key if loosely else turnout_key
    by_full_name = defaultdict(list)
    by_plain_name = defaultdict(list)
    for target in targets:
        by_full_name[key(target.full_name)].append(target)
        by_plain_name[key(target.plain_name)].append(target)
    fits = {}
    for turnout in turnouts:
        namesakes = by_plain_name[key(turnout.plain_name)]
        found = by_full_name[key(turnout.full_name)] or [
            target for target in namesakes if not (target.station and turnout.station)
        ]
        spelt_alike = [target for target in found if target.name == turnout.name]
        fits[turnout] = sorted({target.name for target in spelt_alike or found})
    return fits


def _pairs(table: pd.DataFrame) -> pd.DataFrame:
    return table.reindex(columns=["station", "turnout"], fill_value="").fillna("").astype(str)


def _distinct(table: pd.DataFrame) -> list[Turnout]:
    pairs = _pairs(table).drop_duplicates().itertuples(index=False)
    return [Turnout(station, name) for station, name in pairs if name]


def _rename(table: pd.DataFrame, names: dict[Turnout, str]) -> pd.Series:
    renamed = pd.DataFrame(
        [(*old, new) for old, new in names.items()], columns=["station", "turnout", "new"], dtype=str
    )
    return _pairs(table).merge(renamed, how="left")["new"].fillna("").set_axis(table.index)
