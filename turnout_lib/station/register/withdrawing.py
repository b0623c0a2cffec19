"""Take files out of the station and put them in, as the journal says.

The throws that such a file affects are removed, and are then admitted again from the copies of the files that remain, in
the order in which those came. That leaves what the store would have held if it had been given only those files.
"""

from turnout_lib.station.register.adding import admit
from turnout_lib.station.register.copies import load_copies
from turnout_lib.station.register.gathering import describe_again
from turnout_lib.station.register.imports import out_of_step
from turnout_lib.station.register.store import LIST, Store, listed
from turnout_lib.station.register.twins import match

_INCLUDED = "import IN (SELECT id FROM imports WHERE included)"


def follow_imports(store: Store) -> None:
    """Carry out the withdrawals and acceptances that wait, each all or none. The caller holds the store's lock."""
    for number in out_of_step(store):
        with store.writing():
            throws = listed(_affected_throws(store, number))
            store.run("UPDATE imports SET included = NOT included WHERE id = ?", number)
            _remove(store, throws)
            _admit_again(store, throws, number)
            _clear_up(store, throws)
            visit = store.value("SELECT min(time) FROM entry_files JOIN entries ON id = entry WHERE import = ?", number)
            if visit is not None:
                store.judge_again_from(visit)


def _affected_throws(store: Store, number: int) -> set[int]:
    """The throws that may change when this file is taken out or put in."""
    throws = set(store.values("SELECT throw FROM file_copies WHERE import = ? AND throw IS NOT NULL", number))
    is_leaving = store.value("SELECT included FROM imports WHERE id = ?", number)
    if not is_leaving:
        copies = store.values("SELECT id FROM file_copies WHERE import = ?", number)
        throws.update(match(store, *load_copies(store, copies)).twins["id"].tolist())
    if _sets_names_or_clock(store, number) and (not is_leaving or _has_adjusted_throws(store)):
        throws.update(store.values(f"SELECT throw FROM file_copies WHERE import > ? AND {_INCLUDED}", number))
    return throws


def _sets_names_or_clock(store: Store, number: int) -> bool:
    """Whether it is the first file to give some turnout's name or some UTC offset. Later files are converted to those."""
    terms = "SELECT station, turnout, utc_offset_h FROM file_copies"
    return bool(store.values(f"{terms} WHERE import = ?1 EXCEPT {terms} WHERE import < ?1 AND {_INCLUDED}", number))


def _has_adjusted_throws(store: Store) -> bool:
    """Whether any throw has another name or time than a file gave it."""
    differs = "copies.turnout != throws.turnout OR copies.utc_offset_h != ?"
    clock = store.setting("utc_offset_h")
    return bool(store.value(f"SELECT 1 FROM copies JOIN throws ON throws.id = throw WHERE {differs} LIMIT 1", clock))


def _remove(store: Store, throws: str) -> None:
    """Remove throws, and the turnouts, stations and UTC offset that were known only from them."""
    store.run(f"DELETE FROM throws WHERE id IN {LIST}", throws)
    store.run("DELETE FROM turnouts WHERE turnout NOT IN (SELECT turnout FROM throws)")
    store.run(
        "UPDATE turnouts SET station = stated FROM (SELECT turnout AS name, max(station) AS stated FROM throws "
        "GROUP BY turnout) WHERE turnout = name"
    )
    clocked = (
        f"SELECT 1 FROM file_copies WHERE utc_offset_h IS NOT NULL AND {_INCLUDED} AND throw IN (SELECT id FROM throws)"
    )
    store.run(f"DELETE FROM settings WHERE name = 'utc_offset_h' AND NOT EXISTS ({clocked})")


def _admit_again(store: Store, throws: str, number: int) -> None:
    wanted = store.table(
        f"SELECT import, id FROM file_copies WHERE {_INCLUDED} AND (import = ? OR throw IN {LIST})", number, throws
    )
    renumbered: dict[int, int] = {}
    for file, ids in wanted.groupby("import")["id"]:
        copies, traces = load_copies(store, ids)
        admitted, _ = admit(store, int(str(file)), match(store, copies, traces))
        pairs = zip(copies["throw"].fillna(0).tolist(), admitted.tolist(), strict=True)
        renumbered |= {before: after for before, after in pairs if before not in (0, after)}
    # Two throws can turn out to be one, as when their turnout had two names. What was written on either holds for it.
    for table in ("entry_throws", "members"):
        store.connection.executemany(
            f"UPDATE OR IGNORE {table} SET throw = ?2 WHERE throw = ?1 AND NOT EXISTS (SELECT 1 FROM throws WHERE id = ?1)",
            renumbered.items(),
        )


def _clear_up(store: Store, throws: str) -> None:
    """Delete what was worked out from throws that have gone, and have later throws judged again."""
    gone = f"id IN {LIST} AND id NOT IN (SELECT id FROM throws)"
    events = f"SELECT event_id FROM verdicts WHERE {gone} AND event_id != ''"
    since = store.value(f"SELECT min(moment) FROM verdicts WHERE {gone} OR event_id IN ({events})", throws, throws)
    store.run(f"DELETE FROM events WHERE event_id IN ({events})", throws)
    store.run(f"DELETE FROM verdicts WHERE {gone}", throws)
    if since is not None:
        store.judge_again_from(since)
        store.keep("notes", [])
    describe_again(store, set(store.values(f"SELECT alarm FROM members WHERE throw IN {LIST}", throws)))
    store.run("UPDATE imports SET new = 0")
    store.run(
        "UPDATE imports SET new = count FROM (SELECT first, count(*) AS count FROM "
        f"(SELECT min(import) AS first FROM file_copies WHERE {_INCLUDED} GROUP BY throw) GROUP BY first) WHERE id = first"
    )
