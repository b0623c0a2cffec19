"""A Sphinx extension for the site's search: it finds Chinese terms, ranks the results, and shows excerpts."""

import html
import json
import re
from functools import cache
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.search.en import SearchEnglish

from turnout_lib.methods.tokens import HAN

_HAN = re.compile(f"[{HAN}]+")
#: The script, in the site's ``_static``, that holds every page's text. Sphinx would fetch the pages for its excerpts,
#: which a browser refuses for a site opened from disk.
_PASSAGES = "passages.js"
_COMPUTED_PROSE = re.compile(r"<(?:p|li|summary)\b[^>]*>([^<]+)</")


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


def _keep_passages(app: Any, tree: Any) -> None:
    """Keep a page's text in Sphinx's own metadata, which lasts for as long as the page is unchanged."""
    passages: list[str] = []
    for node in tree.findall(
        lambda node: isinstance(node, nodes.paragraph | nodes.literal_block | nodes.term | nodes.raw)
    ):
        if isinstance(node, nodes.raw):
            passages += map(html.unescape, _COMPUTED_PROSE.findall(node.astext()))
        elif not _is_folded_code(node):
            passages.append(node.astext())
    app.env.metadata[app.env.docname]["passages"] = [" ".join(passage.split()) for passage in passages]


def _is_folded_code(node: Any) -> bool:
    return "cell_input" in node.parent.get("classes", []) and "hide_mode" in node.parent.parent


def _offer_passages(app: Any, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    if page == "search":
        passages = {name: app.env.metadata[name].get("passages", []) for name in sorted(app.env.found_docs)}
        script = Path(app.outdir, "_static", _PASSAGES)
        script.parent.mkdir(exist_ok=True)
        script.write_text(f"const PASSAGES = {json.dumps(passages, ensure_ascii=False)};", encoding="utf-8")
        app.add_js_file(_PASSAGES)


def setup(app: Any) -> dict[str, Any]:
    """Replace the English search language and the ranking, and give the search page the text of the others."""
    app.connect("config-inited", _use_our_scorer)
    app.connect("doctree-read", _keep_passages)
    app.connect("html-page-context", _offer_passages)
    app.add_search_language(EnglishAndChinese)
    return {"parallel_read_safe": True, "env_version": 1}
