"""Nothing is lost: what the installed app keeps, whatever ends it."""

import json
import resource
import signal
from contextlib import suppress

from xortui.files.lessons import EXAMPLE_LAB


def kept(state_folder):
    iterations = []
    for path in state_folder.glob("runs/*.json"):
        with suppress(FileNotFoundError):  # a running app has just carried on from it
            iterations.append(json.loads(path.read_bytes())["now"]["iteration"])
    return sorted(iterations)


def test_kill_9_resumes_with_history_and_theme_in_private_files(start, state_folder):
    app = start().sees("[1 Tables]").send("Tdark\r3t").sees("iteration 20,000")
    app.until(lambda: kept(state_folder) == [20_000] and any(state_folder.glob("progress*")))
    app.signal(signal.SIGKILL).status()
    again = start().sees("[3 Train]", "iteration 20,000").send("b").sees("iteration 19,999")
    assert b"48;5;234" in again.raw
    again.quit()
    assert kept(state_folder) == [19_999]
    assert not any(path.stat().st_mode & 0o077 for path in [state_folder, *state_folder.rglob("*")])


def test_a_new_start_keeps_the_earlier_run_and_untouched_ones_do_not_pile_up(start, state_folder):
    start().sees("[1 Tables]").send("4nnn").sees("iteration 3").quit()
    start("--new").sees("[1 Tables]").quit()
    start("--preset", "deep").sees("2-4-4-1").quit()
    assert kept(state_folder) == [0, 3]
    app = start().sees("2-4-4-1").send("4n").sees("iteration 1")
    app.until(lambda: kept(state_folder) == [1, 3])
    app.send("O\r").sees("2-4-1", "iteration 3").send("n").sees("iteration 4").quit()
    assert kept(state_folder) == [1, 3, 4]


def test_two_copies_keep_both_lots_of_work(start, state_folder):
    first = start().sees("[1 Tables]").send("4nn").sees("iteration 2")
    first.until(lambda: kept(state_folder) == [2])
    second = start().sees("iteration 2").send("nnn").sees("iteration 5")
    second.quit()
    first.signal(signal.SIGHUP).status()
    assert kept(state_folder) == [2, 5]
    start().sees("iteration 5")  # the one that was used last, not the one left on a dead link


def test_a_dropped_lab_comes_back_at_its_step(start, tmp_path, state_folder):
    app = start("open", EXAMPLE_LAB, "--student", "s001").sees("[5 Learn]")
    app.send("\r").sees("[2 Playground]").send("N").sees("[1 Tables]", "straight line")
    app.send("N").sees("Which change").send("a3\r").sees("draws a line")
    app.signal(signal.SIGHUP).status()
    start(cwd=state_folder).sees("[2 Playground]", "draws a line").quit()
    assert "neuron/3" in next(tmp_path.glob("*s001*.json")).read_text()
    assert not any("neuron/3" in path.read_text() for path in state_folder.glob("progress*"))


def test_on_a_full_disk_it_works_and_says_that_it_cannot_save(start, state_folder):
    start().sees("[1 Tables]").send("4n").sees("iteration 1").quit()
    app = start(hook=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)))
    app.sees("cannot save").send("3t").sees("iteration 20,001").quit()
    assert b"not saved" in app.raw[-400:]
    assert kept(state_folder) == [1] and len(list(state_folder.glob("runs/*"))) == 1


def test_damaged_and_newer_files_are_named_and_left_alone(start, state_folder):
    (state_folder / "runs").mkdir(parents=True)
    files = {
        state_folder / "runs" / "a.json": b'{"format": "xortui-run", "version": 1, "set',
        state_folder / "runs" / "b.json": b'{"format": "xortui-run", "version": 99}',
        state_folder / "progress-c.json": b"\0\0\0",
    }
    for path, data in files.items():
        path.write_bytes(data)
    app = start(size=(200, 30)).sees("a.json", "b.json", "progress-c.json", "newer")
    app.send("Tlight\r4n").sees("iteration 1").quit()
    assert "json" not in start().sees("iteration 1").text
    assert {path: path.read_bytes() for path in files} == files
