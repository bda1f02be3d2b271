"""How quick and how fair the judge is. Run: python tests/benchmarks/judging.py"""

import random
import sys
import time
from collections import Counter
from pathlib import Path

from xortui.engine.run import Run
from xortui.engine.setup import make_setup
from xortui.explain.notation import Notation
from xortui.tutor.judge import judge, read_quantity
from xortui.tutor.mistakes import MISTAKES
from xortui.tutor.practice import fresh_problem, problem_row

sys.path.insert(0, str(Path(__file__).parents[1] / "tutor"))
from hand_worker import work

chance = random.Random(0)


def mark(title, runs, answers_for, together=True):
    """`answers_for` gives a learner's answers as text, and the mistake made or None."""
    spent, tally = 0.0, Counter()
    for run in runs:
        row, notation = problem_row(run.setup), Notation.of(run.setup)
        answers, made = answers_for(run, row)
        typed = {read_quantity(name, notation): text for name, text in answers.items()}
        worked, began = run.worked(row), time.process_time()
        judged = [judge(worked, notation, q, typed[q], typed if together else {}) for q in typed]
        spent += time.process_time() - began
        for each in judged:
            named = "named rightly" if each.mistake == made else "named wrongly"
            tally["accepted" if each.right else named if each.mistake else "unnamed"] += 1
    print(f"{title}: {tally.total():,} answers in {spent:.2f} s, {dict(sorted(tally.items()))}")


def learner(mistakes, keep, form):
    def answers_for(run, row):
        made = chance.choice(mistakes)
        return {name: format(v, form) for name, v in work(run, row, made, keep).items()}, made

    return answers_for


def haphazard(run, row):
    """Right working, each step rounded to 3, 4 or 6 decimals as the mood takes."""
    texts = []

    def keep(value):
        texts.append(f"{value:.{chance.choice([3, 4, 6])}f}")
        return float(texts[-1])

    return dict(zip(work(run, row, keep=keep), texts, strict=True)), None


def careless(run, row):
    values = work(run, row).items()
    return {name: f"{v * chance.choice([0.9, 1.1]):#.4g}" for name, v in values if v}, None


def main():
    began = time.process_time()
    fresh = [Run.start(fresh_problem(seed)) for seed in range(600)]
    print(f"600 fresh problems in {time.process_time() - began:.2f} s")
    slow = make_setup("textbook", start=[-1, 1], rate=0.1, notation="delta")
    plain = [Run.start(slow.but(seed=seed)) for seed in range(200)]
    four = learner([*MISTAKES, *[None] * 10], lambda v: round(v, 4), ".4f")
    mark("a class, half with a mistake", fresh, four)
    mark("the same, each answer alone", fresh[:200], four, together=False)
    mark("haphazard rounding at rate 0.1", plain, haphazard)
    mark("the same, each answer alone", plain, haphazard, together=False)
    mark("10% off, each answer alone", fresh[:200], careless, together=False)
    table = {"inputs": [[chance.random() for _ in range(8)] for _ in range(4096)]}
    largest = make_setup("textbook", layers=[8] * 8, targets=[[1] * 8] * 4096, **table)
    mark("largest, 10% off", [Run.start(largest)], careless)


if __name__ == "__main__":
    main()
