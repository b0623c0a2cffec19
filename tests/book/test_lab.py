"""JupyterLab in a browser, from ``turnout lab`` and from a class's hub."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from importlib.util import find_spec

import pytest

from turnout_lib.book.course.handouts import CONTENTS, write_handouts
from turnout_lib.book.course.hub import read_logins, write_hub
from turnout_lib.book.pages.lesson import RIGHT, UNANSWERED, WRONG
from turnout_lib.files import SHIPPED

PATIENCE_MS = 180_000
PAGE = """---
jupytext: {text_representation: {extension: .md, format_name: myst}}
kernelspec: {display_name: Python 3, language: python, name: python3}
---
:::{admonition} A notice
:class: seealso
Read this.
:::

:::{dropdown} Did the blades move?
They did.
:::
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@pytest.fixture
def serving(browser, kill_tree, tmp_path):
    """Start a server, wait until its log says ``ready``, and give a page of the browser."""

    @contextmanager
    def serve(command, ready):
        private = {name: str(tmp_path / name) for name in ("JUPYTER_RUNTIME_DIR", "JUPYTERLAB_WORKSPACES_DIR")}
        log = tmp_path / "server.log"
        with log.open("wb") as output:
            server = subprocess.Popen(command, stdout=output, stderr=output, env=os.environ | private, cwd=tmp_path)
        try:
            deadline = time.monotonic() + PATIENCE_MS / 1000
            while ready not in log.read_bytes():
                assert server.poll() is None and time.monotonic() < deadline, log.read_text("utf-8", "replace")
                time.sleep(0.2)
            with browser.new_page(viewport={"width": 1280, "height": 900}) as page:
                page.set_default_timeout(PATIENCE_MS)
                yield page
        finally:
            kill_tree(server)
            server.wait()

    return serve


@contextmanager
def lab_on(serving, folder, file):
    port = free_port()
    command = [sys.executable, "-m", "turnout_lib", "lab", "--book", folder, "--no-browser", "--allow-root"]
    command += ["--ip=127.0.0.1", f"--port={port}", "--port-retries=0", "--IdentityProvider.token=test"]
    command += ["--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    command += ["--LabApp.extension_manager=readonly", "--expose-app-in-browser"]
    with serving(command, b"is running at") as page:
        page.goto(f"http://127.0.0.1:{port}/lab/tree/{file}?token=test")
        yield page


def test_myst_is_rendered_and_quiz_answers_are_closed(serving, tmp_path):
    (tmp_path / "chapters").mkdir()
    (tmp_path / "chapters/one.md").write_text(PAGE)
    with lab_on(serving, tmp_path, "one.md") as page:
        question = page.locator(".jp-Notebook summary", has_text="Did the blades move?")
        question.wait_for()
        assert ":::" not in page.inner_text(".jp-Notebook")
        assert "They did." not in page.inner_text(".jp-Notebook")
        question.click()
        assert "They did." in page.inner_text(".jp-Notebook")


def test_a_wrong_answer_is_marked_wrong_after_run_all(serving, tmp_path):
    def verdicts_after(old, new):
        """Change the text of a cell, run every cell, and return what the checks say."""
        cells = page.evaluate(
            """async ([old, replacement]) => {
                const panel = jupyterapp.shell.currentWidget;
                const cells = [...panel.model.cells].map((cell) => cell.sharedModel);
                cells.forEach((cell) => cell.setSource(cell.getSource().replace(old, replacement)));
                await panel.sessionContext.ready;
                await jupyterapp.commands.execute("notebook:run-all-cells");
                return panel.model.toJSON().cells;
            }""",
            [old, new],
        )
        checks = [cell for cell in cells if "self-check" in cell["metadata"].get("tags", [])]
        return ["".join(text for output in cell["outputs"] for text in output["text"]) for cell in checks]

    write_handouts(SHIPPED, tmp_path / "work")
    with lab_on(serving, tmp_path / "work", CONTENTS) as page:
        page.locator(".jp-Notebook a", has_text="Lesson 6").click()
        page.locator(".jp-Notebook", has_text="How to begin").wait_for()
        right = "recall = (predicted[truly_hard] == 'hard locking').mean()"
        wrong, *others = verdicts_after("recall = ...", f"{right} * 100")
        assert wrong.startswith(WRONG) and "not a percentage" in wrong
        assert others == [UNANSWERED + "\n"] * 2
        assert verdicts_after(f"{right} * 100", right)[0].startswith(RIGHT)


def test_a_late_student_gets_a_login_and_the_others_keep_theirs(tmp_path):
    write_hub(SHIPPED, ["张三", "=Ada"], tmp_path)
    before = read_logins(tmp_path)
    assert write_hub(SHIPPED, ["张三", "=Ada", "张三"], tmp_path) == 1
    *kept, late = read_logins(tmp_path)
    assert kept == before
    assert (late["student"], late["login"][-3:]) == ("张三", "-03")
    assert len({row["password"] for row in [*kept, late]}) == 3
    assert os.name == "nt" or (tmp_path / "passwords.csv").stat().st_mode & 0o077 == 0


@pytest.mark.skipif(
    os.name == "nt" or not (find_spec("jupyterhub") and shutil.which("configurable-http-proxy")),
    reason="needs JupyterHub and its proxy",
)
def test_a_student_logs_in_to_the_hub_and_finds_the_notebooks(serving, turnout, tmp_path):
    (tmp_path / "class.txt").write_text("张三\nAda\n", encoding="utf-8")
    turnout("hub", tmp_path / "the hub", "--names", tmp_path / "class.txt")
    student, other = read_logins(tmp_path / "the hub")
    home = tmp_path / "homes" / student["login"]
    home.mkdir(parents=True)
    (home / "lesson-dbn.ipynb").write_text("my work")
    address = f"http://127.0.0.1:{free_port()}"
    # A test makes no accounts, so here every student's server runs as the tester, in a folder of its own.
    with (tmp_path / "the hub/jupyterhub_config.py").open("a", encoding="utf-8") as config:
        config.write(f"""
c.JupyterHub.bind_url = "{address}"
c.JupyterHub.hub_port = {free_port()}
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{free_port()}"
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {str(home.parent / "{username}")!r}
c.Spawner.args += ["--allow-root"]
ClassList.system_user_exists = lambda self, user: True
""")
    command = [sys.executable, "-m", "jupyterhub", "-f", tmp_path / "the hub/jupyterhub_config.py"]
    with serving(command, b"JupyterHub is now running") as page:
        page.goto(address)
        for password, then in ((other["password"], ".login_error"), (student["password"], ".jp-DirListing-item")):
            page.fill("[name=username]", student["login"])
            page.fill("[name=password]", password)
            page.click("[type=submit]")
            page.wait_for_selector(then)
        assert "lesson-first-classifier-zh.ipynb" in page.inner_text(".jp-DirListing-content")
        assert (home / "lesson-dbn.ipynb").read_text("utf-8") == "my work"
