"""What the page may write. Anything else is refused before it reaches the store."""

from datetime import datetime
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, Field, NaiveDatetime, StringConstraints, ValidationError

from turnout_lib.errors import InputError
from turnout_lib.notes import Note
from turnout_lib.station.register.journal import Signed

#: The most throws that one request may name.
MOST_THROWS = 1000
Number = Annotated[int, Field(ge=0, lt=2**53)]
Numbers = Annotated[list[Number], Field(min_length=1, max_length=MOST_THROWS)]
#: A year outside these is a typing error.
VisitTime = Annotated[NaiveDatetime, Field(ge=datetime(1990, 1, 1), lt=datetime(2200, 1, 1))]
Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=100)]
Wanted = TypeVar("Wanted", bound=BaseModel)
#: The Chinese for a request's fields, and for what pydantic can find wrong with one.
_FIELDS = {
    "request": "请求", "alarm": "报警编号", "author": "姓名", "note": "备注", "name": "名称", "throws": "动作", "time": "时间",
    "until": "结束时间", "kind": "作业类型", "turnout": "道岔", "file": "文件编号", "model": "模型编号", "entries": "记录编号",
}  # fmt: skip
_FAULTS = {
    "missing": "未填写", "too_short": "不能为空", "too_long": "数量过多", "string_too_long": "过长",
    "greater_than": "超出允许范围", "less_than": "超出允许范围", "int": "必须是整数",
}  # fmt: skip


class Entry(BaseModel):
    """What every entry may say."""

    author: Name = ""
    note: Annotated[str, StringConstraints(strip_whitespace=True, max_length=5000)] = ""

    @property
    def by(self) -> Signed:
        """The signature, for the journal."""
        return Signed(self.author, self.note)


class OnAlarm(Entry):
    """An acknowledgement or a closing, by somebody who saw this number of ``throws`` on the alarm's card."""

    alarm: Number
    throws: Number | None = None


class Finding(OnAlarm):
    """What was found for an alarm, and whether that closes it. A new machine or reference needs its ``time``."""

    name: Name
    time: VisitTime | None = None
    close: bool = False


class Label(Entry):
    """What some throws show."""

    throws: Numbers
    name: Name


class Visit(Entry):
    """Maintenance, a test window or a new reference."""

    turnout: str = ""
    kind: Literal["", "greased", "adjusted", "replaced", "tested", "disused", "reference"]
    time: VisitTime
    until: VisitTime | None = None


class ModelChoice(Entry):
    """A stored model, or none."""

    model: Number | None


class Undo(Entry):
    """Entries to take back."""

    entries: Numbers


class OnFile(Entry):
    """A withdrawal or an acceptance."""

    file: Number


def checked(kind: type[Wanted], content: Any) -> Wanted:
    """``content`` as a request of this ``kind``, or a refusal in both languages that names what is wrong."""
    try:
        return kind.model_validate(content)
    except ValidationError as error:
        fault = error.errors()[0]
        field = str(fault["loc"][0]) if fault["loc"] else "request"
        chinese = next((words for start, words in _FAULTS.items() if fault["type"].startswith(start)), "格式不正确")
        raise InputError(Note(f"{field}: {fault['msg']}.", f"{_FIELDS.get(field, field)}{chinese}。")) from None
