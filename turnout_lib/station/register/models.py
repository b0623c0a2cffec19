"""The station's trained models. They are kept inside the store, so that one file is the whole station."""

import json
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from turnout_lib.station.register import journal
from turnout_lib.station.register.store import Store, now

if TYPE_CHECKING:
    from turnout_lib.station.model.trained import Model


def current_model_id(store: Store) -> int | None:
    """The number of the model that names faults now, or None if the catalogue and the findings alone do."""
    chosen = store.value("SELECT name FROM standing WHERE action = 'model' ORDER BY id DESC LIMIT 1")
    return int(chosen) if chosen else None


def current_model(store: Store) -> "Model | None":
    """The model that names faults now."""
    if (number := current_model_id(store)) is None:
        return None
    from turnout_lib.station.model.file import load_model  # slow to import

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"model {number}"
        path.write_bytes(store.value("SELECT file FROM models WHERE id = ?", number))
        return load_model(path)


def keep_model(store: Store, file: Path, facts: dict[str, Any], last_entry: int) -> int:
    """Store a model file. It may have been trained on any finding up to the journal's ``last_entry``."""
    return store.insert("models", made=now(), facts=json.dumps(facts), last_entry=last_entry, file=file.read_bytes())


def adopt_model(store: Store, file: Path) -> None:
    """Name faults with the model in ``file`` from now on."""
    with store.writing():
        known = store.value("SELECT id FROM models WHERE file = ?", file.read_bytes())
        number = known or keep_model(store, file, {"source": file.name}, journal.last_entry(store))
        if number != current_model_id(store):
            journal.choose_model(store, number, journal.Signed(note=file.name))
