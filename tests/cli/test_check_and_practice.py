import io
import json

import pytest

from xortui.cli.root import run


def test_check_prints_a_verdict_for_each_answer(capsys):
    answers = ["weight:h1-y=0.173", "DELTA:Y=-0.131", "out:y=0.474"]
    assert run(["check", "han-kamber", "--json", "delta:y=0.1311"]) == 0
    capsys.readouterr()
    assert run(["check", "han-kamber", "--row", "1", "--json", *answers]) == 1
    found = [(e["quantity"], e["right"], e["mistake"]) for e in json.loads(capsys.readouterr().out)]
    assert found == [
        ("weight:h1-y1", False, None),
        ("delta:y1", False, "sign"),
        ("out:y1", True, None),
    ]


def test_check_judges_in_the_setups_notation(capsys):
    arguments = ["check", "han-kamber", "--notation", "gradient", "--ascii"]
    assert run([*arguments, "delta:y=-0.1311", "gradient:y=-0.1311", "update:y=0.118"]) == 0
    assert run([*arguments, "delta:y=0.1311"]) == 1
    text = capsys.readouterr().out
    assert text.isascii()
    assert "sign the wrong way round" in text and "Yours:" in text and "Correct:" in text


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ("--row 2", "at least one answer"),
        ("out:h1=0.5", "which row"),
        ("--row 5 out:h1=0.5", "no row 5"),
        ("--row 2 out:h1=half", "out:h1 must be a number"),
        ("--row 2 out:h1=nan", "out:h1 must be a number"),
        ("--row 2 out:h1 = 0.5", "NAME=VALUE"),
        ("mazur out:h1", "NAME=VALUE"),
        ("--row 2 out:y=0.5 out:y1=0.6", "given twice"),
        ("--row 2 bias:h1=0.5", "no biases"),
        ("missing.toml --row 2 out:h1=0.5", "missing.toml"),
    ],
)
def test_check_refuses_bad_input(capsys, arguments, says):
    assert run(["check", *arguments.split()]) == 2
    printed = capsys.readouterr()
    assert says in printed.err and not printed.out


def practise(monkeypatch, capsys, typed, *arguments):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed)))
    assert run(["practice", "--ascii", *arguments]) == 0
    return capsys.readouterr().out


def test_practice_asks_until_the_input_ends(monkeypatch, capsys):
    text = practise(monkeypatch, capsys, b"h\n\xff\x1b[2J\n\n-0.3\r\n0.332\ns\n", "han-kamber")
    assert text.isascii() and "\x1b" not in text
    assert "net(h1) = w(A->h1) * O(A)" in text and "must be a number" in text
    assert "1 right, 1 wrong, 1 skipped" in text and "missing bias (1 time)" in text


def test_practice_runs_to_the_end_and_can_be_repeated(monkeypatch, capsys):
    text = practise(monkeypatch, capsys, b"s\n" * 99)
    assert text.endswith("28 questions: 28 skipped.\n")
    seed = text.partition("--seed ")[2].partition(".")[0]
    assert practise(monkeypatch, capsys, b"s\n" * 99, "--seed", seed) == text
    assert "28 not reached" in practise(monkeypatch, capsys, b"q\n1\n")
