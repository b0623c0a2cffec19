import os
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(name, "1")
# Commands' output is decoded as UTF-8 here. Into a pipe, Windows would write its own code page.
os.environ["PYTHONIOENCODING"] = "utf-8"

import matplotlib  # noqa: E402
import psutil  # noqa: E402
import pytest  # noqa: E402
from hypothesis import settings  # noqa: E402
from playwright.sync_api import sync_playwright  # noqa: E402

matplotlib.use("agg")  # on a desktop, each figure would otherwise get a window
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def turnout():
    """Run the command as a user does."""

    def run(*arguments, status=0, **options):
        done = subprocess.run(
            [sys.executable, "-m", "turnout_lib", *map(str, arguments)],
            capture_output=True,
            encoding="utf-8",
            **options,
        )
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def kill_tree():
    """Kill a process that the test started, and all that it started in turn, on any system."""

    def kill(process):
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(process.pid)
            for member in [parent, *parent.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    member.kill()

    return kill


@pytest.fixture
def open_in_excel(monkeypatch):
    """Hold a file open, so that neither it nor a folder above it can be renamed. Off Windows, that rule is imitated."""

    @contextmanager
    def hold(path):
        replace = os.replace

        def as_on_windows(source, target):
            if path.is_relative_to(source) or path == Path(target):
                raise PermissionError(13, "Access is denied", str(source))
            replace(source, target)

        with path.open("rb"), monkeypatch.context() as patch:
            if os.name != "nt":
                patch.setattr(os, "replace", as_on_windows)
            yield

    return hold


@pytest.fixture(scope="session")
def real_data():
    if not os.environ.get("TURNOUT_DATA"):
        pytest.skip("TURNOUT_DATA is not set")
    return Path(os.environ["TURNOUT_DATA"])


@pytest.fixture(scope="session")
def export(real_data):
    if not (path := real_data / "station-export" / "turnoutActionCurve.xlsx").exists():
        pytest.skip("the real export is not in TURNOUT_DATA")
    return path


@pytest.fixture(scope="module")
def browser():
    if not (path := next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)):
        pytest.skip("there is no Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Open a file with the network off. Any error in the console, or request that fails, fails the test."""
    problems, contexts = [], []

    def open_page(path, query="", width=1280, scheme="light"):
        contexts.append(
            browser.new_context(viewport={"width": width, "height": 900}, color_scheme=scheme, offline=True)
        )
        page = contexts[-1].new_page()
        page.on("console", lambda said: said.type == "error" and problems.append((path.name, said.text)))
        page.on("pageerror", lambda error: problems.append((path.name, error.message)))
        page.on("requestfailed", lambda request: problems.append((path.name, request.url)))
        page.goto(path.as_uri() + query)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not problems
