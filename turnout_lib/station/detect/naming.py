"""Name each flagged throw: from the catalogue by what it shows, and from what the station has called such throws before."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from turnout_lib.curves.container import PHASES
from turnout_lib.machines.catalogue import catalogue, read_catalogue
from turnout_lib.machines.fault import Fault
from turnout_lib.machines.signs import Sign
from turnout_lib.readers.class_names import class_key
from turnout_lib.station.detect import terms
from turnout_lib.station.detect.description import EVIDENCE
from turnout_lib.station.options import StationOptions

Catalogue = Mapping[str, list[Fault]]
ADVICE = ["diagnosis_zh", "likely_cause", "likely_cause_zh", "check_first", "check_first_zh"]
#: The built-in types by their motor.
_DC_TYPES, _AC_TYPES = ("ZD6",), ("ZYJ7", "S700K", "ZDJ9")
#: Labels that name a circumstance, or no finding at all. A curve can't show that it is a test, so none is ever a name.
_NO_FAULT = re.compile(
    r"(?i)(?<![a-z])test|试验|测试|实验|revers|回操|"
    r"routine|explained|weather|maintenance|maintained|replace|更换|supply (dip|change)"
)
_NO_NAME = ("", terms.NORMAL, terms.UNKNOWN, terms.UNCHECKED, terms.WEAR, terms.FAULT, terms.WARNING, *terms.ROUTINES)
#: A label is taken to correct a suggestion if at least this share of its examples had that suggestion.
CORRECTS = 0.25
#: What a throw must share with labelled ones to be given their label.
LIKENESS = ["family", "stage", "symptoms", "ending", "suggested"]
_ADVICE_FOR = {
    terms.WEAR: Fault(
        name=terms.WEAR, cause=("dry or dirty slide chairs", "滑床板缺油或脏污"), check=("slide chairs", "滑床板")
    ),
    terms.SUPPLY: Fault(
        name=terms.SUPPLY, cause=("the station's supply", "车站电源波动"), check=("supply panel", "电源屏")
    ),
}


def is_fault_name(label: str) -> bool:
    """Whether a label names something that a curve can show."""
    return label not in _NO_NAME and not _NO_FAULT.search(label)


def catalogue_of(options: StationOptions) -> Catalogue:
    """The station's own catalogue, or the built-in one."""
    return read_catalogue(options.catalogue) if options.catalogue else catalogue()


@cache
def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).upper()


def possible_types(faults: Catalogue, stated: str, kind: str, has_step: bool) -> list[str]:
    """The stated type (ZD6-D is a ZD6), or else every type that could have made this kind of record."""
    if known := [name for name in faults if _plain(stated).startswith(_plain(name))]:
        return [max(known, key=len)]
    direct = kind == "current" and not has_step
    alternating = kind.partition(" ")[0] in (*PHASES, "power", "current") and not direct
    ruled_out = _AC_TYPES if direct else _DC_TYPES if alternating else ()
    return [
        name for name in faults if _plain(name) not in (*ruled_out, "ZD6CROSSOVER", "ZD7", "DCMACHINE", "CLAMPLOCK")
    ]


def _fits(sign: Sign, throws: Mapping[str, np.ndarray]) -> np.ndarray:
    fits = (
        np.isin(throws["stage"], sign.stage)
        & np.isin(throws["symptom"], sign.symptom)
        & np.isin(throws["ending"], sign.ending)
    )
    if sign.evidence:
        fits &= np.isin(throws["evidence"], sign.evidence)
    if sign.also_long is not None:
        fits &= throws["also_long"] == sign.also_long
    for name, (low, high) in sign.ranges.items():
        fits &= (throws[name] >= low) & (throws[name] <= high)
    return fits


def _closeness(fault: Fault, throws: Mapping[str, np.ndarray]) -> np.ndarray:
    """0 where none of a fault's signs fits; else the more, the more conditions the best one has."""
    return np.max(
        [_fits(sign, throws) * (1 + sign.conditions) for sign in fault.signs] or [0 * throws["also_long"]], axis=0
    )


def _evidence(throws: pd.DataFrame) -> dict[str, np.ndarray]:
    return {name: np.array(throws[name].tolist()) for name in ("stage", "symptom", *EVIDENCE)}


def shows_sign(fault: Fault, throws: pd.DataFrame) -> np.ndarray:
    """Whether each flagged throw shows one of a fault's signs."""
    return _closeness(fault, _evidence(throws)) > 0


def _for_each_type(entries: list[Fault]) -> Fault:
    """One fault's entries for several types, as advice that holds for each."""

    def either(pairs: list[tuple[str, str]]) -> tuple[str, str]:
        distinct = [pair for pair in dict.fromkeys(pairs) if not any(pair[0] in other[0] != pair[0] for other in pairs)]
        return ", or ".join(pair[0] for pair in distinct), "，或".join(pair[1] for pair in distinct)

    advice = {"cause": either([fault.cause for fault in entries]), "check": either([fault.check for fault in entries])}
    return entries[0].model_copy(update=advice)


def _shared_faults(faults: Catalogue, family: str) -> dict[str, list[Fault]]:
    """Each fault that all the types of a family have, with its entry for each."""
    by_type = [{fault.name: fault for fault in faults[name]} for name in family.split("|") if name]
    return {
        name: [own[name] for own in by_type] for name in (by_type or [{}])[0] if all(name in own for own in by_type)
    }


def name_faults(
    operations: pd.DataFrame, lessons: pd.DataFrame | None, options: StationOptions
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """``operations`` with names and advice, and the lessons: each labelled throw's ``LIKENESS`` and ``label``."""
    faults = catalogue_of(options)
    waiting = operations[operations["diagnosis"] == terms.UNKNOWN]
    waiting = waiting.assign(
        family=families(waiting, faults, options),
        symptoms=waiting["symptom"].mask(waiting["ending"] == terms.STALLED, terms.LONG),
        suggested=terms.UNKNOWN,
        confidence=np.nan,
    )
    for family, members in waiting.groupby("family"):
        shared = _shared_faults(faults, str(family))
        if not shared:
            continue
        evidence = _evidence(members)
        closeness = np.array(
            [np.min([_closeness(fault, evidence) for fault in entries], axis=0) for entries in shared.values()]
        )
        best = closeness.max(axis=0)
        waiting.loc[members.index, "suggested"] = np.where(
            best > 0, np.array(list(shared))[closeness.argmax(axis=0)], terms.UNKNOWN
        )
        waiting.loc[members.index, "confidence"] = np.where(best > 0, 1 / (closeness == best).sum(axis=0), np.nan)

    labelled = waiting.loc[
        waiting["label"].map(is_fault_name).astype(bool), ["operation_id", "turnout", "time", *LIKENESS, "label"]
    ]
    lessons = pd.concat([lessons, labelled]).drop_duplicates(["operation_id", "turnout", "time"], keep="last")
    taught = waiting[LIKENESS].join(candidates(lessons).drop_duplicates(LIKENESS).set_index(LIKENESS), on=LIKENESS)
    own_label = waiting["label"].where(waiting.index.isin(labelled.index))
    by_labels = own_label.notna() | taught["label"].notna()
    named = {
        "diagnosis": own_label.fillna(taught["label"]).fillna(waiting["suggested"]),
        "confidence": taught["share"].astype(float).fillna(waiting["confidence"]).mask(own_label.notna(), 1.0),
        "basis": pd.Series(
            np.select([by_labels, waiting["suggested"] != terms.UNKNOWN], [terms.LABELS, terms.SUGGESTION], ""),
            waiting.index,
        ),
        "suggested": waiting["suggested"],
    }
    operations = operations.assign(
        diagnosis=named["diagnosis"].reindex(operations.index).fillna(operations["diagnosis"]).astype(str),
        confidence=named["confidence"],
        basis=named["basis"].reindex(operations.index, fill_value="").astype(str),
        suggested=named["suggested"].reindex(operations.index, fill_value="").astype(str),
    )
    return with_advice(operations, options), lessons


def candidates(lessons: pd.DataFrame) -> pd.DataFrame:
    """The labels that each ``LIKENESS`` has had, commonest first, with their ``share``. A stray one is left out."""
    counts = lessons.groupby([*LIKENESS, "label"]).size().rename("count").reset_index()
    of_label = counts["count"] / counts.groupby("label")["count"].transform("sum")
    counts["share"] = counts["count"] / counts.groupby(LIKENESS)["count"].transform("sum")
    confirms = counts["label"].map(class_key) == counts["suggested"].map(class_key)
    counts = counts[(of_label >= CORRECTS) | confirms | (counts["suggested"] == terms.UNKNOWN)]
    return counts.assign(confirms=confirms).sort_values(["count", "confirms"], ascending=False)[
        [*LIKENESS, "label", "share"]
    ]


def families(operations: pd.DataFrame, faults: Catalogue, options: StationOptions) -> pd.Series:
    """Each throw's possible types, joined by ``|``."""

    @cache
    def family(stated: str, kind: str, has_step: bool) -> str:
        return "|".join(possible_types(faults, stated or options.machine_type, kind, has_step))

    facts = zip(*(operations[name].tolist() for name in ("machine_type", "kind", "step_checked")), strict=True)
    return pd.Series([family(*fact) for fact in facts], operations.index, dtype=str)


def with_advice(operations: pd.DataFrame, options: StationOptions) -> pd.DataFrame:
    """``operations`` with the ``ADVICE`` for each diagnosis, from the types that its machine could be."""
    faults = catalogue_of(options)

    @cache
    def advice(name: str, family: str) -> tuple[str, ...]:
        shared = _shared_faults(faults, family)
        entries = shared.get(name) or {class_key(other): found for other, found in shared.items()}.get(class_key(name))
        fault = _for_each_type(entries) if entries else _ADVICE_FOR.get(name, Fault(name=name))
        return (fault.zh or terms.CHINESE.get(name, name), *fault.cause, *fault.check)

    rows = np.flatnonzero(operations["diagnosis"] != terms.NORMAL)
    departed = operations.iloc[rows]
    columns: Any = np.full((len(operations), len(ADVICE)), "", dtype=object)
    columns[:, 0] = terms.CHINESE[terms.NORMAL]
    if len(rows):
        columns[rows] = list(map(advice, departed["diagnosis"], families(departed, faults, options)))
    return operations.assign(
        **{name: pd.array(column, dtype=str) for name, column in zip(ADVICE, columns.T, strict=True)}
    )
