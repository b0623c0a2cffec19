"""The fault explorer and the drill, in a browser."""

import pytest

from turnout_lib.book.pages import atlas, show
from turnout_lib.simulate.fleet import faults_of
from turnout_lib.simulate.machines import TYPES


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("atlas")
    shown = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(show, "html", shown.append)
        atlas.atlas()
    for language in ("en", "zh-CN"):
        (folder / f"{language}.html").write_text(f'<html lang="{language}"><meta charset="utf-8">{shown[0]}', "utf-8")
    return folder


def tap(page, selector, after_ms=1000):
    """Click, as if this long after the last tap."""
    page.evaluate(
        """([selector, ms]) => document.querySelector(selector).dispatchEvent(
            Object.defineProperty(new MouseEvent("click"), "timeStamp", {value: window.now = (window.now ?? 0) + ms}))""",
        [selector, after_ms],
    )


def test_the_faults_are_the_machines_own_after_going_back(pages, visit):
    page = visit(pages / "en.html")
    page.select_option("[name=machine]", "ZD6")
    page.goto((pages / "zh-CN.html").as_uri())
    page.go_back()
    expected = [f"{fault.name} {fault.zh}" for fault in faults_of(page.input_value("[name=machine]")).values()]
    assert page.locator("[name=fault] option").all_inner_texts() == expected


def test_severity_changes_the_curve_or_is_switched_off(pages, visit):
    page = visit(pages / "en.html")
    ungraded = []
    for kind in TYPES:
        page.select_option("[name=machine]", kind)
        for number, name in enumerate(faults_of(kind)):
            page.select_option("[name=fault]", index=number)
            if page.is_disabled("[name=severity]"):
                ungraded.append(name)
                continue
            page.fill("[name=severity]", "0")
            mildest = page.inner_html("#atlas svg")
            page.fill("[name=severity]", "4")
            assert page.inner_html("#atlas svg") != mildest, name
    assert "indication open" in ungraded
    assert "hard unlocking" not in ungraded


def test_a_round_of_the_drill_marks_each_fault_once(pages, visit):
    page = visit(pages / "en.html")
    every = sorted((kind, name) for kind in TYPES for name in faults_of(kind))
    answers = []
    for _ in every:
        tap(page, ".choices button")
        answers.append((page.inner_text(".kind"), page.inner_text("button.right")))
        assert f"It is {answers[-1][1]} (" in page.inner_text("#drill .about")
        tap(page, ".next")
    assert sorted(answers) == every
    assert page.inner_text(".tally") == f"{len(TYPES)} of {len(every)} right"


def test_a_double_tap_answers_nothing(pages, visit):
    page = visit(pages / "en.html")
    tap(page, ".next")
    tap(page, ".choices button", after_ms=150)
    assert page.inner_text(".tally") == ""


def test_it_speaks_chinese_on_a_chinese_page(pages, visit):
    page = visit(pages / "zh-CN.html")
    page.locator(".choices button").first.click()
    assert "最初一两秒电流升高" in page.inner_text("#atlas .about")
    assert page.inner_text(".tally").startswith("1 题中答对")
    assert all(fault.signature_zh for kind in TYPES for fault in faults_of(kind).values())
