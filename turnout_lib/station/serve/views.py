"""What the page asks of the store. Each answer costs about the same on a million throws as on a thousand."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.readers.text import MAX_FILE_BYTES
from turnout_lib.readers.turnouts import turnout_key
from turnout_lib.station.export import TABLES
from turnout_lib.station.register import journal, reading
from turnout_lib.station.register.curves import is_simulated, load_curves
from turnout_lib.station.register.models import current_model_id
from turnout_lib.station.register.settings import options_of
from turnout_lib.station.register.store import BEGINNING, DAY, END, LIST, SECOND, Store, listed, moment_of
from turnout_lib.station.register.worklist import IS_FLAGGED, read_alarm, read_alarms
from turnout_lib.station.report import content
from turnout_lib.station.report.review import drawable
from turnout_lib.station.report.shell import render
from turnout_lib.station.serve.names import finding_names
from turnout_lib.station.serve.questions import CurvesWanted, Nothing, Numbered, ThrowsWanted, TrendWanted

#: The most rows that a list is sent at once, and the most normal or flagged throws that a trend is.
MOST_ROWS = 1000
MOST_POINTS = 1500
MOST_SAMPLES = 20_000
MOST_IMPORTS = 100
#: A search fetches the throws of so many of the turnouts whose names fit it, the closest fits first.
MOST_NAMES = 20
_SHOWN = {
    "all": "TRUE",
    "flagged": IS_FLAGGED,
    "faults": f"{IS_FLAGGED} AND verdicts.status = 'fault'",
    "explained": "verdicts.status = 'explained'",
}
_OF_ALARM = "id IN (SELECT throw FROM members WHERE alarm = ?)"
_TOLD = " || ' ' || ".join(f"{name} || ' ' || {name}_zh" for name in ("diagnosis", "reason", "check_first"))


def page(store: Store) -> str:
    """The page itself, which then asks for its content."""
    setup = {"language": options_of(store).language, "logs": False, "most_bytes": MAX_FILE_BYTES}
    names = ("words.yml", "serve.css", "live.js", "forms.js", "pages.js")
    return render(store.name, setup, [Path(__file__).with_name("assets") / name for name in names], "/font.otf")


def overview(store: Store, _: Nothing) -> dict[str, Any]:
    """The turnouts, the alarms and the counts."""
    alarms = read_alarms(store, MOST_ROWS)
    turnouts = reading.read_turnouts(store, alarms)
    counts = {name: turnouts[name].sum() for name in ("faults", "warnings")} | {
        "records": turnouts["operations"].sum(),
        "machines": len(turnouts),
        "alarms": len(alarms) + max(store.value("SELECT count(*) FROM standing WHERE action = 'close'") - MOST_ROWS, 0),
    }
    latest = store.table("SELECT time FROM throws WHERE time IS NOT NULL ORDER BY moment DESC LIMIT 1")["time"].max()
    station = Curves([], (), source=store.name, simulated=is_simulated(store))
    tables = {"turnouts": turnouts, "alarms": alarms, "events": reading.read_events(store)}
    return content.overview(station, options_of(store), counts, latest, **tables) | {
        "finding_names": finding_names(store),
        "revision": store.setting("revision", 0),
    }


def turnout(store: Store, wanted: TrendWanted) -> dict[str, Any]:
    """A turnout's trend, visits and forecast. A long trend is thinned, its normal throws apart from the others."""
    span = (moment_of(wanted.start) if wanted.start else BEGINNING, moment_of(wanted.end) if wanted.end else END)
    ids: list[int] = []
    thinned = False
    for test in ("=", "!="):
        found = store.values(
            f"SELECT id FROM verdicts WHERE turnout = ? AND moment BETWEEN ? AND ? AND status {test} ? ORDER BY moment",
            wanted.turnout,
            *span,
            NORMAL,
        )
        ids += [found[place] for place in np.linspace(0, len(found) - 1, min(len(found), MOST_POINTS)).astype(int)]
        thinned |= len(found) > MOST_POINTS
    points = store.table(
        "SELECT id, time, status, rise_level, rise_power, rise_time FROM verdicts JOIN throws USING (id) "
        f"WHERE id IN {LIST} ORDER BY throws.moment, id",
        listed(ids),
    )
    visits = journal.visits(store, wanted.turnout)
    ahead = store.value("SELECT ahead FROM turnouts WHERE turnout = ?", wanted.turnout)
    return {
        "points": content.columns_of(points),
        "thinned": thinned,
        "visits": content.columns_of(visits),
        "ahead": json.loads(ahead or "null"),
    }


def throws(store: Store, wanted: ThrowsWanted) -> dict[str, Any]:
    """The latest throws that were asked for, and the latest that ``text`` may be looking for. The page searches among them."""
    where = f"{_SHOWN[wanted.show]} AND moment < ?"
    parameters: list[Any] = [moment_of(wanted.until) + DAY if wanted.until else END]
    for scope, value in (("turnout = ?", wanted.turnout), (_OF_ALARM, wanted.alarm)):
        if value is not None:
            where += f" AND {scope}"
            parameters.append(value)

    def latest(condition: str = "TRUE", *more: Any) -> list[int]:
        query = f"SELECT id FROM verdicts WHERE {where} AND {condition} ORDER BY moment DESC LIMIT {MOST_ROWS + 1}"
        return store.values(query, *parameters, *more)

    ids = latest()
    more = len(ids) > MOST_ROWS
    if wanted.text and more:
        key = turnout_key(wanted.text)
        names = [name for name in store.values("SELECT turnout FROM turnouts") if key in turnout_key(name)]
        for name in sorted(names, key=len)[:MOST_NAMES]:
            ids += latest("turnout = ?", name)[: MOST_ROWS // min(len(names), MOST_NAMES)]
        ids += latest(f"{IS_FLAGGED} AND instr(lower({_TOLD}), ?)", wanted.text.lower())
        ids += latest("id IN (SELECT id FROM throws WHERE operation_id = ?)", wanted.text)
    return {"rows": content.columns_of(reading.read_throws(store, ids)[content.THROW_COLUMNS].iloc[::-1]), "more": more}


def records(store: Store, ids: list[int]) -> dict[str, Any]:
    """These throws in this order: their rows, their curves and their bands."""
    rows = reading.read_throws(store, ids).set_index("id", drop=False)
    rows = rows.loc[[throw for throw in ids if throw in rows.index]]
    references = reading.read_references(store, rows["reference_id"].unique())
    held_to = rows[["reference_id", "start_s"]].itertuples(index=False)
    return {
        "rows": content.columns_of(rows[content.THROW_COLUMNS]),
        "curves": [content.curve_content(*curve, MOST_SAMPLES) for curve in drawable(load_curves(store, rows["id"]))],
        "bands": [content.band_content(references, *reference) for reference in held_to],
    }


def curves(store: Store, wanted: CurvesWanted) -> dict[str, Any]:
    """Some throws, to sketch."""
    return records(store, wanted.ids)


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


def alarm(store: Store, wanted: Numbered) -> dict[str, Any]:
    """An alarm, and what people have written on it."""
    return {
        "alarms": content.columns_of(read_alarm(store, wanted.id)),
        "entries": content.columns_of(journal.entries(store, wanted.id)),
    }


def entries(store: Store, _: Nothing) -> dict[str, Any]:
    """The latest entries of the journal."""
    return {
        "entries": content.columns_of(journal.entries(store, most=MOST_ROWS)),
        "total": store.value("SELECT count(*) FROM entries"),
    }


def _with_json(store: Store, sql: str, *columns: str) -> list[dict[str, Any]]:
    rows = store.table(sql).to_dict("records")
    return [{str(name): json.loads(value) if name in columns else value for name, value in row.items()} for row in rows]


def imports(store: Store, _: Nothing) -> dict[str, Any]:
    """The latest files, what the detector has to say, and the tables that can be exported."""
    latest = f"SELECT id, added, source, throws, new, reading, error FROM imports ORDER BY id DESC LIMIT {MOST_IMPORTS}"
    return {
        "imports": _with_json(store, latest, "reading", "error"),
        "notes": store.setting("notes", []),
        "tables": list(TABLES),
    }


def models(store: Store, _: Nothing) -> dict[str, Any]:
    """The findings by name, and the stored models."""
    found = store.table(
        f"SELECT {journal.FINDING} AS finding, count(*) AS throws, count(DISTINCT turnout) AS turnouts FROM throws "
        "WHERE id IN (SELECT throw FROM entry_throws) GROUP BY finding HAVING finding IS NOT NULL ORDER BY throws DESC"
    )
    return {
        "findings": content.columns_of(found),
        "models": _with_json(store, "SELECT id, made, facts FROM models ORDER BY id DESC", "facts"),
        "current": current_model_id(store),
    }


#: ``GET /api/NAME``. Each takes the store, and a question of the type that it names.
READS = [overview, turnout, throws, curves, throw, alarm, entries, imports, models]
