"""Name each flagged throw: from the catalogue by what it shows, and from what the station has called such throws before."""

import re
from collections.abc import Mapping
from functools import cache

import numpy as np
import pandas as pd

from turnout_lib.machines.catalogue import Profiles, possible_types, profiles, read_profiles
from turnout_lib.machines.fault import Fault
from turnout_lib.machines.signs import Sign
from turnout_lib.notes import Note, Wording
from turnout_lib.readers.class_names import class_key
from turnout_lib.station.detect import terms
from turnout_lib.station.detect.description import EVIDENCE
from turnout_lib.station.detect.measures import unit_of
from turnout_lib.station.options import StationOptions

ADVICE = ["diagnosis_zh", "likely_cause", "likely_cause_zh", "check_first", "check_first_zh"]
#: A label that is made of nothing but these words names a circumstance, or no finding at all. A curve can't show that it is
#: a test, so such a label is never a name. One that says more is: "diode reversed", 二极管击穿已更换.
_CIRCUMSTANCE = re.compile(
    r"(?i)(?:\b(?:revers|replac|maint[ae]|greas|operat|throw|signall)\w*|\b(?:routine|explained|weather|cold|supply|dip|change"
    r"|new|point|machine|motor|no|fault|found|nothing|wrong|after|during|by|the|a|was|back|part|way|mid|manual|planned)\b"
    r"|回操|中途|途中|人工|操作|值班员|更换|转辙机|电机|新|已|检修|维修|涂油|后|天气|影响|电源|波动|变化|未见|未发现|无|异常|故障|[\W_\d])+"
)
_NAMES_CIRCUMSTANCE = re.compile(
    r"(?i)revers|replac|maint[ae]|greas|routine|explained|weather|supply (dip|change)|thrown back|\bno(thing)?\b"
    r"|回操|更换|检修|维修|涂油|天气|电源波动|未见|未发现|无"
)
#: A test is named by what it tests, so any word may come with it, but for those that say that it failed.
_TEST, _FAILED = re.compile(r"(?i)(?<![a-z])test|试验|测试|实验"), re.compile(r"(?i)fail|found|不良|不合格|失败|发现")
_NO_NAME = ("", terms.NORMAL, terms.UNKNOWN, terms.UNCHECKED, terms.WEAR, terms.FAULT, terms.WARNING, *terms.ROUTINES)
#: A label replaces the catalogue's suggestion if at least this share of its examples had that suggestion. Fewer may be slips.
CORRECTS = 0.25
#: What a throw must share with labelled ones to be given their label. A profile is a machine's types and its place in a record.
LIKENESS = ["profile", "stage", "symptoms", "ending", "suggested"]
_SUPPLY = {
    "cause": ("the station's supply", "车站电源波动"),
    "check": ("the supply panel's output in a throw, on every phase", "操纵时测电源屏各相的输出电压"),
}
_ADVICE_FOR = {
    terms.WEAR: {
        "cause": ("dry or dirty slide chairs", "滑床板缺油或脏污"),
        "check": (
            "the slide chairs: clean and oil them, and see that the next throws fall back; if not, the rods and the closure",
            "清扫滑床板并涂油，看随后的曲线是否回落；否则查杆件和密贴",
        ),
    },
    terms.SUPPLY: _SUPPLY,
    terms.SUPPLY_FAULT: _SUPPLY,
    terms.REPEATED: {
        "cause": ("the points don't go over, or don't indicate, at the first try", "道岔一次转换不到位或无表示"),
        "check": ("ask the operator why; then the blades and the detection", "先向值班员了解原因，再检查尖轨和表示"),
    },
}
_ALSO = Wording("{first}; and for {name}: {second}", "{first}；另有{name}：{second}")


def is_fault_name(label: str) -> bool:
    """Whether a label names something that a curve can show."""
    is_test = _TEST.search(label) and not _FAILED.search(label)
    is_circumstance = _NAMES_CIRCUMSTANCE.search(label) and not _CIRCUMSTANCE.sub("", label)
    return label not in _NO_NAME and not is_test and not is_circumstance


def types_of(options: StationOptions) -> Profiles:
    """The machine types of the station's own catalogue, or the built-in ones."""
    return read_profiles(options.catalogue) if options.catalogue else profiles()


def catalogue_of(options: StationOptions) -> dict[str, list[Fault]]:
    """The faults of each of those types."""
    return {name: profile.faults for name, profile in types_of(options).items()}


def _fits(sign: Sign, throws: Mapping[str, np.ndarray]) -> np.ndarray:
    fits = (
        np.isin(throws["stage"], sign.stage)
        & np.isin(throws["symptom"], sign.symptom)
        & np.isin(throws["ending"], sign.ending)
    )
    if sign.evidence:
        fits &= np.isin(throws["evidence"], sign.evidence)
    for name, wanted in sign.switches.items():
        fits &= throws[name] == wanted
    for name, (low, high) in sign.ranges.items():
        fits &= (throws[name] >= low) & (throws[name] <= high)
    return fits


def _closeness(fault: Fault, throws: Mapping[str, np.ndarray]) -> np.ndarray:
    """0 where none of a fault's signs fits; else 1, and 1 more for each condition of the strictest that does."""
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


def shared_faults(types: Profiles, family: str) -> dict[str, list[Fault]]:
    """Each fault that all the types of a family have, with its entry for each."""
    by_type = [{fault.name: fault for fault in types[name].faults} for name in family.split("|") if name]
    return {
        name: [own[name] for own in by_type] for name in (by_type or [{}])[0] if all(name in own for own in by_type)
    }


def _suggest(throws: pd.DataFrame, types: Profiles) -> pd.DataFrame:
    """The name that is ``suggested`` for each throw by its ``family``'s faults, with its ``confidence``."""
    found = pd.DataFrame({"suggested": terms.UNKNOWN, "confidence": np.nan}, throws.index)
    for family, members in throws.groupby("family"):
        if shared := shared_faults(types, str(family)):
            evidence = _evidence(members)
            closeness = np.array(
                [np.min([_closeness(fault, evidence) for fault in entries], axis=0) for entries in shared.values()]
            )
            best = closeness.max(axis=0)
            fitting = members.index[best > 0]
            found.loc[fitting, "suggested"] = np.array(list(shared))[closeness.argmax(axis=0)][best > 0]
            found.loc[fitting, "confidence"] = 1 / (closeness == best).sum(axis=0)[best > 0]
    return found


def name_faults(
    operations: pd.DataFrame, labelled_faults: pd.DataFrame | None, types: Profiles, options: StationOptions
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """``operations`` with names and advice, and the ``LIKENESS`` and ``label`` of every labelled fault so far."""
    described = operations[operations["ending"] != ""]
    family = _families(described, types, options.machine_type)
    profile = family + " " + described["machine"].fillna(0).astype(str) + "/" + described["machines"].astype(str)
    operations = operations.assign(
        family=family.reindex(operations.index, fill_value=""), profile=profile.reindex(operations.index, fill_value="")
    )
    unnamed = operations[operations["diagnosis"] == terms.UNKNOWN]
    symptoms = unnamed["symptom"].mask(unnamed["ending"] == terms.STALLED, terms.LONG)
    unnamed = unnamed.assign(symptoms=symptoms).join(_suggest(unnamed, types))
    twice = unnamed[(unnamed["second_stage"] != "") & ~unnamed["sensor"]]
    second = _suggest(twice.assign(**{name: twice[f"second_{name}"] for name in terms.SIGNS}), types)["suggested"]
    second = second[(second != terms.UNKNOWN) & (second != twice["suggested"])]

    labelled = unnamed.loc[
        unnamed["label"].map(is_fault_name).astype(bool), ["operation_id", "turnout", "time", *LIKENESS, "label"]
    ]
    labelled_faults = pd.concat([labelled_faults, labelled]).drop_duplicates(
        ["operation_id", "turnout", "time"], keep="last"
    )
    of_like_throws = unnamed[LIKENESS].join(
        candidates(labelled_faults).drop_duplicates(LIKENESS).set_index(LIKENESS), on=LIKENESS
    )
    has_own_label = unnamed.index.isin(labelled.index)
    by_labels = has_own_label | of_like_throws["label"].notna()
    label = np.where(has_own_label, unnamed["label"], of_like_throws["label"])
    named = {
        "diagnosis": unnamed["suggested"].mask(by_labels, label),
        "confidence": of_like_throws["share"].astype(float).fillna(unnamed["confidence"]).mask(has_own_label, 1.0),
        "basis": pd.Series(
            np.select([by_labels, unnamed["suggested"] != terms.UNKNOWN], [terms.LABELS, terms.SUGGESTION], ""),
            unnamed.index,
        ),
        "suggested": unnamed["suggested"],
    }
    operations = operations.assign(
        diagnosis=named["diagnosis"].reindex(operations.index).fillna(operations["diagnosis"]).astype(str),
        confidence=named["confidence"],
        basis=named["basis"].reindex(operations.index, fill_value="").astype(str),
        suggested=named["suggested"].reindex(operations.index, fill_value="").astype(str),
        second_diagnosis=second.reindex(operations.index, fill_value="").astype(str),
    )
    return with_advice(operations, types), labelled_faults


def candidates(labelled_faults: pd.DataFrame) -> pd.DataFrame:
    """The labels that each ``LIKENESS`` has had, commonest first, with their ``share``. A stray one is left out."""
    counts = labelled_faults.groupby([*LIKENESS, "label"]).size().rename("count").reset_index()
    of_label = counts["count"] / counts.groupby("label")["count"].transform("sum")
    counts["share"] = counts["count"] / counts.groupby(LIKENESS)["count"].transform("sum")
    confirms = counts["label"].map(class_key) == counts["suggested"].map(class_key)
    counts = counts[(of_label >= CORRECTS) | confirms | (counts["suggested"] == terms.UNKNOWN)]
    return counts.assign(confirms=confirms).sort_values(["count", "confirms"], ascending=False)[
        [*LIKENESS, "label", "share"]
    ]


def _families(throws: pd.DataFrame, types: Profiles, default_type: str) -> pd.Series:
    """Each throw's possible types, joined by ``|``."""

    @cache
    def family(stated: str, kind: str, has_step: bool, run_s: float, level: float) -> str:
        is_known_drive = unit_of(kind) in ("A", "W")
        motor = "DC" if kind == "current" and not has_step else "AC" if is_known_drive else ""
        return "|".join(possible_types(types, stated or default_type, motor, run_s, level))

    throws = throws.fillna({"usual_run_s": 0, "usual_level": 0})
    facts = (throws[name].tolist() for name in ("machine_type", "kind", "step_checked", "usual_run_s", "usual_level"))
    return pd.Series(list(map(family, *facts)), throws.index, dtype=str)


def with_advice(operations: pd.DataFrame, types: Profiles) -> pd.DataFrame:
    """``operations`` with the ``ADVICE`` for each diagnosis, from the types that its machine could be.

    A name of the station's own keeps the advice of the fault that the catalogue suggested.
    """

    @cache
    def entry(name: str, family: str) -> Fault | None:
        shared = shared_faults(types, family)
        entries = shared.get(name) or {class_key(other): found for other, found in shared.items()}.get(class_key(name))
        return _for_each_type(entries) if entries else None

    @cache
    def advice(name: str, suggested: str, second: str, family: str) -> tuple[str, ...]:
        fault = entry(name, family) or Fault.model_validate({"name": name, **_ADVICE_FOR.get(name, {})})
        advised = fault if fault.check[0] else entry(suggested, family) or fault
        check = advised.check
        if other := entry(second, family):
            both = _ALSO(first=Note(*check), name=Note(other.name, other.zh), second=Note(*other.check))
            check = (str(both), both.zh)
        return (fault.zh or terms.CHINESE.get(name, name), *advised.cause, *check)

    rows = np.flatnonzero(operations["diagnosis"] != terms.NORMAL)
    facts = (operations[name].iloc[rows].tolist() for name in ("diagnosis", "suggested", "second_diagnosis", "family"))
    told = pd.DataFrame([(terms.CHINESE[terms.NORMAL], "", "", "", ""), *map(advice, *facts)], columns=ADVICE)
    place = np.zeros(len(operations), dtype=int)  # normal throws share the first row
    place[rows] = np.arange(1, len(told))
    return operations.assign(**told.take(place).set_axis(operations.index))
