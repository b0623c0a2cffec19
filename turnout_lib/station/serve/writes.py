"""What the page's controls write. Each returns its entries, so that the page can offer to undo them."""

from turnout_lib.station.register import journal
from turnout_lib.station.register.store import Store
from turnout_lib.station.serve.names import finding_name
from turnout_lib.station.serve.requests import Finding, Label, ModelChoice, OnAlarm, Undo, Visit


def acknowledge(store: Store, entry: OnAlarm) -> list[int]:
    """Mark an alarm as seen."""
    return [journal.acknowledge(store, entry.alarm, entry.by)]


def close(store: Store, entry: OnAlarm) -> list[int]:
    """Close an alarm."""
    return [journal.close(store, entry.alarm, entry.by)]


def reopen(store: Store, entry: OnAlarm) -> list[int]:
    """Undo an alarm's closing."""
    closing = store.value("SELECT id FROM standing WHERE alarm = ? AND action = 'close'", entry.alarm)
    journal.undo(store, closing or 0, entry.by)
    return []


def finding(store: Store, entry: Finding) -> list[int]:
    """Record what was found for an alarm, and close it if asked."""
    entries = [journal.record_finding(store, entry.alarm, finding_name(store, entry.name), entry.by)]
    if entry.close:
        entries.append(journal.close(store, entry.alarm, journal.Signed(entry.author)))
    return entries


def label(store: Store, entry: Label) -> list[int]:
    """Label some throws."""
    return [journal.label_throws(store, entry.throws, finding_name(store, entry.name), entry.by)]


def visit(store: Store, entry: Visit) -> list[int]:
    """Log a visit, a test window or a new reference."""
    return [journal.log_visit(store, entry.turnout, entry.kind, entry.time, entry.until, entry.by)]


def model(store: Store, entry: ModelChoice) -> list[int]:
    """Choose the model that names faults."""
    return [journal.choose_model(store, entry.model, entry.by)]


def undo(store: Store, entry: Undo) -> list[int]:
    """Take entries back."""
    for number in entry.entries:
        journal.undo(store, number, entry.by)
    return []
