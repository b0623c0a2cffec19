"""What a column's header says: its role, its unit and the sampling interval."""

import re
from dataclasses import dataclass

from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.spelling import fold, squash

_CHANNEL_NAMES = {
    **{
        p: f"{q} i{q} phase{q} {q}phase current{q} phase{q}current {q}相 {q}相电流 电流{q} {q}相电流曲线 交流{q}相电流 l{n}"
        for n, (p, q) in enumerate(zip("ABC", "abc", strict=True), 1)
    },
    "current": "current dc dccurrent motorcurrent 电流 直流 直流电流 动作电流 电流曲线",
    "power": "power activepower 功率 总功率 有功功率 功率曲线",
    **{f"voltage_{p}": f"voltage{q} u{q} {q}相电压" for p, q in zip("ABC", "abc", strict=True)},
}
_ROLE_NAMES = {
    "operation_id": "operationid operation curveid throwid throw 动作编号 曲线编号 动作id",
    "serial": "id no 序号 编号",
    "turnout": "turnout turnoutid turnoutname switch switchid switchname points machine machineid asset assetname device "
    "train 道岔 道岔名称 道岔名 道岔号 道岔编号 转辙机 转辙机名称 设备 设备名称 车组 车号",
    "time": "time timestamp datetime movetime starttime 时间 转动时间 动作时间 采集时间 开始时间 日期时间",
    "date": "date day 日期 维修日期 检修日期 维修时间 maintenancedate maintained",
    "direction": "direction movedirection 方向 转动方向 动作方向 扳动方向 转换方向",
    "channel": "channel phase curvetype pointactioncurvetype 通道 相别 曲线类型",
    "label": "label class fault faulttype category level1 label1 标签 类别 故障 故障类型 故障类别 一级故障 一级类别",
    "diagnosis": "diagnosis 诊断 诊断结果",
    "label2": "label2 level2 sublabel subclass subcategory 二级故障 二级类别 二级标签",
    "values": "values value samples curve data curvevaluelist 曲线数值 曲线数据 曲线 数值 数据 采样值",
    "count": "count nsamples samplecount pointcount curvevaluepointcount 点数 曲线点数 采样点数",
    "sample": "sample sampleindex sampleno index t elapsed offset 采样点 采样序号 点号 相对时间",
    "unit": "unit units 单位",
    "interval_s": "intervals intervalms interval samplinginterval 采样间隔 间隔",
    "machine_type": "machinetype model 型号 转辙机型号 转辙机类型",
    "from_s": "froms 故障开始",
    "to_s": "tos 故障结束",
    "text": "text log narrative report description message content 文本 日志 日志内容 内容 描述 故障描述",
    "file": "file filename path logfile 文件 文件名",
    "station": "station stationname 车站 站名 车站名称",
    "temperature": "temperature temp 温度 气温 环境温度",
    "kind": "kind 作业类型",
    "until": "until",
    "simulated": "simulated",
    "ignore": "pointcurrenttype 电流类型",
}
CHANNELS = {name: channel for channel, names in _CHANNEL_NAMES.items() for name in names.split()}
_ROLES = {name: role for role, names in _ROLE_NAMES.items() for name in names.split()} | CHANNELS
#: A unit's spelling -> (what it measures, its size in amperes, watts, volts or seconds).
SCALES = {
    "a": ("A", 1.0), "安培": ("A", 1.0), "安": ("A", 1.0), "ma": ("A", 1e-3), "毫安": ("A", 1e-3), "0.01a": ("A", 0.01),
    "w": ("W", 1.0), "瓦": ("W", 1.0), "kw": ("W", 1e3), "千瓦": ("W", 1e3), "v": ("V", 1.0), "伏": ("V", 1.0),
    "s": ("s", 1.0), "sec": ("s", 1.0), "秒": ("s", 1.0), "ms": ("s", 1e-3), "毫秒": ("s", 1e-3),
}  # fmt: skip
_UNIT = re.compile(rf"[(\[/_ ]\s*({'|'.join(map(re.escape, SCALES))})\s*[)\]]?$")
_HUNDREDTHS = re.compile(r"除以\s*100(?!\d)|(/|divided? by|[x×*])\s*100(?!\d)|hundredths|0\.01(?!\d)")
_INTERVAL = re.compile(r"(\d+(?:\.\d+)?)\s*(ms|毫秒)")
_NUMBERED = re.compile(r"(?:[a-z]{1,7}|点|采样点?|第|数据|值)?[ _]?(\d+(?:[.,]\d+)?)\s*(ms|s|点)?\s*(?:[(\[].*)?")


@dataclass(frozen=True)
class Header:
    """A header, understood. ``position`` is set on a numbered sample column, such as ``s12`` or ``0.48``."""

    role: str | None = None
    unit: tuple[str, float] | None = None
    interval_s: float | None = None
    position: float | None = None


def parse_header(cell: str, options: ReadOptions) -> Header:
    """Read one header cell, which may have several lines, two languages and a unit."""
    text = fold(cell)
    stated = _INTERVAL.search(text)
    unit_match = _UNIT.search(text.split("\n")[0].strip())
    unit = SCALES[unit_match[1]] if unit_match else None
    if _HUNDREDTHS.search(text) and not _NUMBERED.fullmatch(text):
        unit = ("A", 0.01)
    chosen = {squash(header): role for header, role in options.columns.items()}
    names = [text, *text.split("\n")[:2]]
    names += [re.split(r"[(\[【]", name)[0] for name in names] + [_UNIT.sub("", name) for name in names]
    keys = [squash(name) for name in names if name]
    role = next((known[key] for known in (chosen, _ROLES) for key in keys if key in known), None)
    if role in tuple("ABC") and unit_match and unit_match[0] == "_a":
        unit = None  # in "phase_a" the letter is the phase
    if role is None and (numbered := _NUMBERED.fullmatch(text)):
        timed = SCALES.get(numbered[2] or "") or (SCALES["s"] if re.search(r"\d[.,]\d*[1-9]", numbered[1]) else None)
        return Header(unit=timed or unit, position=float(numbered[1].replace(",", ".")))
    return Header(role, unit, float(stated[1]) / 1000 if stated else None)
