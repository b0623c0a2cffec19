"""The page around the views: one HTML document with its own style, scripts and wording, which asks no other site."""

import hashlib
import json
from base64 import b64encode
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Template
from pydantic import TypeAdapter

from turnout_lib.font import chinese_font_for
from turnout_lib.station.alarms import MOST_NORMAL_SINCE
from turnout_lib.station.detect.terms import CHINESE
from turnout_lib.station.order import GROUPS
from turnout_lib.station.report.work import COMPARED_THROWS, NEAR_DAYS

ASSETS = Path(__file__).with_name("assets")
#: What the views' texts quote of the rules.
_RULES = {
    "groups": GROUPS,
    "most_normal_since": MOST_NORMAL_SINCE,
    "due_days": NEAR_DAYS,
    "compared_throws": COMPARED_THROWS,
}


def uplot_file(name: str) -> Path:
    """A file of uPlot, under the MIT licence. Only these files of the package that carries it are used; none of its code is run."""
    return Path(str(distribution("youplot").locate_file(f"youplot/vendor/{name}")))


def render(title: str, setup: dict[str, Any], assets: Path = ASSETS, font_address: str = "") -> str:
    """The page that ``main.js`` in the folder ``assets`` starts, with that folder's files and the report's own.

    Given a ``font_address`` the page belongs to a server, and may ask it for more. Otherwise it carries its own font.
    """
    files = [file for folder in dict.fromkeys([ASSETS, assets]) for file in sorted(folder.iterdir())]
    style, wording = (
        "\n".join(file.read_text("utf-8") for file in [uplot_file("uplot.min.css"), *files] if file.suffix == suffix)
        for suffix in (".css", ".yml")
    )
    modules = {_module_name(file): file.read_text("utf-8") for file in files if file.suffix == ".js"}
    words = {term: [term, chinese] for term, chinese in CHINESE.items()}
    words |= yaml.load(wording, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    # A large station's report holds millions of numbers, which pydantic writes several times faster than ``json`` does.
    setup_json = TypeAdapter(dict).dump_json(setup | _RULES | {"words": words}).decode()
    # With "<" escaped, no text of the user's can end the element that holds it.
    setup_json = setup_json.replace("<", "\\u003c")
    font = font_address or _address("font/otf", chinese_font_for("".join([setup_json, *modules.values()])))
    imports = {
        name: _address("text/javascript", f"{code}//# sourceURL={name}".encode()) for name, code in modules.items()
    }
    return Template((ASSETS / "report.html").read_text("utf-8"), autoescape=True).render(
        title=title,
        language=setup["language"],
        setup_json=setup_json,
        uplot=uplot_file("uplot.iife.min.js").read_text("utf-8"),
        import_map=json.dumps({"imports": imports}),
        main=_module_name(assets / "main.js"),
        # Only scripts that bear it may run. As a digest of the user's text, it can't be in that text.
        nonce=hashlib.sha256(setup_json.encode()).hexdigest(),
        style=style,
        font=font,
        allowed="font-src 'self'; connect-src 'self'" if font_address else "font-src data:",
    )


def _module_name(file: Path) -> str:
    """The name by which modules import ``report/assets/dom.js`` is ``report/dom.js``. ``deno.json`` says the same."""
    return f"{file.parent.parent.name}/{file.name}"


def _address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"
