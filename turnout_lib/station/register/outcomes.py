"""What a visit can find that is no fault. Such a finding is kept and shown, but never becomes a class of faults."""

from turnout_lib.curves.container import NORMAL

NOTHING_FOUND = "no fault found"
REPLACED = "machine replaced"
NEW_REFERENCE = "new reference"
#: Each outcome's Chinese, and then the other ways in which people type it. ``normal`` says that the curve itself is healthy,
#: and ends the alarms on curves like it. Finding nothing says no such thing: a stone may have fallen out again.
SPELLINGS = {
    NORMAL: ("曲线正常",),
    NOTHING_FOUND: (
        "未见异常", "nff", "nothing found", "no faults found", "no problem found", "no defect found", "could not reproduce",
        "未发现异常", "未发现故障", "未见故障", "未发现问题", "无异常发现", "检查正常", "原因不明",
    ),
    "reversed throw": ("中途回操", "reversal", "reversed", "thrown back", "回操"),
    "obstruction test": ("卡阻试验", "test", "tested", "testing", "试验", "测试"),
    REPLACED: ("更换转辙机", "replaced", "replacement", "new machine", "更换", "已更换", "换机"),
    NEW_REFERENCE: ("新基准",),
}  # fmt: skip
#: The outcomes that change what is healthy from some time on, and the kind of visit that each logs.
VISIT_KINDS = {REPLACED: "replaced", NEW_REFERENCE: "reference"}
#: The findings that give a throw no label, as an SQL list. It has every spelling, since schema 1 kept them as they were typed.
NOT_LABELS = "('{}')".format(
    "', '".join(spelling for name, others in SPELLINGS.items() if name != NORMAL for spelling in (name, *others))
)
