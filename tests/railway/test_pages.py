"""The bench, the lock and the trainer, in a browser."""

import pytest

from turnout_lib.book.pages import show
from turnout_lib.book.pages.railway import bench, failures, lock, trainer
from turnout_lib.railway.checks import casebook
from turnout_lib.railway.circuits import FIVE_WIRE, FOUR_WIRE
from turnout_lib.railway.throw import throw


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("railway")
    shown = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(show, "html", lambda *both, **_: shown.append(both))
        bench.bench("five-wire")
        lock.lock()
        trainer.trainer()
    for name, both in zip(("bench", "lock", "trainer"), shown, strict=True):
        for ending, markup in zip((".html", "-zh.html"), both, strict=True):
            (folder / f"{name}{ending}").write_text(f'<!doctype html><meta charset="utf-8">{markup}', "utf-8")
    return folder


def step_to(page, words):
    while words not in page.inner_text(".told"):
        page.click("[name=next]", timeout=5000)


def cores(page, state):
    """The cores that the drawing shows in this state."""
    labels = page.locator(f"[data-state={state}] > text").all_text_contents()
    return sorted(label for label in labels if label.startswith("X"))


def test_the_current_takes_its_path_as_the_curve_grows(pages, visit):
    page = visit(pages / "bench.html")
    assert (cores(page, "l"), cores(page, "p")) == (["X1", "X2", "X4"], [])
    step_to(page, "The motor turns")
    assert cores(page, "p") == ["X1", "X3", "X4"]
    drawn = float(page.get_attribute(".drawn", "width"))
    step_to(page, "snaps open")
    assert cores(page, "p") == ["X1", "X3"]
    assert float(page.get_attribute(".drawn", "width")) > drawn + 200
    step_to(page, "The result")
    assert cores(page, "l") == ["X1", "X3", "X5"]
    assert page.locator(".relay.up").all_inner_texts() == ["SJ", "DGJ", "2DQJ", "FBJ"]


def test_a_broken_core_is_marked_and_played_to_its_end_in_chinese(pages, visit):
    page = visit(pages / "bench-zh.html", width=375)
    page.clock.install()
    page.select_option("[name=case]", label="X4 断线")
    assert page.locator(".broken > text").first.text_content() == "X4"
    page.click("[name=play]")
    page.clock.run_for(12_000)
    assert "尖轨锁闭在定位。控制台显示无表示" in page.inner_text(".told")
    assert "二极管" in page.locator(".sheet text").all_text_contents()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_the_lock_shows_which_blade_moves(pages, visit):
    page = visit(pages / "lock.html")
    page.fill("[name=drive]", "10")
    assert page.locator(".gap").all_text_contents() == ["0 mm", "140 mm"]
    page.select_option("[name=kind]", label="internal")
    assert page.locator(".gap").all_text_contents() == ["0 mm", "160 mm"]
    page.select_option("[name=obstacle]", "4")
    page.fill("[name=drive]", "120")
    assert page.inner_text(".told").startswith("Held")


@pytest.mark.parametrize(
    ("protect", "extra", "skip_last", "after", "score"),
    [
        (True, [], False, "proved", 100),
        (True, ["Look at the blades and the detection gap"], False, "proved", 57),
        (True, [], True, "proved", 50),
        (False, [], False, "proved", 0),
        (True, ["Bridge a contact, to get the indication back"], False, "proved", 0),
        (True, [], False, "no", 0),
    ],
    ids=["best plan", "a needless walk", "a guess", "unprotected", "bridged", "not proved afterwards"],
)
def test_the_trainer_scores_the_fewest_safe_steps(pages, visit, protect, extra, skip_last, after, score):
    book = casebook(FIVE_WIRE.name)
    hidden = [fault.name[0] for fault in book.faults].index("core X4 is open")
    page = visit(pages / "trainer.html")
    page.evaluate(f"Math.random = () => {(hidden + 0.5) / len(book.faults)}")
    page.select_option("[name=circuit]", index=1)
    if protect:
        page.click("[name=protect]")
    route = [book.checks[check].name[0] for check in book.route(hidden)]
    for name in route[: len(route) - skip_last] + extra:
        page.get_by_role("button", name=name).click()
    assert "no motor current in phase B" in page.inner_text(".log")
    page.select_option("[name=fault]", label="core X4 is open")
    page.select_option("[name=after]", after)
    page.click("[name=finish]")
    assert f"Score: {score} of 100" in page.inner_text(".verdict")
    page.click("[name=again]")
    assert page.inner_text(".log") == ""


def test_the_lesson_on_accidents_is_right_that_only_the_added_diode_lies():
    faked = throw(FOUR_WIRE, failures.FAKED, "R")
    assert failures.lies(faked)
    assert faked.record.max() < 0.1
    assert not failures.lies(throw(FOUR_WIRE, failures.FAKED.model_copy(update={"stray_diode": ()}), "R"))
