"""Verdicts in words and physical units, in English and Chinese."""

from math import exp
from typing import Any

import pandas as pd

from turnout_lib.notes import Note, Wording
from turnout_lib.station.detect import terms

#: A reason tells at most this many departures, and none under this share of the leading one's size.
MOST_TOLD, WORTH_TELLING = 3, 0.3
#: These are told however small they are.
_ALWAYS_TOLD = ["held", "run", "cut", "position", "lost at rest", "friction", "over_time", "over_current", "over_power"]
#: These move with nearly any fault, so they aren't told as its side effects.
_ONLY_AS_CAUSE = ["ripple", "waves", "hump", "peak", "phase gap"]

#: The sentence for each kind of departure. ``what`` is current or power, and ``at`` a moment in seconds.
_SENTENCES = {
    "dead": Wording("the motor never ran", "电机未转动"),
    "lost phase": Wording("one phase carries nothing", "有一相没有电流"),
    "cut": Wording("the motor stopped after {value}", "电机转动 {value} 后停止"),
    "run": Wording("throw took {value}", "动作用时 {value}"),
    "held": Wording("{what} held at {value} from {at:.1f} s", "自 {at:.1f} s 起{what}保持在 {value}"),
    "lead-in": Wording("the motor started after {value}", "电机在 {value} 后启动"),
    "imbalance": Wording("phases differ by {value}", "三相相差 {value}"),
    "level": Wording("running {what} {value}", "动作{what} {value}"),
    "peak": Wording("peak {what} {value}", "{what}峰值 {value}"),
    "hump": Wording(
        "{what} averages {value} from {at:.2f} s to {until:.2f} s", "{at:.2f} s 至 {until:.2f} s 的平均{what}为 {value}"
    ),
    "phase gap": Wording("phases differ by up to {value}", "三相最多相差 {value}"),
    "voltage": Wording("voltage {value}", "电压 {value}"),
    "voltage gap": Wording("the phases' voltages differ by {value}", "三相电压相差 {value}"),
    "voltage swing": Wording("the voltage varies by {value} during the throw", "动作期间电压变化 {value}"),
    "restart": Wording("the motor started again at {at:.1f} s", "电机在 {at:.1f} s 处再次启动"),
    "step gap": Wording("the indication step's phases differ by {value}", "小台阶两相相差 {value}"),
    "ripple": Wording("{what} ripple {value}", "{what}纹波 {value}"),
    "waves": Wording("{what} swings by {value}", "{what}波动 {value}"),
    "dip": Wording("{what} dips by {value}", "{what}瞬间下跌 {value}"),
    "spike": Wording("{what} spikes by {value}", "{what}瞬间上冲 {value}"),
    "step": Wording("indication step {value}", "小台阶 {value}"),
    "step time": Wording("indication step lasted {value}", "小台阶持续 {value}"),
    "step phases": Wording("indication step on {value} phases", "小台阶出现在 {value} 相"),
    "step pair": Wording("indication step on the wrong pair of phases", "小台阶出现的两相与平时不同"),
    "step dip": Wording("indication step drops by {value}", "小台阶中途下跌 {value}"),
}
_BESIDE_USUAL = Wording("{sentence}, usually {usual}", "{sentence}，通常为 {usual}")
#: Where wear, weather or the machine's own level moves a value by more than this, the reason says so.
WORTH_MENTION = 0.04
_EXPECTED = Wording("{usual} ({expected} expected)", "{usual}（预期 {expected}）")
#: Sentences that say for themselves what the value is compared with.
_WHOLE_SENTENCES = {
    "no step": Wording("no indication step, usually {usual} long", "没有小台阶，通常持续 {usual}"),
    "position": Wording(
        "ended in X, with no position reported, where this turnout usually reports one",
        "动作后无位置表示（X），而该道岔通常有表示",
    ),
    "returns": Wording("again and again, it reports the position in which it began", "动作后多次仍表示原位置"),
    "lost at rest": Wording("again and again, it has lost its position between throws", "两次动作之间多次失去表示"),
    "over_time": Wording("throw took {value}, over the limit of {usual}", "动作用时 {value}，超过限值 {usual}"),
    "over_current": Wording("running current {value}, over the limit of {usual}", "动作电流 {value}，超过限值 {usual}"),
    "over_power": Wording("running power {value}, over the limit of {usual}", "动作功率 {value}，超过限值 {usual}"),
    "friction": Wording("friction current {value}, beyond the limit of {usual}", "摩擦电流 {value}，超出限值 {usual}"),
    "worn time": Wording("{risen}: throw took {value}, usually {usual}", "{risen}：动作用时 {value}，通常为 {usual}"),
    "worn level": Wording(
        "{risen}: running {what} {value}, usually {usual}", "{risen}：动作{what} {value}，通常为 {usual}"
    ),
}
_RISEN = Wording("risen {gross:.0%} over its baseline", "比基准上升 {gross:.0%}")
_RISEN_NET = Wording("{risen}, or {net:.0%} net of weather", "{risen}，扣除天气影响后为 {net:.0%}")
#: How the values of some sentences are written. The others are amperes or watts.
_FORMATS = {
    **dict.fromkeys(("cut", "run", "over_time"), "{:.1f} s"),
    **dict.fromkeys(("lead-in", "step time", "no step", "worn time"), "{:.2f} s"),
    **dict.fromkeys(("imbalance", "step dip", "phase gap", "step gap", "voltage gap", "voltage swing"), "{:.0%}"),
    "step phases": "{:.0f}",
}
QUANTITIES = {"A": Note("current", "电流"), "W": Note("power", "功率"), "V": Note("voltage", "电压")}
_ANY_QUANTITY = Note("level", "数值")

UNLIKE = Note("unlike the other machines: ", "与同类转辙机不同：")
MACHINE = Wording("machine {number}: ", "第 {number} 动：")
UNFAMILIAR = Note("its shape is unlike its reference", "曲线形状与参考曲线不同")
GAPS = Wording("not checked: channel {channels} is missing or has gaps", "未检查：{channels} 通道缺失或有断点")
TOO_FEW = Note(
    "not checked: too few throws of this kind to compare with; give --history",
    "未检查：同类曲线太少，无法比较；请提供 --history",
)
_STATION_WIDE = Note(
    "the station's machines all do this, by too much or for too long to excuse: ",
    "全站转辙机都如此，幅度过大或持续过久：",
)
#: What explains a throw: its diagnosis, and the words before its departures.
CAUSES = {
    "test": (terms.TEST, Note("stopped during a logged test: ", "在登记的试验时段内受阻：")),
    "reversed": (terms.REVERSED, Note("reversed part-way by the operator: ", "转换途中被回操：")),
    "from midway": (terms.REVERSED, Note("thrown back from part-way: ", "从中途位置回操：")),
    "replacement day": (terms.MAINTAINED, Note("the machine was replaced that day: ", "当天更换了转辙机：")),
    "eased": (terms.MAINTAINED, Note("easier than before, as after greasing: ", "比此前轻快，类似涂油之后：")),
    "confirmed": (terms.CONFIRMED, Note("a person found nothing wrong: ", "经人工确认无异常：")),
    "supply": (
        terms.SUPPLY,
        Note("the station's machines all did this, as when the supply changes: ", "全站转辙机同时出现，符合电源波动："),
    ),
    "weather": (
        terms.WEATHER,
        Note(
            "the station's machines all did this, as when the weather changes: ", "全站转辙机同时出现，符合天气变化："
        ),
    ),
    "cold": (terms.WEATHER, Note("the temperature accounts for this: ", "可由气温解释：")),
    # These are excuses that have run out.
    "repeated": (terms.REPEATED, Note("thrown back part-way again and again: ", "转换途中反复被回操：")),
    "station wear": (terms.WEAR, _STATION_WIDE),
    "station supply": (terms.SUPPLY_FAULT, _STATION_WIDE),
}


def worth_telling(departures: pd.DataFrame) -> pd.DataFrame:
    """The departures that the reasons quote: the leading one, and the next largest that say something else."""
    by_throw = departures.groupby("row")
    leading = by_throw["size"].transform("first").clip(upper=1)
    is_leading = by_throw.cumcount() == 0
    is_large = departures["size"] >= WORTH_TELLING * leading
    is_echo = departures["companion"] & departures["wording"].isin(_ONLY_AS_CAUSE)
    told = departures[
        is_leading | departures["second"] | departures["wording"].isin(_ALWAYS_TOLD) | (is_large & ~is_echo)
    ]
    told = told.drop_duplicates(["row", "wording"])
    return told[(told.groupby("row").cumcount() < MOST_TOLD) | told["second"]]


def introduced(table: pd.DataFrame, which: Any, opening: Note) -> pd.DataFrame:
    """``table`` with these words before the reasons of the rows that ``which`` marks."""
    words = {"reason": str(opening), "reason_zh": opening.zh}
    return table.assign(**{name: table[name].mask(which, start + table[name]) for name, start in words.items()})


def tell(told: pd.DataFrame) -> dict[int, Note]:
    """The reason for each ``row`` of these departures."""
    sentences: dict[int, list[Note]] = {}
    for departure in told.itertuples():
        sentences.setdefault(departure.row, []).append(_sentence(departure))
    return {row: Note("; ".join(parts), "；".join(part.zh for part in parts)) for row, parts in sentences.items()}


def _sentence(departure: Any) -> Note:
    value, usual = (_amount(amount, departure.wording, departure.unit) for amount in (departure.value, departure.usual))
    facts = {
        "what": QUANTITIES.get(departure.unit, _ANY_QUANTITY),
        "value": value,
        "at": departure.at_s,
        "until": departure.until_s,
    }
    if departure.wording in _WHOLE_SENTENCES:
        risen = _RISEN(gross=departure.value / (departure.usual or 1) - 1)
        if abs(departure.drift) > 0.005:  # it would show in whole percents
            risen = _RISEN_NET(risen=risen, net=departure.size)
        return _WHOLE_SENTENCES[departure.wording](usual=usual, risen=risen, **facts)
    sentence = _SENTENCES[departure.wording](**facts)
    if pd.isna(departure.usual):
        return sentence
    if abs(departure.drift) > WORTH_MENTION:
        usual = _EXPECTED(
            usual=usual, expected=_amount(departure.usual * exp(departure.drift), departure.wording, departure.unit)
        )
    return _BESIDE_USUAL(sentence=sentence, usual=usual)


def _amount(amount: float, wording: str, unit: str) -> str:
    if wording in _FORMATS:
        return _FORMATS[wording].format(amount)
    decimals = 0 if amount >= 50 or unit == "W" else 2 if amount >= 0.095 else 3
    return f"{amount:.{decimals}f} {unit}".strip()
