"""A Sphinx extension that makes ``jupyter-book build`` give the executed book.

Before Sphinx reads anything, it runs the chapters as ``turnout build`` does and with the same cache, and then has Sphinx
read the executed notebooks in the place of their sources.
"""

from functools import partial
from pathlib import Path
from typing import Any

from sphinx.errors import ConfigError
from sphinx.util import logging

from turnout_lib.errors import BuildError, InputError
from turnout_lib.files import MARKER, publishing


def _run_chapters(app: Any, config: Any) -> None:
    book = Path(app.srcdir)
    if MARKER in book.parts:  # turnout build has run them, and this is its rendering
        return
    if "sphinx_external_toc" not in app.extensions:  # a single page was asked for, which MyST-NB can run as it stands
        config.nb_execution_mode = "force"
        config.nb_execution_timeout = -1
        return
    try:
        source = _staged(app, book, config.turnout_quick)
    except (InputError, BuildError, OSError) as error:
        raise ConfigError(str(error)) from None
    app.srcdir = app.confdir = type(app.srcdir)(source)
    config.external_toc_path = (source / "_toc.yml").as_posix()
    config.external_toc_exclude_missing = True
    config.nb_execution_mode = "off"
    if "_static" not in config.html_static_path:
        config.html_static_path = [*config.html_static_path, "_static"]
    for path in sorted(book.glob("chapters/_static/**/*")):
        if add := {".css": partial(app.add_css_file, priority=800), ".js": app.add_js_file}.get(path.suffix):
            add(path.relative_to(book / "chapters" / "_static").as_posix())


def _staged(app: Any, book: Path, quick: bool) -> Path:
    """Put the chapters' outputs beside Sphinx's own, and return the folder that it is to read."""
    from turnout_lib.book.build.edition import STAMP, Edition
    from turnout_lib.book.build.render import write_sources
    from turnout_lib.book.build.staging import STAGED

    site = Path(app.outdir)
    out = site.parent
    source = out / MARKER / "jupyter-book"
    edition = Edition(book, out, quick=quick)
    report = logging.getLogger(__name__).info
    # The site is emptied first, since the last one may have been built on a station's data.
    anew = ["html"] if site.name == "html" else []
    if anew and site.is_dir() and not any(site.iterdir()):
        site.rmdir()
    with publishing(out, [*STAGED, *anew]) as new:
        edition.stage(new, report)
        write_sources(book, new, source)
        if anew:
            (new / "html").mkdir()
            edition.write_slides(new, report)
    (out / "html" / STAMP).unlink(missing_ok=True)
    app.connect("build-finished", partial(_finish, book))
    return source


def _finish(book: Path, app: Any, error: Exception | None) -> None:
    from turnout_lib.book.build.render import finish_site

    if not error and app.builder.name == "html":
        finish_site(book, Path(app.outdir).parent, Path(app.outdir))


def setup(app: Any) -> dict[str, bool]:
    """Run the chapters before any other extension looks at the book's folder."""
    app.add_config_value("turnout_quick", False, "")
    app.connect("config-inited", _run_chapters, priority=100)
    return {"parallel_read_safe": True}
