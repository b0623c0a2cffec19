"""What a column's header says: its role, its unit and the sampling interval."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple, TypeVar

from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.spelling import fold, squash

T = TypeVar("T")

_CHANNEL_NAMES = {
    **{
        phase.upper(): f"{phase} i{phase} l{line} phase{phase} {phase}phase current{phase} phase{phase}current "
        f"{phase}相 {phase}相电流 电流{phase} {phase}相电流曲线 交流{phase}相电流"
        for line, phase in enumerate("abc", 1)
    },
    "current": "current dc dccurrent motorcurrent 电流 直流 直流电流 动作电流 电流曲线",
    "power": "power activepower 功率 总功率 有功功率 功率曲线",
    **{f"voltage_{phase.upper()}": f"voltage{phase} u{phase} {phase}相电压" for phase in "abc"},
}
#: Each role, and its headers in lower case and without spaces or punctuation.
_ROLE_NAMES = {
    "operation_id": "operationid operation curveid throwid throw 动作编号 曲线编号 动作id",
    "serial": "id no 序号 编号",
    "turnout": "turnout turnoutid turnoutname turnoutno switch switchid switchname points train "
    "道岔 道岔名称 道岔名 道岔号 道岔编号 车组 车号",
    "station": "station stationname 车站 站名 车站名 车站名称",
    "time": "time timestamp datetime movetime 时间 转动时间 动作时间 日期时间",
    "date": "date day 日期 维修日期 检修日期 作业日期 维修时间 检修时间 作业时间 maintenancedate maintained",
    "direction": "direction movedirection 方向 转动方向 动作方向 扳动方向 转换方向",
    "channel": "channel phase curvetype pointactioncurvetype 通道 相别 曲线类型",
    "label": "label class fault faulttype category level1 label1 标签 类别 故障 故障类型 故障类别 一级故障 一级类别",
    "diagnosis": "diagnosis 诊断 诊断结果",
    "label2": "label2 level2 sublabel subclass subcategory 二级故障 二级类别 二级标签",
    "values": "values value samples curve data curvevaluelist 曲线数值 曲线数据 曲线 数值 数据 采样值",
    "count": "count nsamples samplecount pointcount curvevaluepointcount 点数 曲线点数 采样点数",
    "sample": "sample sampleindex sampleno index t elapsed offset 采样点 采样序号 点号 相对时间",
    "unit": "unit units",
    "interval_s": "intervals intervalms interval samplinginterval 采样间隔 间隔",
    "machine_type": "machinetype model 型号 转辙机型号 转辙机类型",
    "temperature": " ".join(
        name + scale
        for name in ("temperature", "temp", "ambient", "ambienttemp", "ambienttemperature", "airtemp", "airtemperature",
                     "温度", "气温", "环境温度", "室外温度")
        for scale in ("", "c", "f", "degc", "degf")
    ),
    "from_s": "froms 故障开始",
    "to_s": "tos 故障结束",
    "text": "text log narrative report description message content 文本 日志 日志内容 内容 描述 故障描述",
    "file": "file filename path logfile 文件 文件名",
    "kind": "kind work worktype workdone maintenance maintenancetype "
    "作业 作业类型 作业内容 作业项目 维修类型 维修内容 检修类型 检修内容 种类",
    "since": "from start since begin 开始 起始时间",
    "until": "until end endtime enddate 结束 结束时间 结束日期 截止 截止时间 截止日期",
    "simulated": "simulated",
    "ignore": "pointcurrenttype 电流类型",
}  # fmt: skip
#: Ambiguous headers. A column with one of these gets the role only if no column has one of the names above.
_VAGUE_NAMES = {
    "turnout": "machine machineid asset assetname device 转辙机 转辙机名称 设备 设备名称",
    "station": "stationid stationcode site 站 站场 站点 车站编号",
    "time": "starttime 采集时间 开始时间",
    "unit": "单位",
    "temperature": "railtemperature 轨温",
    "text": "definition meaning 说明 类别说明 故障说明",
    "kind": "type action activity task 类型 项目",
    "until": "to finish 至",
}
#: Headers put together from familiar words, such as 故障发生时间. They are the last resort for a role.
_EVENT = "(故障)?(发生|故障|记录|报警|告警|上报|事件)|event|fault|failure|alarm|log|record|report|occurrence"
_GUESSES = {
    "time": rf"({_EVENT})((日期)?时[间刻]|(date)?time)|(occurred|recorded|logged|reported)(at|on)?",
    "date": rf"({_EVENT})(日期|date)",
    "label": r"(故障)?([大主]类[别型]?|一级(故障)?(类型|类别|分类))|故障(分类|名称|种类)"
    r"|(fault|failure)(class|category|name|mode)",
    "label2": r"(故障)?([子小细]类[别型]?|二级(故障)?(类型|类别|分类))|(fault|failure)?sub(type|class|category)",
}


class Unit(NamedTuple):
    """A unit, as the base unit that it ``measures`` (A, W, V or s) and its ``size`` in those: mA is ("A", 0.001)."""

    measures: str
    size: float


SECOND = Unit("s", 1.0)
CENTIAMPERE = Unit("A", 0.01)
_UNIT_NAMES = {
    Unit("A", 1.0): "a amp amps ampere amperes 安培 安",
    Unit("A", 1e-3): "ma 毫安",
    CENTIAMPERE: "0.01a",
    Unit("W", 1.0): "w watt watts 瓦",
    Unit("W", 1e3): "kw 千瓦",
    Unit("V", 1.0): "v volt volts 伏",
    SECOND: "s sec 秒",
    Unit("s", 1e-3): "ms 毫秒",
}


def _by_name(names: dict[T, str]) -> dict[str, T]:
    return {name: meaning for meaning, listed in names.items() for name in listed.split()}


CHANNELS = _by_name(_CHANNEL_NAMES)
SCALES = _by_name(_UNIT_NAMES)
_ROLES = _by_name(_ROLE_NAMES) | CHANNELS
_VAGUE_ROLES = _by_name(_VAGUE_NAMES)
_UNIT = re.compile(rf"[(\[/_ ]\s*({'|'.join(map(re.escape, SCALES))})\s*[)\]]?$")
_HUNDREDTHS = re.compile(r"除以\s*100(?!\d)|(/|divided? by|[x×*])\s*100(?!\d)|hundredths|0\.01(?!\d)")
_INTERVAL = re.compile(r"(\d+(?:\.\d+)?)\s*(ms|毫秒)")
_NUMBERED = re.compile(
    r"(?P<stem>[a-z]{1,7}|点|采样点?|第|数据|值|动作|曲线)?[ _]?(?P<number>\d+(?:[.,]\d+)?)\s*(?P<unit>ms|s|点)?\s*(?:[(\[].*)?"
)
_FRACTION = re.compile(r"\d[.,]\d*[1-9]")
#: A cell with more characters than this is data, and is not searched for a column's name.
_LONGEST_HEADER = 400
_LETTER = re.compile(r"[^\W\d_]")
#: The files of a folder repeat their headers, so the roles of the latest are cached.
_HEADERS_CACHED = 4096


class Certainty(IntEnum):
    """How a header got its role. Of two columns with one role, the more certain holds it."""

    GUESSED = 0
    VAGUE = 1
    USUAL = 2
    CHOSEN = 3


@dataclass(frozen=True)
class Header:
    """What a header says. A numbered column has no role: ``s12`` has the ``stem`` "s" and the ``position`` 12."""

    role: str | None = None
    certainty: Certainty = Certainty.USUAL
    unit: Unit | None = None
    interval_s: float | None = None
    stem: str = ""
    position: float | None = None


def parse_header(cell: str, options: ReadOptions) -> Header:
    """Read one header cell, which may have several lines, two languages and a unit."""
    text = fold(cell)
    numbered = _NUMBERED.fullmatch(text)
    role, certainty = _role(cell, tuple(options.columns.items()))
    unit = None
    named = _UNIT.search(text.split("\n")[0].strip())
    if _HUNDREDTHS.search(text) and not numbered:
        unit = CENTIAMPERE
    elif named and not (role == "A" and named[0] == "_a"):  # in "phase_a" the letter is the phase, not amperes
        unit = SCALES[named[1]]
    if role is None and numbered:
        time_unit = SCALES.get(numbered["unit"] or "") or (SECOND if _FRACTION.search(numbered["number"]) else None)
        position = float(numbered["number"].replace(",", "."))
        return Header(unit=time_unit or unit, stem=numbered["stem"] or "", position=position)
    interval = _INTERVAL.search(text)
    return Header(role, certainty, unit, float(interval[1]) / 1000 if interval else None)


def roles_in(row: list[str], options: ReadOptions) -> set[str]:
    """The roles of the columns that this row would name if it were the header."""
    chosen = tuple(options.columns.items())
    words = [cell for cell in row if len(cell) < _LONGEST_HEADER and (_LETTER.search(cell) or cell in options.columns)]
    return {role for cell in words if (role := _role(cell, chosen)[0]) and role != "ignore"}


@lru_cache(_HEADERS_CACHED)
def _role(cell: str, chosen: tuple[tuple[str, str], ...]) -> tuple[str | None, Certainty]:
    """The role of the whole header or of either of its first lines, with or without brackets and a unit.

    ``chosen`` holds the headers and roles of the setting ``read.columns``.
    """
    text = fold(cell)
    names = [text, *text.split("\n")[:2]]
    names += [re.split(r"[(\[【]", name)[0] for name in names] + [_UNIT.sub("", name) for name in names]
    keys = [squash(name) for name in dict.fromkeys(names) if name]
    known = {
        Certainty.CHOSEN: {squash(header): role for header, role in chosen},
        Certainty.USUAL: _ROLES,
        Certainty.VAGUE: _VAGUE_ROLES,
        Certainty.GUESSED: {key: role for key in keys for role, words in _GUESSES.items() if re.fullmatch(words, key)},
    }
    for certainty, roles in known.items():
        for key in keys:
            if key in roles:
                return roles[key], certainty
    return None, Certainty.USUAL
