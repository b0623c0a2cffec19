from contextlib import ExitStack

import pytest

from turnout_lib.files import MARKER, FileInUseError, publishing, replacing

FILES = ["a.csv", "html/deep/page.csv", "turnouts.csv"]


def publish(folder, text, files=FILES, meanwhile=lambda: None):
    with publishing(folder, {name.split("/")[0] for name in files}) as new:
        for name in files:
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            (new / name).write_text(text)
        meanwhile()


def contents(folder):
    files = [path.relative_to(folder) for path in folder.rglob("*.csv")]
    return {path.as_posix(): (folder / path).read_text() for path in files if MARKER not in path.parts}


@pytest.mark.parametrize("held", FILES)
def test_an_open_file_is_named_and_nothing_changes_until_it_is_closed(tmp_path, open_in_excel, held):
    more = [*FILES, "b.csv", "figures/one.csv"]
    publish(tmp_path, "old")
    with open_in_excel(tmp_path / held), pytest.raises(FileInUseError, match=held[-5:]):
        publish(tmp_path, "new", more, meanwhile=lambda: pytest.fail("work was done that can't be saved"))
    with ExitStack() as excel, pytest.raises(FileInUseError, match="Close it") as refusal:
        publish(tmp_path, "new", more, meanwhile=lambda: excel.enter_context(open_in_excel(tmp_path / held)))
    assert str(refusal.value).startswith(f"{tmp_path / held} is open")
    assert contents(tmp_path) == dict.fromkeys(FILES, "old")
    publish(tmp_path, "newer", more)
    assert contents(tmp_path) == dict.fromkeys(more, "newer")


def test_one_open_file_is_named_too(tmp_path, open_in_excel):
    (path := tmp_path / "模型.csv").write_text("old")
    with open_in_excel(path), pytest.raises(FileInUseError, match="模型"), replacing(path) as scratch:
        scratch.write_text("new")
    assert contents(tmp_path) == {"模型.csv": "old"}


def test_a_swap_that_was_killed_is_finished_by_the_next_run(tmp_path):
    publish(tmp_path, "old")
    (tmp_path / MARKER / "ready").mkdir()
    (tmp_path / "html").rename(tmp_path / MARKER / "ready" / "html")
    publish(tmp_path, "new", ["b.csv"])
    assert contents(tmp_path) == dict.fromkeys(FILES, "old") | {"b.csv": "new"}
