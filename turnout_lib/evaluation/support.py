"""What a cross-validation did, which classes it could test, and what more a verdict would need."""

import math

import pandas as pd

from turnout_lib.curves.container import NORMAL
from turnout_lib.evaluation import splits
from turnout_lib.evaluation.crossvalidation import AT_RANDOM, BY_MACHINE, BY_TIME, FEWEST_UNITS, CrossValidation
from turnout_lib.notes import Note, Wording

#: A class counts as well tested once it has this many test records, from this many units.
FEWEST_RECORDS, FEWEST_CLASS_UNITS = 5, 2
#: At least this share of the classes must be well tested, or a mean over classes rests on guesses.
TESTED_SHARE = 0.5

YES, THINLY, NO = Note("yes", "是"), Note("too thinly", "样本太少"), Note("no", "否")
_UNITS_IN_CHINESE = {splits.TURNOUT: "组道岔", splits.TRAIN: "列车", splits.SPELL: "个时段", splits.RECORD: "条记录"}
_SPLITS = {
    BY_MACHINE: Wording(
        "The {number} {units} are divided into {folds} folds, and each fold is tested on a model of the others. "
        "The predictions of all folds are scored together.",
        "将 {number} {units}分为 {folds} 折，每一折都用其余各折训练的模型来检验。各折的预测合在一起评分。",
    ),
    BY_TIME: Wording(
        "The records are cut into {periods} periods of time. Each but the first is tested on a model of the periods before "
        "it. A fault that continues into the test period is left out of training. "
        "The predictions of all periods are scored together.",
        "按时间将记录分为 {periods} 段。除第一段外，每一段都用此前各段训练的模型来检验，延续到本段的故障不参加训练。"
        "各段的预测合在一起评分。",
    ),
    AT_RANDOM: Wording(
        "The records are divided at random into {folds} folds, and each fold is tested on a model of the others. Related "
        "records may fall on both sides, so the scores may be too high.",
        "将记录随机分为 {folds} 折，每一折都用其余各折训练的模型来检验。相关的记录可能分在两侧，因此得分可能偏高。",
    ),
}
_NO_MACHINES = Wording(
    "The data doesn't name two {units}, so none can be held out.", "数据中标明的对象不足两{units}，无法按对象留出。"
)
_UNDATED = Wording(
    "Labelled records that have no time are left out: {count:,}.", "没有时间的 {count:,} 条带标签记录未采用。"
)
_THINNED = Wording(
    "In each training set, the largest classes are thinned to {most:,} records in all.",
    "每个训练集中，最大的几类经抽稀，总数不超过 {most:,} 条。",
)
_UNTESTED = Wording(
    "These classes can't be tested, so they count neither as found nor as missed: {names}.",
    "以下类别无法检验，既不算检出，也不算漏报：{names}。",
)
_NEEDS_ELSEWHERE = {
    BY_MACHINE: Wording("examples on 2 {units} or more", "至少两{units}上的样本"),
    BY_TIME: Wording("another episode, in a later period", "在更晚的时段再发生一次"),
    AT_RANDOM: Wording("a second example", "第二个样本"),
}
_NEEDS_RIVAL = Wording("another class to be told from", "另一个可与之区分的类别")
_NEEDS_RECORDS = Wording("{records} test records", " {records} 条测试记录")
_NEEDS_MORE = Wording("{records} test records, from {number} {units}", "来自 {number} {units}的 {records} 条测试记录")
_FEW_CLASSES = Wording(
    "only {tested} of the {classes} classes can be tested well enough, and a verdict needs {needed}. "
    "For that, a class needs {each}",
    "{classes} 个类别中只有 {tested} 个得到充分检验，而下结论需要 {needed} 个。为此，每个类别需要{each}",
)
_FEW_UNITS = Wording(
    "a verdict needs test records from {needed} {units}, and these come from {number}",
    "测试记录来自 {number} {units}，而下结论需要 {needed} {units}",
)


def units_in_words(kind: str) -> Note:
    """A kind of unit in the plural, as it follows a number."""
    noun, of, rest = kind.partition(" of ")
    return Note(f"{noun}s{of}{rest}", _UNITS_IN_CHINESE.get(kind, "个单元"))


def protocol(plan: CrossValidation) -> list[Note]:
    """How the data was split, and what that left out, in sentences."""
    units = units_in_words(plan.units.kind)
    count = len(plan.folds)
    sentences = [_SPLITS[plan.split](number=plan.units.number, units=units, folds=count, periods=count + 1)]
    if plan.split != plan.asked_for:
        sentences.insert(0, _NO_MACHINES(units=units_in_words(splits.machines(plan.data).kind)))
    if plan.undated:
        sentences.append(_UNDATED(count=plan.undated))
    if any(len(fold.train) == plan.most_training for fold in plan.folds):
        sentences.append(_THINNED(most=plan.most_training))
    if untested := sorted(set(plan.labels.tolist()) - set(plan.tested_classes)):
        sentences.append(_UNTESTED(names=", ".join(untested)))
    return sentences


def class_support(plan: CrossValidation) -> pd.DataFrame:
    """For each class: its ``records`` and ``machines``, how many of its records and units were tested, and what it ``needs``."""
    rows = pd.DataFrame(
        {"class": plan.labels, "machine": splits.machines(plan.data).of_rows, "unit": plan.units.of_rows}
    )
    everything = rows.replace({"machine": {"": None}}).groupby("class")
    scored = rows.iloc[plan.scored].groupby("class")
    counts = {
        "records": everything.size(),
        "machines": everything["machine"].nunique(),
        "test records": scored.size(),
        "test units": scored["unit"].nunique(),
    }
    table = pd.DataFrame(counts).fillna(0).astype(int)
    table = table.loc[sorted(table.index, key=lambda name: (name != NORMAL, name))]
    verdicts = [_status(plan, name, row["test records"], row["test units"]) for name, row in table.iterrows()]
    return table.join(pd.DataFrame(verdicts, table.index, ["tested", "needs"], dtype=object))


def _status(plan: CrossValidation, name: str, records: int, units: int) -> tuple[Note, Note]:
    if records >= FEWEST_RECORDS and units >= FEWEST_CLASS_UNITS:
        return YES, Note("")
    if records:
        return THINLY, _enough(plan)
    if any(name in plan.labels[fold.train] and name in plan.labels[fold.test] for fold in plan.folds):
        return NO, _NEEDS_RIVAL()
    return NO, _NEEDS_ELSEWHERE[plan.split](units=units_in_words(plan.units.kind))


def _enough(plan: CrossValidation) -> Note:
    if plan.split == AT_RANDOM:
        return _NEEDS_RECORDS(records=FEWEST_RECORDS)
    return _NEEDS_MORE(records=FEWEST_RECORDS, number=FEWEST_CLASS_UNITS, units=units_in_words(plan.units.kind))


def shortfall(plan: CrossValidation) -> Note:
    """Why this data is too little for a verdict, to follow "because"; empty if it is enough."""
    well_tested = class_support(plan)["tested"] == YES
    needed = max(2, math.ceil(TESTED_SHARE * len(well_tested)))
    if well_tested.sum() < needed:
        return _FEW_CLASSES(tested=well_tested.sum(), classes=len(well_tested), needed=needed, each=_enough(plan))
    if (number := len(set(plan.units.of_rows[plan.scored]))) < FEWEST_UNITS:
        return _FEW_UNITS(number=number, units=units_in_words(plan.units.kind), needed=FEWEST_UNITS)
    return Note("")
