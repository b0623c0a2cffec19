"""What the page asks about throws: lists, trends and curves."""

import json
import re
from typing import Any

import numpy as np
import pandas as pd

from turnout_lib.curves.container import NORMAL
from turnout_lib.readers.turnouts import turnout_key
from turnout_lib.station.detect.terms import CHINESE, STATUSES
from turnout_lib.station.register import journal, reading
from turnout_lib.station.register.curves import load_curves
from turnout_lib.station.register.store import BEGINNING, DAY, END, LIST, SECOND, Store, listed, moment_of
from turnout_lib.station.register.worklist import IS_FLAGGED
from turnout_lib.station.report import content
from turnout_lib.station.report.review import drawable
from turnout_lib.station.serve.questions import CurvesWanted, Numbered, ThrowsWanted, TrendWanted

#: The most rows that a list is sent at once, and the most normal or flagged throws that a trend is.
MOST_ROWS = 1000
MOST_POINTS = 1500
#: The most samples of a curve that are sent, and of a sketch.
MOST_SAMPLES = 20_000
MOST_SKETCHED = 800
#: A search fetches the throws of at most this many turnouts whose names fit it, the closest fits first.
MOST_NAMES = 20
_SHOWN = {
    "all": "TRUE",
    "flagged": IS_FLAGGED,
    "faults": f"{IS_FLAGGED} AND verdicts.status = 'fault'",
    "explained": "verdicts.status = 'explained'",
}
_STATUS_WORDS = {word: status for status in STATUSES for word in (status, CHINESE[status])}
_MONTH_OR_DAY = re.compile(r"(19|20)\d\d-(0[1-9]|1[0-2])(-[0-3]\d)?")
_SEARCHED_TEXT = " || ' ' || ".join(f"{name} || ' ' || {name}_zh" for name in ("diagnosis", "reason", "check_first"))
#: A condition on ``verdicts``, followed by its parameters.
Condition = tuple[Any, ...]


def turnout(store: Store, wanted: TrendWanted) -> dict[str, Any]:
    """A turnout's trend, visits and forecast. A long trend is thinned, its normal throws apart from the others."""
    found = store.run(
        "SELECT id, status = ? FROM verdicts WHERE turnout = ? AND moment BETWEEN ? AND ? ORDER BY moment, id",
        NORMAL,
        wanted.turnout,
        moment_of(wanted.start) if wanted.start else BEGINNING,
        moment_of(wanted.end) if wanted.end else END,
    )
    ids, is_normal = np.array(found.fetchall(), dtype=int).reshape(-1, 2).T
    numbers: dict[int, int] = {}
    for places in (np.flatnonzero(is_normal), np.flatnonzero(is_normal == 0)):
        kept = places[np.linspace(0, len(places) - 1, min(len(places), MOST_POINTS)).astype(int)]
        numbers |= dict(zip(ids[kept].tolist(), kept + 1, strict=True))
    points = reading.read_points(store, numbers)
    ahead = store.value("SELECT ahead FROM turnouts WHERE turnout = ?", wanted.turnout)
    return {
        "points": content.columns_of(points.assign(number=points["id"].map(numbers))),
        "thinned": len(numbers) < len(ids),
        "visits": content.columns_of(journal.visits(store, wanted.turnout)),
        "ahead": json.loads(ahead or "null"),
    }


def throws(store: Store, wanted: ThrowsWanted) -> dict[str, Any]:
    """The latest throws that were asked for, and earlier ones that may fit a search. The page does the exact search."""
    scope: list[Condition] = [
        (_SHOWN[wanted.show],),
        ("moment < ?", moment_of(wanted.until) + DAY if wanted.until else END),
    ]
    if wanted.turnout is not None:
        scope.append(("turnout = ?", wanted.turnout))
    if wanted.alarm is not None:
        scope.append(("id IN (SELECT throw FROM members WHERE alarm = ?)", wanted.alarm))
    ids = _latest(store, scope, MOST_ROWS + 1)
    more = len(ids) > MOST_ROWS
    if wanted.terms and more:
        ids += _searched(store, scope, wanted.terms)
    rows = reading.read_throws(store, ids).filter(content.THROW_COLUMNS).iloc[::-1]
    return {"rows": content.columns_of(rows), "more": more}


def _latest(store: Store, conditions: list[Condition], most: int) -> list[int]:
    where = " AND ".join(sql for sql, *_ in conditions)
    parameters = [value for _, *values in conditions for value in values]
    return store.values(f"SELECT id FROM verdicts WHERE {where} ORDER BY moment DESC LIMIT ?", *parameters, most)


def _searched(store: Store, scope: list[Condition], terms: list[str]) -> list[int]:
    """Throws that may have all the ``terms``. Each is taken for a date, a status, part of a turnout's name, or else for text."""
    keys = {name: turnout_key(name) for name in store.values("SELECT turnout FROM turnouts")}
    names = list(keys)
    texts: list[Condition] = []
    narrowed = list(scope)
    for term in terms:
        if _MONTH_OR_DAY.fullmatch(term) and pd.notna(pd.to_datetime(term, errors="coerce")):
            period = pd.Period(term)
            narrowed.append(("moment BETWEEN ? AND ?", moment_of(period.start_time), moment_of(period.end_time)))
        elif term in _STATUS_WORDS:
            narrowed.append(("verdicts.status = ?", _STATUS_WORDS[term]))
        elif fitting := [name for name in names if turnout_key(term) in keys[name]]:
            names = fitting
        else:
            texts.append((f"{IS_FLAGGED} AND instr(lower({_SEARCHED_TEXT}), ?)", term))
    closest = sorted(names, key=len)[:MOST_NAMES]
    searches = [[*narrowed, ("turnout = ?", name)] for name in closest] if len(names) < len(keys) else [narrowed]
    searches += [
        [*search, *texts] for search in searches if texts
    ]  # both with and without it: the page searches more columns
    spellings = listed([spelling for term in terms for spelling in (term, term.upper())])
    ids = _latest(
        store, [*scope, (f"id IN (SELECT id FROM throws WHERE operation_id IN {LIST})", spellings)], MOST_ROWS
    )
    return ids + [throw for search in searches for throw in _latest(store, search, 2 * MOST_ROWS // len(searches))]


def records(store: Store, ids: list[int], most_samples: int = MOST_SAMPLES) -> dict[str, Any]:
    """These throws in this order: their rows, their curves and their bands."""
    rows = reading.read_throws(store, ids).set_index("id", drop=False)
    rows = rows.loc[[throw for throw in ids if throw in rows.index]]
    references = reading.read_references(store, rows["reference_id"].unique())
    return {
        "rows": content.columns_of(rows.filter(content.THROW_COLUMNS)),
        "curves": [content.curve_content(*curve, most_samples) for curve in drawable(load_curves(store, rows["id"]))],
        "bands": content.bands_of(references, rows),
    }


def curves(store: Store, wanted: CurvesWanted) -> dict[str, Any]:
    """Some throws, to draw or to sketch."""
    return records(store, wanted.ids, MOST_SKETCHED if wanted.small else MOST_SAMPLES)


def throw(store: Store, wanted: Numbered) -> dict[str, Any] | None:
    """A throw, then those of the turnout's other drives that went with it; and its neighbours in time."""
    found = store.run("SELECT turnout, moment FROM verdicts WHERE id = ?", wanted.id).fetchone()
    if not found:
        return None
    name, moment = found
    drives = store.values(
        "SELECT turnout FROM turnouts WHERE turnout != ?1 AND json_extract(summary, '$.turnout_group') = "
        "(SELECT nullif(json_extract(summary, '$.turnout_group'), '') FROM turnouts WHERE turnout = ?1) ORDER BY turnout",
        name,
    )
    nearest = (
        "SELECT id FROM verdicts JOIN throws USING (id) WHERE verdicts.turnout = ?1 AND time IS NOT NULL "
        "AND verdicts.moment BETWEEN ?2 - ?3 AND ?2 + ?3 ORDER BY abs(time - ?2) LIMIT 1"
    )
    beside = [store.value(nearest, drive, moment, content.TOGETHER_S * SECOND) for drive in drives]
    neighbour = (
        "SELECT id FROM verdicts WHERE turnout = ? AND (moment, id) {0} (?, ?) ORDER BY moment {1}, id {1} LIMIT 1"
    )
    return records(store, [wanted.id, *filter(None, beside)]) | {
        "previous": store.value(neighbour.format("<", "DESC"), name, moment, wanted.id),
        "next": store.value(neighbour.format(">", "ASC"), name, moment, wanted.id),
    }
