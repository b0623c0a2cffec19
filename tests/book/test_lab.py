"""``turnout lab``, in a browser."""

import os
import signal
import socket
import subprocess
import sys

import pytest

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


@pytest.mark.skipif(os.name == "nt", reason="needs process groups")
def test_myst_is_rendered_and_quiz_answers_are_closed(browser, tmp_path):
    (tmp_path / "chapters").mkdir()
    (tmp_path / "chapters/one.md").write_text(PAGE)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "turnout_lib", "lab", "--book", tmp_path, "--no-browser", "--allow-root"]
    command += ["--ip=127.0.0.1", f"--port={port}", "--port-retries=0", "--IdentityProvider.token=test"]
    command += ["--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    private = {name: str(tmp_path / name) for name in ("JUPYTER_RUNTIME_DIR", "JUPYTERLAB_WORKSPACES_DIR")}
    options = {"stderr": subprocess.PIPE, "text": True, "start_new_session": True, "env": os.environ | private}
    with subprocess.Popen(command, **options) as lab, browser.new_page() as page:
        try:
            assert any("is running at" in line for line in lab.stderr)
            page.goto(f"http://127.0.0.1:{port}/lab/tree/one.md?token=test")
            question = page.locator(".jp-Notebook summary", has_text="Did the blades move?")
            question.wait_for(timeout=120_000)
            assert ":::" not in page.inner_text(".jp-Notebook")
            assert "They did." not in page.inner_text(".jp-Notebook")
            question.click()
            assert "They did." in page.inner_text(".jp-Notebook")
        finally:
            os.killpg(lab.pid, signal.SIGTERM)
            lab.communicate()
