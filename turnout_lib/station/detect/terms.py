"""The fixed words of a verdict, and their Chinese."""

import pandas as pd

from turnout_lib.curves.container import NORMAL, UNKNOWN

EXPLAINED, WARNING, FAULT = "explained", "warning", "fault"
STATUSES = (NORMAL, EXPLAINED, WARNING, FAULT)
FLAGGED = (WARNING, FAULT)

STAGES = START, UNLOCKING, THROWING, LOCKING, INDICATION, WHOLE = (
    "start", "unlocking", "throwing", "locking", "indication", "whole",
)  # fmt: skip
SYMPTOMS = HIGH, LOW, LONG, SHORT, ROUGH, DIP, SPIKE, MISSING = (
    "high", "low", "long", "short", "rough", "dip", "spike", "missing",
)  # fmt: skip
#: How a throw ended: it ran its course, the motor was held until something cut it off, or the motor stopped early.
COMPLETED, STALLED, CUT = "completed", "stalled", "cut"

#: What describes a throw's second fault, in ``second_`` columns, and the value of each where there is none.
SIGNS = {"stage": "", "symptom": "", "ending": "", "evidence": "", "times": float("nan"), "at": float("nan")}

#: What a throw is compared with.
OWN, TURNOUT, LIKE, NONE = "own direction", "own turnout", "like machines", "none"

#: Diagnoses that aren't in the catalogue.
WEAR, UNCHECKED, SILENT = "slow wear", "not checked", "silent"
#: Those of an excuse that has run out. ``WEAR`` may be a whole station's too.
REPEATED, SUPPLY_FAULT = "repeated reversals", "supply fault"
#: The diagnoses of explained throws.
ROUTINES = TEST, REVERSED, SUPPLY, WEATHER, MAINTAINED, CONFIRMED = (
    "obstruction test", "reversed throw", "supply change", "weather", "after maintenance", "confirmed healthy",
)  # fmt: skip

#: Stands for the turnout of an alarm that is the whole station's.
ALL_TURNOUTS = "all turnouts"

#: Where a fault's name comes from.
SUGGESTION, LABELS, MODEL = "suggestion", "station labels", "trained model"

CHINESE = {
    NORMAL: "正常", EXPLAINED: "已知原因", WARNING: "预警", FAULT: "故障",
    START: "启动", UNLOCKING: "解锁", THROWING: "转换", LOCKING: "锁闭", INDICATION: "表示", WHOLE: "全程",
    HIGH: "偏高", LOW: "偏低", LONG: "偏长", SHORT: "偏短", ROUGH: "波动", DIP: "瞬间下跌", SPIKE: "尖峰", MISSING: "缺失",
    OWN: "本道岔同方向的动作", TURNOUT: "本道岔的动作", LIKE: "同类转辙机", NONE: "无",
    UNKNOWN: "未知", WEAR: "缓慢劣化", UNCHECKED: "未检查", SILENT: "长时间无记录", REPEATED: "反复回操", SUPPLY_FAULT: "电源异常",
    TEST: "卡阻试验", REVERSED: "中途回操", SUPPLY: "电源波动", WEATHER: "天气影响", MAINTAINED: "检修后变化",
    CONFIRMED: "已确认正常", SUGGESTION: "建议", LABELS: "本站标注", MODEL: "模型", ALL_TURNOUTS: "全站道岔",
}  # fmt: skip


def gravity(statuses: pd.Series) -> pd.Series:
    """Each status as its place in ``STATUSES``: the graver, the higher."""
    codes, found = pd.factorize(statuses)
    return pd.Series(pd.Index(STATUSES).get_indexer(found)[codes], statuses.index)
