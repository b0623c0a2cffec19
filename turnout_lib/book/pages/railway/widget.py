"""Render an interactive part of a lesson, once for each language."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from turnout_lib.book.pages import show

#: The places of the two languages in a pair of ``Words``.
ENGLISH, CHINESE = 0, 1

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("assets")), autoescape=True, undefined=StrictUndefined
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}


def render(template: str, language: int, **values: Any) -> str:
    """A template's markup. In it, ``t(english, chinese)`` gives the words of this ``language``."""
    return _TEMPLATES.get_template(template).render(t=lambda *words: words[language], **values)


def notice() -> None:
    """Say, at the top of a lesson, how far it may be trusted."""
    show.banner(
        "warning",
        "Typical values, for teaching only",
        "Circuits and curves here are simplified and simulated. The values are typical, and no signal engineer has checked "
        "them. Site drawings and the maintenance rules govern real work.",
        zh=(
            "典型值，仅供教学",
            "本课的电路和曲线经过简化，均为仿真。数值为典型值，未经信号工程师审核。实际作业以现场图纸和《维规》为准。",
        ),
    )


def display(markup_in: Callable[[int], str]) -> None:
    """Put ``markup_in(language)`` on the English page and on the Chinese."""
    show.html(markup_in(ENGLISH), markup_in(CHINESE))
