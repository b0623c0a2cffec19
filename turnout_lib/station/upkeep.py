"""The commands that look after a station's store: ``withdraw``, ``accept``, ``backup`` and ``restore``. Each says what it did."""

from collections.abc import Callable
from pathlib import Path

from turnout_lib.station.detect.terms import FAULT
from turnout_lib.station.register import backup, journal
from turnout_lib.station.register.imports import ADDED, HELD, WITHDRAWN, find_files
from turnout_lib.station.register.judging import catch_up
from turnout_lib.station.register.store import Store, open_store
from turnout_lib.station.register.worklist import read_alarms


def withdraw_file(station: Path, file: str) -> str:
    """Take the import with this name or number out of a store."""
    with open_store(station) as store:
        catch_up(store)
        numbers = find_files(store, file, (ADDED, HELD))
        name, had = store.run("SELECT source, throws * included FROM imports WHERE id = ?", numbers[0]).fetchone()
        gone = -_carry_out(store, journal.withdraw, numbers)
        shared = f" Its other {had - gone:,} stay, since other files have them too." if had > gone else ""
        return (
            f"Withdrew {name}, and {gone:,} throws with it.{shared} What people wrote is kept.\n{standing_of(store)}\n"
            f"To undo this: turnout accept {quoted(station)} {numbers[0]}"
        )


def accept_file(station: Path, file: str) -> str:
    """Add a file that is held, or put a withdrawn one back."""
    with open_store(station) as store:
        catch_up(store)
        numbers = find_files(store, file, (HELD, WITHDRAWN))
        name = store.value("SELECT source FROM imports WHERE id = ?", numbers[0])
        new = _carry_out(store, journal.accept, numbers)
        return f"Accepted {name}: {new:,} throws are new to {station}.\n{standing_of(store)}"


def _carry_out(store: Store, action: Callable[[Store, int, journal.Signed], int], numbers: list[int]) -> int:
    """Write an entry on each import and judge again. Returns by how many throws the station has grown."""
    count = "SELECT count(*) FROM throws"
    with store.writing():
        before = store.value(count)
        for number in numbers:
            action(store, number, journal.Signed())
    catch_up(store)
    return store.value(count) - before


def back_up_station(station: Path, file: Path) -> str:
    """Write the whole station into one file."""
    throws = backup.back_up(station, file)
    return f"Saved {file}: {throws:,} throws, with the alarms, the journal, the models, the settings and the catalogue."


def restore_station(file: Path, station: Path) -> str:
    """Make a station what a backup holds."""
    throws, kept = backup.restore(file, station)
    earlier = f" The store that was there is kept as {kept}." if kept else ""
    return f"Restored {station} from {file}: {throws:,} throws.{earlier}"


def standing_of(store: Store) -> str:
    """How many alarms wait."""
    alarms = read_alarms(store, most_closed=0)
    return f"Alarms not closed: {len(alarms):,}, {(alarms['status'] == FAULT).sum():,} of them faults."


def quoted(path: Path) -> str:
    """A path for a command that a person may copy. Double quotes work in every shell."""
    return f'"{path}"' if " " in str(path) else str(path)
