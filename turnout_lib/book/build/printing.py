"""The whole site as one PDF file, printed by a browser that the computer already has."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup, Tag
from jinja2 import Environment, FileSystemLoader

from turnout_lib.book.build.contents import Entry
from turnout_lib.book.build.render import read_config, site_contents
from turnout_lib.book.build.sources import CHINESE_SUFFIX
from turnout_lib.errors import BuildError, InputError

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "microsoft-edge")
#: Playwright's names for the browsers that it finds where they are usually installed. Every Windows has Edge.
_CHANNELS = ("msedge", "chrome", "chromium")
#: What is of use only on a screen, and the code that a page folds away.
_NOT_PRINTED = (
    "script, style, .headerlink, .language-switch, .downloads, .notebook-offer, .toctree-wrapper, .sd-summary-state-marker, "
    ".tag_hide-input > details"
)
_INTERACTIVE = {
    "en": "This part is interactive. Open it on the site.",
    "zh-CN": "这一部分是交互式的，请在网站上打开。",
}


def check_browser() -> None:
    """Refuse before any chapter has run, if nothing here can print."""
    if not all(map(find_spec, ("playwright", "pypdf"))):
        raise InputError("--pdf needs the 'pdf' extra. In the project's folder, run: pip install \".[pdf]\"")
    with _browser():
        pass


def write_pdf(book: Path, html: Path, target: Path) -> None:
    """Print the pages of the site in ``html``, in the order of its contents."""
    parts = _parts(site_contents(book))
    pages = {name: _printable(html, name) for _, names in parts for name in names}
    config = read_config(book)
    templates = Environment(loader=FileSystemLoader(Path(__file__).with_name("assets")), autoescape=True)
    mathjax = next(html.glob("_static/**/tex-svg.js")).relative_to(html).as_posix()
    document = html / "_print.html"  # here, so that it finds the site's figures and its font
    text = templates.get_template("print.html").render(config=config, parts=parts, pages=pages, mathjax=mathjax)
    document.write_text(text, encoding="utf-8")
    with _browser() as browser:
        tab = browser.new_page(offline=True)
        tab.goto(document.resolve().as_uri(), timeout=0)
        tab.evaluate("prepare()")
        paper = {"prefer_css_page_size": True, "print_background": True}
        draft = tab.pdf(**paper)  # the contents need page numbers, which are known only once it has been printed
        tab.evaluate("(numbers) => numberContents(numbers)", _page_numbers(draft))
        tab.pdf(path=target, outline=True, tagged=True, **paper)
    document.unlink()


@contextmanager
def _browser() -> Iterator[Any]:
    from playwright.sync_api import Error, sync_playwright

    choices: list[dict[str, Any]] = [{"executable_path": path} for path in map(shutil.which, _PROGRAMS) if path]
    with sync_playwright() as playwright:
        for choice in choices + [{"channel": channel} for channel in _CHANNELS]:
            with suppress(Error):
                browser = playwright.chromium.launch(**choice)
                break
        else:
            raise InputError("--pdf needs Edge, Chrome or Chromium. Install one, or run: playwright install chromium")
        try:
            yield browser
        except Error as error:
            raise BuildError(f"The browser could not print the book: {error.message}") from None
        browser.close()


def _page_numbers(pdf: bytes) -> dict[str, int]:
    """The page that each link of the contents leads to."""
    from pypdf import PdfReader

    reader = PdfReader(BytesIO(pdf))
    places = {name.lstrip("/"): place for name, place in reader.named_destinations.items()}
    return {name: (reader.get_destination_page_number(place) or 0) + 1 for name, place in places.items()}


def _parts(contents: Entry) -> list[tuple[str, list[str]]]:
    """Each part's caption and pages. The front page is a part without a caption."""

    def names(tree: Entry) -> Iterator[str]:
        for entry in tree["entries"][:: -1 if tree.get("reversed") else 1]:
            yield from [entry["file"]] if "file" in entry else []
            for below in entry.get("subtrees", []):
                yield from names(below)

    return [
        ("", [contents["file"]]),
        *((tree.get("caption") or "", list(names(tree))) for tree in contents["subtrees"]),
    ]


def _printable(html: Path, name: str) -> dict[str, str]:
    """A page's title, language and content, with everything unfolded and its links leading within the one document."""
    text = (html / f"{name}.html").read_text(encoding="utf-8")
    article = BeautifulSoup(text[text.index("<article") : text.rindex("</article>")], "html.parser")
    language = "zh-CN" if name.endswith(CHINESE_SUFFIX) else "en"
    for output in article.select(".output:has(script, iframe)"):
        output.string = _INTERACTIVE[language]
        output["class"] = "interactive"
    for image in article.select("img.book-figure"):  # a vector drawing prints sharply
        links = image.find_next_sibling()
        if links and (drawing := links.select_one(".downloads a[href$='.svg']")):
            image["src"] = drawing["href"]
    for unwanted in article.select(_NOT_PRINTED):
        unwanted.extract()
    for folded in article.select("details"):
        folded["open"] = ""
    for element in article.select("[id]"):
        element["id"] = f"{name}--{element['id']}"
    for link in article.select("a[href]"):
        _relink(link, name)
    heading = article.find("h1")
    return {"title": heading.get_text() if heading else name, "language": language, "content": str(article.contents[0])}


def _relink(link: Tag, page: str) -> None:
    """Point a link to a page at its place in the PDF. Remove a link to any other file, which would reveal a local path."""
    address = urlsplit(str(link["href"]))
    if address.scheme:
        return
    if address.path and (not address.path.endswith(".html") or "/" in address.path):
        del link["href"]
        return
    target = unquote(address.path).removesuffix(".html") or page
    link["href"] = f"#{target}--{address.fragment}"
