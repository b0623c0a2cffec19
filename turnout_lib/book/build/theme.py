"""A Sphinx extension that fits the theme to this book: it adds a language switch and figures' alt text, and drops clutter."""

from typing import Any

from docutils import nodes

from turnout_lib.book.build.sources import CHINESE_SUFFIX


def _add_language_switch(app: Any, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """On a page that exists in both languages, link to the other one."""
    english = page.removesuffix(CHINESE_SUFFIX)
    if not {english, english + CHINESE_SUFFIX} <= app.env.found_docs:
        return
    if page == english:
        choices = f'<b>English</b><a lang="zh-CN" href="{context["pathto"](english + CHINESE_SUFFIX)}">中文</a>'
    else:
        choices = f'<a lang="en" href="{context["pathto"](english)}">English</a><b>中文</b>'
        context["language"] = "zh-CN"
    context["body"] = f'<nav class="language-switch" aria-label="Language 语言">{choices}</nav>{context["body"]}'


def _drop_thebe(app: Any, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """Jupyter Book adds the scripts for live code to every page, and twice, which is an error in the browser."""
    context["script_files"][:] = [
        script
        for script in context["script_files"]
        if "thebe" not in f"{script.filename}{script.attributes.get('body')}".lower()
    ]


def _describe_figures(app: Any, tree: Any) -> None:
    """Give each figure its own alternative text. MyST-NB has one for a whole cell, however many figures that draws."""
    for cell in tree.findall(lambda node: isinstance(node, nodes.container) and "cell_metadata" in node):
        drawn = (image for image in cell.findall(nodes.image) if image.parent.get("mime_type") == "image/png")
        for image, alt in zip(drawn, cell["cell_metadata"].get("alts", []), strict=False):
            image.setdefault("alt", alt)
            image["classes"].append("book-figure")


def _skip_sklearn_members(app: Any, what: str, name: str, member: Any, skip: bool, options: Any) -> bool:
    """Methods that our estimators inherit from our own classes are shown, and scikit-learn's are not."""
    from_sklearn = str(getattr(member, "__module__", "")).startswith("sklearn")
    return skip or from_sklearn or name.endswith("_request") or name == "model_config"


def setup(app: Any) -> dict[str, bool]:
    """Connect the switch and the filters."""
    app.connect("html-page-context", _add_language_switch)
    app.connect("html-page-context", _drop_thebe, priority=900)
    app.connect("doctree-read", _describe_figures)
    app.connect("autodoc-skip-member", _skip_sklearn_members)
    return {"parallel_read_safe": True}
