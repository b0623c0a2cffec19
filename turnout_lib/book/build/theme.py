"""A Sphinx extension that takes out of the pages what this book has no use for."""

from typing import Any


def _drop_thebe(app: Any, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """Jupyter Book adds the scripts for live code to every page, and twice, which is an error in the browser."""
    context["script_files"][:] = [
        script
        for script in context["script_files"]
        if "thebe" not in f"{script.filename}{script.attributes.get('body')}".lower()
    ]


def _skip_plumbing(app: Any, what: str, name: str, member: Any, skip: bool, options: Any) -> bool:
    return skip or name.endswith("_request") or name == "model_config"


def setup(app: Any) -> dict[str, bool]:
    """Connect both filters."""
    app.connect("html-page-context", _drop_thebe, priority=900)
    app.connect("autodoc-skip-member", _skip_plumbing)
    return {"parallel_read_safe": True}
