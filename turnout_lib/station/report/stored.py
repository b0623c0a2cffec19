"""The station's verdicts on a file that has just been added, for ``turnout diagnose --station`` to write out."""

from dataclasses import replace

from turnout_lib.notes import Note
from turnout_lib.station.alarms import CLOSED
from turnout_lib.station.register import journal, reading
from turnout_lib.station.register.adding import Added
from turnout_lib.station.register.curves import is_simulated, load_curves
from turnout_lib.station.register.settings import options_of
from turnout_lib.station.register.store import Store
from turnout_lib.station.register.worklist import read_alarms
from turnout_lib.station.report.review import THROWS_BEFORE, Review, drawable, earlier_each


def station_review(store: Store, added: Added) -> Review:
    """The review of a file, with all the station's turnouts and alarms. It reads curves from the open ``store``."""
    alarms = read_alarms(store)
    turnouts = reading.read_turnouts(store, alarms)
    each = earlier_each(len(turnouts))
    wanted = {*added.ids.tolist(), *alarms["lead"]}
    for alarm in alarms.loc[alarms["state"] != CLOSED, "alarm_id"].tolist():
        wanted.update(reading.opening_throws(store, alarm, THROWS_BEFORE))
    for turnout in turnouts["turnout"]:
        wanted.update(
            store.values("SELECT id FROM verdicts WHERE turnout = ? ORDER BY moment DESC LIMIT ?", turnout, each)
        )
    throws = reading.read_throws(store, wanted)
    notes = [*added.curves.notes, *(Note(*pair) for pair in store.setting("notes", []))]
    return Review(
        read=replace(added.curves, notes=notes, simulated=is_simulated(store)),
        options=options_of(store),
        operations=throws.set_index("id").loc[added.ids].reset_index(),
        throws=throws.assign(earlier=~throws["id"].isin(added.ids)),
        turnouts=turnouts,
        alarms=alarms,
        events=reading.read_events(store),
        visits=journal.visits(store),
        references=reading.read_references(store, throws["reference_id"].unique()),
        forecasts=reading.read_forecasts(store),
        curves_of=lambda ids: dict(zip(ids, drawable(load_curves(store, ids)), strict=True)),
        has_store=True,
    )
