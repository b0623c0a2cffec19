"""The commands that look after a station's store: ``withdraw``, ``accept``, ``backup`` and ``restore``. Each says what it did."""

from collections.abc import Callable
from pathlib import Path

from turnout_lib.notes import counted
from turnout_lib.station.detect.terms import FAULT
from turnout_lib.station.register import backup, journal
from turnout_lib.station.register.imports import ADDED, HELD, WITHDRAWN, find_files
from turnout_lib.station.register.judging import catch_up
from turnout_lib.station.register.store import LIST, Store, listed, open_store
from turnout_lib.station.register.worklist import read_alarms

_STILL_THERE = (
    f"SELECT count(DISTINCT throw) FROM file_copies WHERE import IN {LIST} AND throw IN (SELECT id FROM throws)"
)
#: The later files that schema 1 took, and that repeated throws: they have fewer copies than throws.
_OVERLAP_UNKNOWN = """SELECT source FROM imports WHERE id > ? AND included
    AND throws > (SELECT count(*) FROM file_copies WHERE import = imports.id) ORDER BY id"""


def withdraw_file(station: Path, file: str) -> str:
    """Take the import with this name or number out of a store."""
    with open_store(station) as store:
        numbers = find_files(store, file, (ADDED, HELD))
        lines = [f"Withdrew {_carry_out(store, journal.withdraw, numbers)} What people wrote is kept."]
        if shared := store.value(_STILL_THERE, listed(numbers)):
            lines.append(f"Other files have {shared:,} of its throws too. Those stay, as these files gave them.")
        if later := store.values(_OVERLAP_UNKNOWN, numbers[-1]):
            lines.append(
                f"Release 0.2.0 didn't record which throws a file repeated. If {later[0]} or a later file had some of "
                "those that have gone, add it again."
            )
        undo = f"To undo this: turnout accept {quoted(station)} {numbers[0] if len(numbers) == 1 else quoted(file)}"
        return "\n".join([*lines, standing_of(store), undo])


def accept_file(station: Path, file: str) -> str:
    """Add a file that is held, or put a withdrawn one back."""
    with open_store(station) as store:
        numbers = find_files(store, file, (HELD, WITHDRAWN))
        return f"Accepted {_carry_out(store, journal.accept, numbers)}\n{standing_of(store)}"


def _carry_out(store: Store, action: Callable[[Store, int, journal.Signed], int], numbers: list[int]) -> str:
    """Write an entry on each import and judge again. Returns the file's name, and how the station has changed."""
    counts = "SELECT (SELECT count(*) FROM throws), (SELECT count(*) FROM standing WHERE action = 'visit')"
    with store.writing():
        before = store.run(counts).fetchone()
        for number in numbers:
            action(store, number, journal.Signed())
    catch_up(store)
    throws, visits = (now - then for now, then in zip(store.run(counts).fetchone(), before, strict=True))
    name = store.value("SELECT source FROM imports WHERE id = ?", numbers[0])
    change = visits or throws
    return f"{name}: {counted(abs(change), 'visit' if visits else 'throw')} {'fewer' if change < 0 else 'more'}."


def back_up_station(station: Path, file: Path) -> str:
    """Write the whole station into one file."""
    throws = backup.back_up(station, file)
    return f"Saved {file}: {counted(throws, 'throw')}, with the alarms, the journal, the models, the settings and the catalogue."


def restore_station(file: Path, station: Path) -> str:
    """Make a station what a backup holds."""
    throws, kept = backup.restore(file, station)
    earlier = f" The store that was there is kept as {kept}." if kept else ""
    return f"Restored {station} from {file}: {counted(throws, 'throw')}.{earlier}"


def standing_of(store: Store) -> str:
    """How many alarms wait."""
    alarms = read_alarms(store, most_closed=0)
    return f"Alarms not closed: {len(alarms):,}, including {counted((alarms['status'] == FAULT).sum(), 'fault')}."


def quoted(path: Path | str) -> str:
    """A path for a command that a person may copy. Double quotes work in every shell."""
    return f'"{path}"' if " " in str(path) else str(path)
