import math
import zlib

import pytest
from hand_worker import ACTIVATE, work

from xortui.engine.errors import InputError
from xortui.engine.run import Run
from xortui.engine.setup import make_setup
from xortui.tutor.judge import judge
from xortui.tutor.mistakes import MISTAKES
from xortui.tutor.practice import Practice, fresh_problem, problem_row


@pytest.mark.parametrize("seed", range(25))
def test_on_a_fresh_problem_every_mistake_is_named_where_it_is_made(seed):
    setup = fresh_problem(seed)
    run, row = Run.start(setup), problem_row(setup)
    assert setup.table.inputs[row] in ((0, 1), (1, 0))
    assert all(0 < abs(value) < 1 and value == round(value, 1) for value in run.values.values())
    practice, right = Practice.start(run, row), work(run, row)
    asked = {str(each): each for each in practice.questions}
    earlier = {asked[name]: f"{value:#.4g}" for name, value in right.items()}
    for mistake in MISTAKES:
        wrong = work(run, row, mistake)
        name = next(name for name in wrong if wrong[name] != right[name])
        typed = f"{wrong[name]:#.3g}"
        judgement = judge(practice.worked, practice.notation, asked[name], typed, earlier)
        assert judgement.mistake == mistake


def test_a_seed_is_one_problem_in_both_notations():
    problems = [fresh_problem(seed) for seed in range(20)]
    assert len({each.weights for each in problems}) == 20
    # Handouts name problems by seed, so a seed's numbers must never change.
    numbers = [(each.weights, each.biases, each.rate, problem_row(each)) for each in problems]
    assert zlib.crc32(repr(numbers).encode()) == 3977225907
    assert fresh_problem(3, "gradient") == problems[3].but(notation="gradient")


@pytest.mark.parametrize(
    "keys",
    [
        {"preset": "classic"},
        {"activation": "relu", "output": "linear"},
        {"activation": "tanh", "momentum": 0.5},
        {"loss": "cross-entropy", "table": "half-adder"},
        {"order": "batch"},
        {"layers": [2, 2, 2, 1]},
    ],
)
@pytest.mark.parametrize("notation", ["delta", "gradient"])
@pytest.mark.parametrize("trained", [0, 3000])
def test_a_calculator_and_the_numbers_shown_are_enough(keys, notation, trained):
    like = make_setup(**{"preset": "textbook", **keys})
    run = Run.start(fresh_problem(1, notation, like)).with_rate(0.1).advance(trained)
    assert run.network == like.network
    practice = Practice.start(run, problem_row(run.setup))
    while not practice.done:
        assert practice.question not in practice.known
        assert all(symbol in practice.hint for symbol, _ in practice.givens)
        numbers = (
            practice.hint.partition("= ")[2]
            .partition(", where")[0]
            .replace("½", "0.5")
            .replace("ln(", "log(")
        )
        givens = sorted(practice.givens, key=lambda given: -len(given[0]))
        for symbol, number in givens:
            numbers = numbers.replace(symbol.replace("ln(", "log("), f"({number})")
        practice = practice.answer(f"{calculator(numbers):.10g}")
        assert practice.last.message == "Right.", practice.last.comparison
    assert practice.known == practice.worked.values


def calculator(numbers):
    for shown, python in {"×": "*", "·": "*", "−": "-", "²": "**2", "^": "**"}.items():
        numbers = numbers.replace(shown, python)
    return eval(numbers, {**vars(math), **ACTIVATE, "σ": ACTIVATE["sigmoid"], "step": (0.0).__lt__})


def test_a_network_too_large_to_work_by_hand_is_refused():
    with pytest.raises(InputError, match="at most 40"):
        fresh_problem(0, like=make_setup(layers=[2, 8, 8, 1]))


def test_it_is_rebuilt_from_its_row_and_answers():
    run = Run.start(make_setup("textbook", notation="delta"))
    first = Practice.start(run, 1)
    slipped = first.answer("2")
    practice = slipped.answer("0.881").skip().answer(slipped.skip().skip().givens[0][1])
    assert (first.answers, first.last) == ((), None)
    assert Practice.start(run, practice.row, list(practice.answers)) == practice
    assert practice.summary == (
        "28 questions: 1 right (1 by carrying on from a slip), 2 wrong, 1 skipped, 24 not reached. "
        "Watch for: missing activation (1 time)."
    )
    with pytest.raises(InputError, match="must be a number"):
        practice.answer("")
