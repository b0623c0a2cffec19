"""The names that a finding can have: one spelling for each, so that its throws make one class."""

import pandas as pd

from turnout_lib.curves.container import NORMAL, UNKNOWN
from turnout_lib.errors import InputError
from turnout_lib.notes import Wording
from turnout_lib.readers.class_names import class_key, spell_labels
from turnout_lib.readers.options import ReadOptions
from turnout_lib.station.detect.terms import CHINESE, UNCHECKED
from turnout_lib.station.register.outcomes import NOT_LABELS, SPELLINGS
from turnout_lib.station.register.settings import options_of
from turnout_lib.station.register.store import Store
from turnout_lib.station.report.content import catalogue_faults

_NO_NAME = Wording(
    "“{name}” doesn't say what was found. Give the fault a name.", "“{name}”不能说明检查结果，请填写故障名称。"
)


def finding_names(store: Store) -> dict[str, list]:
    """The names that the ``station`` has used and the catalogue lacks, those of the ``catalogue``, and the ``outcomes``."""
    known = sorted({fault.name for fault in catalogue_faults(options_of(store))})
    used = store.values(
        f"SELECT DISTINCT name FROM standing WHERE action = 'finding' AND lower(name) NOT IN {NOT_LABELS} ORDER BY name"
    )
    return {
        "station": [name for name in used if name not in (NORMAL, *known)],
        "catalogue": known,
        "outcomes": [[name, chinese] for name, (chinese, *_) in SPELLINGS.items()],
    }


def finding_name(store: Store, typed: str) -> str:
    """The outcome or the name in use that ``typed`` spells, in either language; or else ``typed``, as a new name."""
    spellings = {name: name for name in finding_names(store)["station"]}
    spellings |= {spelling: name for name, others in SPELLINGS.items() for spelling in (name, *others)}
    spellings |= {chinese: name for name, chinese in CHINESE.items() if name in (UNKNOWN, UNCHECKED)}
    for fault in catalogue_faults(options_of(store)):
        spellings |= {fault.name: fault.name, fault.zh or fault.name: fault.name}
    by_key = {class_key(spelling): name for spelling, name in spellings.items()}
    name = by_key.get(class_key(typed)) or spell_labels(pd.Series([typed]), ReadOptions()).iloc[0]
    if class_key(name) in ("", class_key(UNKNOWN), class_key(UNCHECKED)):
        raise InputError(_NO_NAME(name=typed))
    return name
