"""A Sphinx extension for the site's search: it finds Chinese terms, which have no spaces, and puts chapters first."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from sphinx.search.en import SearchEnglish

from turnout_lib.methods.tokens import HAN

_HAN = re.compile(f"[{HAN}]+")


class EnglishAndChinese(SearchEnglish):
    """Indexes each run of Chinese as overlapping pairs of characters, and splits queries the same way."""

    js_splitter_code = r"""
var splitQuery = (query) => (query.match(/[HAN]+|(?:(?![HAN])[\p{L}\p{N}_])+/gu) || []).flatMap((run) =>
  /[HAN]{3}/.test(run) ? [...run].slice(1).map((last, i) => run[i] + last) : [run]);
""".replace("HAN", HAN)

    def init(self, options: dict[str, str]) -> None:
        super().init(options)
        self.stem = cache(self.stem)  # type: ignore[method-assign]  # Sphinx would stem each word anew for each page

    def split(self, input: str) -> list[str]:
        pairs = [run[i : i + 2] for run in _HAN.findall(input) for i in range(max(1, len(run) - 1))]
        return super().split(_HAN.sub(" ", input)) + pairs


def _use_our_scorer(app: Any, config: Any) -> None:
    config.html_search_scorer = str(Path(__file__).with_name("assets") / "scorer.js")


def setup(app: Any) -> dict[str, bool]:
    """Replace the English search language, and the ranking."""
    app.connect("config-inited", _use_our_scorer)
    app.add_search_language(EnglishAndChinese)
    return {"parallel_read_safe": True}
