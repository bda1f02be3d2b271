"""What is kept between starts, tried without a terminal."""

import shutil
from functools import reduce
from pathlib import Path

import pytest

from xortui.files import state_folder as folder
from xortui.files.lessons import EXAMPLE_LAB
from xortui.files.opening import open_run
from xortui.tutor.progress import Progress
from xortui.ui import events, frame, sessions
from xortui.ui.autosave import Autosave
from xortui.ui.state import first_state

DATA = Path(__file__).parent.parent / "data"


def fresh():
    profile = folder.read_profile()[0]
    return sessions.opened(first_state(open_run().run, progress=profile.progress), open_run())


def pressed(state, keys):
    return reduce(events.press, ["enter" if key == "\r" else key for key in keys], state)


def keep(*states):
    autosave = Autosave(states[0], folder.Profile())
    for state in states:
        autosave.note(state)
    autosave.close()
    return autosave


def resumed():
    return sessions.latest(fresh())[0]


@pytest.mark.parametrize(
    "keys",
    ["2j++", "3nnn0e2\rn", "4d...", "4nnoj", "5jj", "5j\r", "P0.3\rs\r", "4nn:this net\r1\r"],
)
def test_the_screen_comes_back_as_it_was(keys):
    state = pressed(fresh(), keys).but(notice=None, dialog=None)
    keep(state)
    assert str(frame.draw(resumed().but(problems=state.problems))) == str(frame.draw(state))


def test_the_last_slip_can_still_be_undone():
    state = pressed(fresh(), "4nnn")
    keep(pressed(state, "r"))
    assert pressed(resumed(), "u").run.now == state.run.now


def test_progress_from_two_copies_is_merged_and_the_later_theme_wins(state_folder):
    one, other = fresh(), fresh()
    keep(one, one.but(progress=Progress(("a/1",)), theme="dark"))
    keep(other, other.but(progress=Progress(("b/1",)), problems=3))
    profile, files, _ = folder.read_profile()
    assert (profile.progress.done, profile.problems) == (("a/1", "b/1"), 3)
    assert profile.theme[1] == "dark" and len(files) == 1


def test_a_kept_run_that_something_else_rewrote_is_not_overwritten():
    state = pressed(fresh(), "4n")
    autosave = keep(state)
    (seen,) = folder.kept_runs()
    seen.path.write_text("changed")
    autosave.note(pressed(state, "n"))
    autosave.flush()
    assert seen.path.read_text() == "changed" and len(folder.kept_runs()) == 2


def test_an_unusable_state_folder_is_named(state_folder):
    state_folder.write_text("in the way")
    assert str(state_folder) in keep(fresh()).failure


def test_a_lab_opens_from_the_menu_and_can_be_left(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    start = fresh().but(progress=Progress(("a/1",)))
    keep(start)
    state = pressed(start, f"O{EXAMPLE_LAB}\rs001\r")
    assert state.handin.parent == tmp_path and state.handin.exists() and not state.progress.done
    left = pressed(state, "O\r")
    assert left.lab is None and left.handin is None and left.progress == start.progress


def test_a_lab_is_not_resumed_from_a_stranger_or_without_its_handin(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    state = pressed(fresh(), f"O{EXAMPLE_LAB}\rs001\r4n")
    keep(state)
    assert resumed().handin == state.handin
    sent = shutil.copy(folder.kept_runs()[0].path, tmp_path / "sent.json")
    assert sessions.opened(fresh(), open_run(str(sent))).lab is None
    state.handin.unlink()
    again = resumed()
    assert again.lab is None and again.run.iteration == 1 and state.handin.name in again.notice.text


def test_files_of_version_1_are_still_read(state_folder):
    shutil.copytree(DATA / "state-v1", state_folder)
    state, profile = resumed(), folder.read_profile()[0]
    assert (state.run.iteration, state.earlier.iteration, len(state.undo)) == (1, 3, 1)
    assert state.practice.answers == ("0.3", "")
    assert (profile.theme[1], profile.problems, profile.progress.done) == ("dark", 1, ("gates/1",))
