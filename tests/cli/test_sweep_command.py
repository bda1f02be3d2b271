import json

import pytest

from xortui.cli.root import run

QUICK = ["--bias", "trained", "--rate", "3", "--iterations", "600"]


def printed(capsys, *arguments):
    assert run(list(arguments)) == 0
    out, err = capsys.readouterr()
    assert not err
    return out


def test_failed_seeds_are_those_that_train_fails(capsys):
    result = json.loads(printed(capsys, "sweep", *QUICK, "--runs", "50", "--json"))
    trained = [printed(capsys, "train", *QUICK, "--seed", str(n), "--json") for n in range(50)]
    failed = [seed for seed, text in enumerate(trained) if not json.loads(text)["solved"]]
    assert 0 < len(failed) < 50
    assert (result["runs"], result["failed_seeds"]) == (50, failed)
    assert result["solved_runs"] == 50 - len(failed) == sum(b["runs"] for b in result["histogram"])


@pytest.mark.parametrize(
    ("other", "alone"),
    [
        ("2-2-1", [*QUICK, "--layers", "2-2-1"]),
        ("rate=1,5", [*QUICK, "--rate", "1.5"]),
        ("activation=tanh", [*QUICK, "--activation", "tanh"]),
        ("textbook", ["--preset", "textbook", "--iterations", "600"]),
        ("mazur", ["mazur", "--iterations", "600"]),
    ],
)
def test_against_is_the_other_setup_swept_alone(capsys, other, alone):
    both = json.loads(printed(capsys, "sweep", *QUICK, "--runs", "9", "--against", other, "--json"))
    assert both["against"] == json.loads(printed(capsys, "sweep", *alone, "--runs", "9", "--json"))


def test_two_setups_fit_a_plain_terminal(capsys):
    text = printed(capsys, "sweep", *QUICK, "--runs", "60", "--against", "2-2-1", "--ascii")
    assert text.isascii() and max(map(len, text.splitlines())) < 80
    assert "B: XOR, 2-2-1" in text and "#" * 20 in text and "Failed seeds of B" in text


def test_a_saved_run_is_swept_at_its_present_rate(capsys, tmp_path):
    path = str(tmp_path / "run.json")
    printed(capsys, "train", "--iterations", "5", "--save", path)
    assert "rate 2\n" in printed(capsys, "sweep", path, "--rate", "2", "--iterations", "0")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--runs", "100001"], "--runs must be from 1 to 100,000"),
        (["--seed", "3"], "not --seed"),
        (["--against", "3-2-1"], "--against: layers 3-2-1 does not fit"),
        (["--against", ""], "--against: layers must look like"),
        (["--against", "rate=0"], "--against: rate must be"),
        (["--against", "speed=2"], "--against: it can change"),
        (["--against", "missing.toml"], "missing.toml"),
    ],
)
def test_bad_input_is_refused_before_any_work(capsys, arguments, cause):
    assert run(["sweep", "--iterations", "1e9", *arguments]) == 2
    out, err = capsys.readouterr()
    assert not out and cause in err
