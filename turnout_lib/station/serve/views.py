"""What the page asks of the store. Each answer costs about the same on a million throws as on a thousand."""

import json
from pathlib import Path
from typing import Any

from turnout_lib.curves.container import Curves
from turnout_lib.readers.text import MAX_FILE_BYTES
from turnout_lib.station.export import TABLES
from turnout_lib.station.order import stations_of
from turnout_lib.station.register import journal, reading
from turnout_lib.station.register.curves import is_simulated
from turnout_lib.station.register.imports import read_imports
from turnout_lib.station.register.models import current_model_id
from turnout_lib.station.register.settings import options_of, read_settings
from turnout_lib.station.register.store import Store
from turnout_lib.station.register.worklist import read_alarm, read_alarms
from turnout_lib.station.report import content
from turnout_lib.station.report.shell import render
from turnout_lib.station.report.work import COMPARED_THROWS, visit_effects
from turnout_lib.station.serve import throws
from turnout_lib.station.serve.names import finding_names
from turnout_lib.station.serve.questions import Nothing, Numbered, PeriodWanted
from turnout_lib.station.serve.requests import MOST_THROWS
from turnout_lib.station.serve.throws import MOST_ROWS

MOST_IMPORTS = 100
#: What a period's summary needs of an alarm.
_OF_PERIOD = [
    "alarm_id", "turnout", "station", "status", "diagnosis", "diagnosis_zh", "basis", "opened", "closed", "finding",
    "recurrence_of", "came_back",
]  # fmt: skip


def page(store: Store) -> str:
    """The page itself, which then asks for its content."""
    setup = {
        "language": options_of(store).language,
        "has_store": True,
        "most_bytes": MAX_FILE_BYTES,
        "most_throws": MOST_THROWS,
    }
    return render(store.name, setup, Path(__file__).with_name("assets"), "/font.otf")


def overview(store: Store, _: Nothing) -> dict[str, Any]:
    """The turnouts, the alarms, the counts and the work to do."""
    alarms = read_alarms(store, MOST_ROWS)
    turnouts = reading.read_turnouts(store, alarms)
    counts = {name: turnouts[name].sum() for name in ("faults", "warnings")} | {
        "records": turnouts["operations"].sum(),
        "machines": len(turnouts),
        "alarms": len(alarms) + max(store.value("SELECT count(*) FROM standing WHERE action = 'close'") - MOST_ROWS, 0),
    }
    station = Curves([], (), source=store.name, simulated=is_simulated(store))
    return content.station_overview(
        station, options_of(store), counts, turnouts, alarms, reading.read_events(store)
    ) | {
        "finding_names": finding_names(store),
        "revision": store.setting("revision", 0),
    }


def period(store: Store, wanted: PeriodWanted) -> dict[str, Any]:
    """The alarms that weren't closed before a period, and what its visits did."""
    alarms = read_alarms(store)
    alarms = alarms[alarms["closed"].isna() | (alarms["closed"].astype(str) >= str(wanted.start))]
    alarms = alarms.assign(station=stations_of(alarms, store.table("SELECT turnout, station FROM turnouts")))
    visits = journal.visits(store)
    visits = visits[visits["time"].dt.date.between(wanted.start, wanted.end)] if len(visits) else visits
    effects = visit_effects(visits, reading.throws_around(store, visits, COMPARED_THROWS))
    return {"alarms": content.columns_of(alarms.filter(_OF_PERIOD)), "visits": content.columns_of(effects)}


def alarm(store: Store, wanted: Numbered) -> dict[str, Any]:
    """An alarm, the throw before it, and what people have written on it."""
    opening = reading.opening_throws(store, wanted.id, 1)
    return {
        "alarms": content.columns_of(read_alarm(store, wanted.id)),
        "entries": content.columns_of(journal.entries(store, wanted.id)),
        "before": {"id": opening[1]} if opening[1:] else None,
    }


def entries(store: Store, _: Nothing) -> dict[str, Any]:
    """The latest entries of the journal."""
    return {
        "entries": content.columns_of(journal.entries(store, most=MOST_ROWS)),
        "total": store.value("SELECT count(*) FROM entries"),
    }


def imports(store: Store, _: Nothing) -> dict[str, Any]:
    """The latest files, what the detector has to say, the tables that can be exported, and the settings."""
    return {
        "imports": read_imports(store, MOST_IMPORTS),
        "notes": store.setting("notes", []),
        "tables": list(TABLES),
        "settings": content.columns_of(read_settings(store)),
    }


def models(store: Store, _: Nothing) -> dict[str, Any]:
    """The findings by name, and the stored models."""
    found = store.table(
        f"SELECT {journal.FINDING} AS finding, count(*) AS throws, count(DISTINCT turnout) AS turnouts FROM throws "
        "WHERE id IN (SELECT throw FROM entry_throws) GROUP BY finding HAVING finding IS NOT NULL ORDER BY throws DESC"
    )
    stored = store.records("SELECT id, made, facts FROM models ORDER BY id DESC")
    return {
        "findings": content.columns_of(found),
        "models": [model | {"facts": json.loads(model["facts"])} for model in stored],
        "current": current_model_id(store),
    }


#: ``GET /api/NAME``. Each takes the store, and a question of the type that it names.
READS = [overview, period, alarm, entries, imports, models, throws.turnout, throws.throws, throws.curves, throws.throw]
