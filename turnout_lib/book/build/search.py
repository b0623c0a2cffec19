"""A Sphinx extension that lets the site's search find Chinese terms, which have no spaces between them."""

import re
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

    def split(self, input: str) -> list[str]:
        pairs = [run[i : i + 2] for run in _HAN.findall(input) for i in range(max(1, len(run) - 1))]
        return super().split(_HAN.sub(" ", input)) + pairs


def setup(app: Any) -> dict[str, bool]:
    """Replace the English search language."""
    app.add_search_language(EnglishAndChinese)
    return {"parallel_read_safe": True}
