"""What the page's controls write. Each returns its entries, so that the page can offer to undo them."""

from turnout_lib.errors import InputError
from turnout_lib.notes import Note
from turnout_lib.station.register import journal
from turnout_lib.station.register.outcomes import VISIT_KINDS
from turnout_lib.station.register.store import Store
from turnout_lib.station.serve.names import finding_name
from turnout_lib.station.serve.requests import Finding, Label, ModelChoice, OnAlarm, OnFile, Undo, Visit

_NEEDS_TIME = Note(
    "A new machine or a new reference is no fault, and needs its time. Choose it from the list, or log it as a visit.",
    "更换转辙机或设定新基准不属于故障，且需要填写时间。请从列表中选择，或作为一次作业登记。",
)


def acknowledge(store: Store, entry: OnAlarm) -> list[int]:
    """Mark an alarm as seen."""
    journal.check_seen(store, entry.alarm, entry.throws)
    return [journal.acknowledge(store, entry.alarm, entry.by)]


def close(store: Store, entry: OnAlarm) -> list[int]:
    """Close an alarm."""
    journal.check_seen(store, entry.alarm, entry.throws)
    return [journal.close(store, entry.alarm, entry.by)]


def reopen(store: Store, entry: OnAlarm) -> list[int]:
    """Undo an alarm's closing."""
    closing = store.value("SELECT id FROM standing WHERE alarm = ? AND action = 'close'", entry.alarm)
    journal.undo(store, closing or 0, entry.by)
    return []


def finding(store: Store, entry: Finding) -> list[int]:
    """Record what was found for an alarm, and close it if asked."""
    journal.check_seen(store, entry.alarm, entry.throws)
    name = finding_name(store, entry.name)
    entries = [journal.record_finding(store, entry.alarm, name, entry.by)]
    if kind := VISIT_KINDS.get(name):
        if entry.time is None:
            raise InputError(_NEEDS_TIME)
        turnouts = store.values(
            "SELECT DISTINCT turnout FROM members JOIN throws ON id = throw WHERE alarm = ? ORDER BY turnout",
            entry.alarm,
        )
        entries += [
            journal.log_visit(store, turnout, kind, entry.time, None, entry.by) for turnout in turnouts if turnout
        ]
    if entry.close:
        entries.append(journal.close(store, entry.alarm, journal.Signed(entry.author)))
    return entries


def label(store: Store, entry: Label) -> list[int]:
    """Label some throws."""
    if (name := finding_name(store, entry.name)) in VISIT_KINDS:
        raise InputError(_NEEDS_TIME)
    return [journal.label_throws(store, entry.throws, name, entry.by)]


def visit(store: Store, entry: Visit) -> list[int]:
    """Log a visit, a test window or a new reference."""
    return [journal.log_visit(store, entry.turnout, entry.kind, entry.time, entry.until, entry.by)]


def model(store: Store, entry: ModelChoice) -> list[int]:
    """Choose the model that names faults."""
    return [journal.choose_model(store, entry.model, entry.by)]


def withdraw(store: Store, entry: OnFile) -> list[int]:
    """Take a file out, or say no to one that is held."""
    return [journal.withdraw(store, entry.file, entry.by)]


def accept(store: Store, entry: OnFile) -> list[int]:
    """Say yes to a file that is held, or put a withdrawn one back."""
    return [journal.accept(store, entry.file, entry.by)]


def undo(store: Store, entry: Undo) -> list[int]:
    """Take entries back."""
    for number in entry.entries:
        journal.undo(store, number, entry.by)
    return []
