"""The syllabus, and the slides that each page's script asks for. ``test_site`` looks at the built decks."""

import base64
import copy
import io
import re

import pytest
from PIL import Image

from turnout_lib.book.build.sources import chapters_of
from turnout_lib.book.course.decks import classes_of
from turnout_lib.book.course.slides import slides_of
from turnout_lib.files import SHIPPED

CHAPTERS = chapters_of(SHIPPED)
NUMBERS = {page: number for number, pages in classes_of(CHAPTERS["syllabus"]).items() for page in pages}
SCRIPT = """
# Loss
## It falls || 它下降
% figure falling
- The *rate* is $r<1$. || 学习率

## The code
% code def loss ... return
% output loss is

## The answer
% code secret

# Gone
## No such section
"""


def figure(name, width):
    image = io.BytesIO()
    Image.new("L", (width, 100)).save(image, "png")
    facts = {"name": name, "alt": f"The loss is {name}. Look."}
    return {"data": {"image/png": base64.b64encode(image.getvalue()).decode()}, "metadata": facts}


@pytest.fixture
def page():
    def code(source, outputs, *tags):
        return {"cell_type": "code", "source": source, "metadata": {"tags": tags}, "outputs": outputs}

    prose = (
        "# Title\n\n## Loss\n\nAn aside.\n\n```bash\n# no heading\n```\n\n## Check\n\n:::{dropdown} Why?\nBecause.\n:::"
    )
    outputs = [figure("not falling", 100), figure("falling", 300), {"text": "loss is <b>"}]
    cells = [
        {"cell_type": "markdown", "source": prose},
        code("import numpy\n\ndef loss():\n\n    return 1\nplot()", outputs),
        code("secret", [{"text": "42"}], "solution", "hide-cell"),
    ]
    return {"cells": cells}


def test_slides_hold_what_the_script_says_and_never_a_solution(page, tmp_path):
    (opening, falls, code, _, question), lacking = slides_of(SCRIPT, page, page, tmp_path)
    assert (opening.title, falls.title, question.title) == ("Title", "It falls", "Why?")
    assert r"\(r&lt;1\)" in falls.words and "学习率" not in falls.words
    assert 'alt="The loss is falling. Look."' in falls.shown[0] and falls.layout == "above"
    assert "An aside" in falls.notes and "Why?" not in falls.notes
    assert re.sub("<[^>]*>", "", code.shown[0]).strip() == "def loss():\n\n    return 1"
    assert "loss is &lt;b&gt;" in code.shown[1]
    assert '"fragment"><p>Because.' in question.words
    assert lacking == ["code 'secret'", "heading 'Gone'"]


def test_the_chinese_deck_has_the_chinese_pages_notes(page, tmp_path):
    chinese = copy.deepcopy(page)
    chinese["cells"][0]["source"] = "# 标题\n\n## 损失\n\n旁白。\n\n## 自测\n"
    falls = slides_of(SCRIPT, page, chinese, tmp_path)[0][1]
    assert (falls.title, falls.words.split(), falls.notes) == (
        "它下降",
        ["<ul>", "<li>学习率</li>", "</ul>"],
        "<p>旁白。</p>\n",
    )


def test_a_page_without_a_script_shows_its_figures(page, tmp_path):
    slides, _ = slides_of("", page, page, tmp_path)
    assert [(slide.title, slide.layout) for slide in slides[1:3]] == [
        ("The loss is not falling", "beside"),
        ("The loss is falling", "above"),
    ]


def test_every_line_of_our_scripts_has_its_chinese():
    for path in (SHIPPED / "chapters/slides").glob("*.md"):
        lines = path.read_text("utf-8").splitlines()
        assert [line for line in lines if " || " not in line and not re.match(r"$|# |% |\$\$|\|-", line)] == [], path


def test_a_lesson_has_one_number_everywhere():
    assert [page for page in NUMBERS if page.startswith("lesson-")] == [c for c in CHAPTERS if c.startswith("lesson-")]
    number = r"(?:[Ll]esson\s|第 )(\d+)"
    for name, chapter in CHAPTERS.items():
        for path in [chapter.path, chapter.translation][: 1 + chapter.translated]:
            text = path.read_text("utf-8")
            said = re.findall(rf"\[{number}[^\]]*\]\(([\w-]+)\.md", text)
            said += [(title, name) for title in re.findall(rf"^# {number}", text, re.MULTILINE)]
            assert [(page, int(given)) for given, page in said if NUMBERS.get(page) != int(given)] == [], path
