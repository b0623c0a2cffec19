"""``--notify``: send each new or returned fault, and each file that is held, once, through Apprise.

An address may hold a password. It is never stored, logged or shown; the store knows it by a digest.
"""

import hashlib
import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass

import apprise
import pandas as pd
from filelock import FileLock

from turnout_lib.errors import InputError
from turnout_lib.notes import Note, Wording, in_language, joined
from turnout_lib.station.alarms import OPEN
from turnout_lib.station.detect.terms import ALL_TURNOUTS, CHINESE, FAULT
from turnout_lib.station.languages import in_both_languages
from turnout_lib.station.register.curves import is_simulated
from turnout_lib.station.register.imports import read_imports
from turnout_lib.station.register.settings import options_of
from turnout_lib.station.register.store import Store
from turnout_lib.station.register.worklist import latest_entry, read_alarms

#: Up to this many pieces of news get a message each. More, as after a first import, are sent in batches of this size.
MOST_MESSAGES = 10
_NEW = Wording("{station}: {turnout}: {name}", "{station}：{turnout}：{name}")
_BACK = Wording("{station}: {turnout}: {name} has come back", "{station}：{turnout}：{name}再次出现")
_FACTS = Wording(
    "Alarm {number}, {turnout}: {name}. Throws: {throws:,}; the latest: {latest}.\n{reason}",
    "{number} 号报警，{turnout}：{name}。共 {throws:,} 次动作，最近一次：{latest}。\n{reason}",
)
_CHECK = Wording("{facts}\nCheck first: {check}", "{facts}\n首先检查：{check}")
_UNDATED = Note("no time given", "无时间")
_HELD = Wording("{station}: {name} is held", "{station}：{name} 已被暂扣")
_UNJUDGED = Wording(
    "{name} is held, and its throws aren't judged until somebody accepts it. {reasons}",
    "{name} 已被暂扣，确认接收之前不会判定其中的动作。{reasons}",
)
_MANY = Wording("{station}: {count:thing|things} to look at", "{station}：{count} 项待处理")
_SIMULATED = Wording("{name} (simulated)", "{name}（仿真）")
_FAILED = Wording(
    "Notifications that could not be sent by {service}: {count:,}. They are kept, and will be tried again.",
    "{count:,} 条通知未能通过 {service} 发出，已保留，稍后会重试。",
)
#: The latest throw that made an alarm news: one that began a spell of faults, or the first to return since it was acknowledged.
_NEWS = f"""SELECT max(coalesce(max(iif(begins_spell, throw, NULL)), min(throw)),
        coalesce(min(iif(is_return AND joined >= {latest_entry("id", "acknowledge")}, throw, NULL)), 0))
    FROM alarms JOIN members ON alarm = alarm_id JOIN verdicts ON verdicts.id = throw
    WHERE alarm_id = ? AND verdicts.status = '{FAULT}'"""


@dataclass(frozen=True)
class _News:
    """An alarm or a held file to report. The same ``subject`` is sent again only once its ``number`` has risen."""

    subject: str
    number: int
    title: Note
    text: Note


class Notifier:
    """Sends a store's news to Apprise addresses, such as ``mailto://...`` or ``dingtalk://...``."""

    def __init__(self, addresses: Sequence[str]) -> None:
        logging.getLogger("apprise").disabled = True  # its warnings can quote the address
        self._services = {}
        for place, address in enumerate(addresses, 1):
            if not (service := apprise.Apprise.instantiate(address)):
                raise InputError(
                    f"--notify (number {place}) isn't an address that Apprise knows. "
                    "Examples are mailto://USER:PASSWORD@163.com, dingtalk://TOKEN and json://HOST/PATH."
                )
            self._services[hashlib.sha256(address.encode()).hexdigest()[:16]] = service

    def send(self, store: Store) -> tuple[int, Note | None]:
        """Try once to send what is unsent. Returns how many pieces of news went, and what to say if some didn't."""
        count = 0
        failure = None
        with FileLock(store.folder / "notify.lock"):  # a command and the server must not both send the same
            with store.reading():
                news = _news(store)
            for address, service in self._services.items():
                sent = dict(store.run("SELECT subject, news FROM sent WHERE address = ?", address))
                unsent = [one for one in news if one.number > sent.get(one.subject, 0)]
                left = _deliver(store, address, apprise.Apprise(service), unsent)
                count += len(unsent) - left
                failure = _FAILED(count=left, service=service.service_name) if left else failure
            store.keep("notify_failure", failure and {"said": in_both_languages(failure), "at": time.time()})
        return count, failure


def _deliver(store: Store, address: str, service: apprise.Apprise, news: list[_News]) -> int:
    """Send until a message fails, and return how many pieces of news are left."""
    language = options_of(store).language
    size = 1 if len(news) <= MOST_MESSAGES else MOST_MESSAGES
    for first in range(0, len(news), size):
        part = news[first : first + size]
        title = part[0].title if len(part) == 1 else _MANY(station=_station(store), count=len(part))
        body = "\n\n".join(in_language(one.text, language) for one in part)
        if not service.notify(
            body, in_language(title, language), apprise.NotifyType.FAILURE, apprise.NotifyFormat.TEXT
        ):
            return len(news) - first
        for one in part:
            store.run("REPLACE INTO sent VALUES (?, ?, ?)", address, one.subject, one.number)
    return 0


def _station(store: Store) -> str:
    return _SIMULATED(name=store.name) if is_simulated(store) else store.name


def _news(store: Store) -> list[_News]:
    station = _station(store)
    alarms = read_alarms(store, most_closed=0)
    news = []
    open_faults = alarms[(alarms["state"] == OPEN) & (alarms["status"] == FAULT) & (alarms["throws"] > 0)]
    for alarm in open_faults.to_dict("records"):
        words = {name: Note(alarm[name], alarm[f"{name}_zh"]) for name in ("diagnosis", "reason", "check_first")}
        place = Note(alarm["turnout"], alarm["turnout"].replace(ALL_TURNOUTS, CHINESE[ALL_TURNOUTS]))
        about = {"turnout": place, "name": words["diagnosis"]}
        latest = _UNDATED if pd.isna(alarm["latest"]) else f"{alarm['latest']:%Y-%m-%d %H:%M}"
        facts = _FACTS(number=alarm["alarm_id"], throws=alarm["throws"], latest=latest, reason=words["reason"], **about)
        title = (_BACK if alarm["returned"] or pd.notna(alarm["recurrence_of"]) else _NEW)(station=station, **about)
        text = _CHECK(facts=facts, check=words["check_first"]) if words["check_first"] else facts
        news.append(_News(f"alarm {alarm['alarm_id']}", store.value(_NEWS, alarm["alarm_id"]) or 0, title, text))
    for file in read_imports(store, most=0):  # only the held ones
        reasons = joined(Note(*reason) for reason in file["reasons"])
        text = _UNJUDGED(name=file["source"], reasons=reasons)
        # A file that grows gets a new number, but keeps its first throw.
        first_copy = store.value("SELECT min(first) FROM copy_runs WHERE import = ?", file["id"])
        news.append(_News(f"file {first_copy}", 1, _HELD(station=station, name=file["source"]), text))
    return news
