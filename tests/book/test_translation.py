"""The Chinese pages keep up with the English ones."""

import re

import pytest

from turnout_lib import InputError
from turnout_lib.book.build.manual import manual_files
from turnout_lib.book.build.sources import Chapter, chapters_of
from turnout_lib.book.build.translation import (
    chinese_passages,
    digest_of,
    english_passages,
    in_chinese,
    link_notebooks,
    review,
    stamp,
    translated_manual,
    untranslated,
)
from turnout_lib.files import SHIPPED

TRANSLATED = {
    name: chapter for name, chapter in chapters_of(SHIPPED).items() if chapter.translated
} | translated_manual()
#: What a translation must carry over unchanged: equations, commands, link targets, and the marks of headings and boxes.
KEPT = re.compile(
    r"\$\$.*?\$\$|^```bash.*?^```|\]\([^)]*\)|href=\"[^\"]*?(?=(?:-zh)?\.html)|^#+ |^:::\{\w+\}", re.S | re.M
)


@pytest.fixture
def chapter(tmp_path):
    (tmp_path / "zh").mkdir()
    (tmp_path / "one.md").write_text("# One\n\nA throw.\n\n```{code-cell}\nprint(1)\n```\n\nIt is\nlocked.\n")
    (tmp_path / "zh/one.md").write_text("% passage\n# 一\n\n一次动作。\n% passage\n已锁闭。\n", encoding="utf-8")
    stamp(Chapter(tmp_path / "one.md"))
    return Chapter(tmp_path / "one.md")


def edited(chapter, old, new):
    chapter.path.write_text(chapter.path.read_text("utf-8").replace(old, new), encoding="utf-8")
    return Chapter(chapter.path)


def test_no_translation_has_fallen_behind():
    assert not review(SHIPPED), "Translate what 'turnout translations' lists, then stamp it."


def test_translations_keep_equations_links_and_headings_and_hold_no_code():
    def kept(text):
        return sorted(re.sub(r"\s+#[^\n]*|\s+", "", part) for part in KEPT.findall(text))

    for name, chapter in TRANSLATED.items():
        chinese = dict(chinese_passages(chapter))
        assert "{code-cell}" not in "".join(chinese.values()), name
        for english in english_passages(chapter):
            assert kept(chinese.get(digest_of(english), english)) == kept(english), (name, english[:60])


def test_an_edit_of_the_english_is_noticed_and_shown_in_english(chapter):
    assert untranslated(edited(chapter, "It is\nlocked", "It\nis locked")) == []
    changed = edited(chapter, "locked", "jammed")
    assert untranslated(changed) == ["It\nis jammed."]
    first, code, last = (cell["source"] for cell in in_chinese(changed.notebook(), changed)["cells"])
    assert first.startswith("# 一\n") and "语言模型" in first and first.endswith("一次动作。")
    assert code == "print(1)"
    assert "jammed" in last and "尚未更新" in last and "已锁闭" not in last


def test_a_translation_with_a_passage_missing_is_not_stamped(chapter):
    before = chapter.translation.read_bytes()
    with pytest.raises(InputError, match="3 passages"):
        stamp(edited(chapter, "locked.", "locked.\n\n```{code-cell}\n2\n```\n\nMore."))
    assert chapter.translation.read_bytes() == before


def test_links_stay_in_chinese_where_they_can():
    text = "[a](one.md) [b](two.md) [c](one.md#part)"
    assert link_notebooks(text, ["one"]) == "[a](one-zh.ipynb) [b](two.ipynb) [c](one.ipynb#part)"


def test_a_chinese_page_of_the_manual_leads_to_chinese_pages():
    assert link_notebooks("[a](../docs/teaching.md) [b](../docs/speed.md)", ["one"]) == (
        "[a](../docs/teaching-zh.md) [b](../docs/speed.md)"
    )
    files = manual_files(["syllabus"], translated=["syllabus"])
    assert "(syllabus-zh.ipynb)" in files["teaching-zh.md"].decode() and "语言模型" in files["teaching-zh.md"].decode()
    assert b"(syllabus.ipynb)" in files["teaching.md"]


@pytest.mark.parametrize(
    ("variant", "term"), [("(?<=[数据无出])泄漏", "泄露"), ("健康(因子|指标)", "健康指数"), ("第 \\d+ 讲", "第 N 课")]
)
def test_one_thing_has_one_chinese_term(variant, term):
    files = [*SHIPPED.glob("chapters/**/*.md"), *SHIPPED.glob("docs/**/*.md"), *SHIPPED.glob("turnout_lib/**/*.py")]
    assert [path.name for path in files if re.search(variant, path.read_text("utf-8"))] == [], f"Write {term}."
