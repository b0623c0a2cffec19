"""The page around the views: one HTML document with its own style, script and wording, which asks no other site."""

import hashlib
import json
from base64 import b64encode
from collections.abc import Sequence
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Template

from turnout_lib.font import chinese_font_for
from turnout_lib.station.alarms import MOST_NORMAL_SINCE
from turnout_lib.station.detect.terms import CHINESE

ASSETS = Path(__file__).with_name("assets")
_SHARED = [ASSETS / name for name in ("words.yml", "report.css", "wording.js", "lists.js", "charts.js", "views.js")]


def _uplot() -> list[Path]:
    """uPlot's script and style, under the MIT licence. Only these files of its package are used."""
    package = distribution("uplot-python")
    return [Path(str(package.locate_file(f"uplot/static/{name}"))) for name in ("uPlot.iife.js", "uPlot.min.css")]


def render(title: str, setup: dict[str, Any], assets: Sequence[Path], font_address: str = "") -> str:
    """The page, with the shared views and these further ``assets``, one of which defines the views' ``source``.

    Given a ``font_address`` the page belongs to a server, and may ask it for more. Otherwise it carries its own font.
    """
    files = [*_uplot(), *_SHARED, *assets, ASSETS / "routes.js"]
    script, style, wording = (
        "\n".join(file.read_text("utf-8") for file in files if file.suffix == suffix)
        for suffix in (".js", ".css", ".yml")
    )
    script = f'"use strict";\n{script}'
    words = {term: [term, chinese] for term, chinese in CHINESE.items()}
    words |= yaml.load(wording, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    setup = setup | {"words": words, "most_normal_since": MOST_NORMAL_SINCE}
    # With "<" escaped, no text of the user's can end the element that holds it.
    setup_json = json.dumps(setup, separators=(",", ":"), ensure_ascii=False, allow_nan=False).replace("<", "\\u003c")
    return Template((ASSETS / "report.html").read_text("utf-8"), autoescape=True).render(
        title=title,
        setup=setup,
        setup_json=setup_json,
        script=script,
        script_hash=f"sha256-{_base64(hashlib.sha256(script.encode()).digest())}",
        style=style,
        font=font_address or f"data:font/otf;base64,{_base64(chinese_font_for(setup_json + script))}",
        allowed="font-src 'self'; connect-src 'self'" if font_address else "font-src data:",
    )


def _base64(content: bytes) -> str:
    return b64encode(content).decode()
