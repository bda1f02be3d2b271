"""How quick and how fair the judge is. Run: python tests/benchmarks/judging.py [FIRST_SEED]"""

import random
import sys
import time
from collections import Counter
from pathlib import Path

from xortui.engine.run import Run
from xortui.engine.setup import make_setup
from xortui.files.lesson_files import EXAMPLE_LAB, load_lab
from xortui.tutor.judging.mistakes import MISTAKES
from xortui.tutor.practice.problems import fresh_problem, problem_row

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))
from hand_worker import work
from simulated_students import (
    a_tenth_off,
    a_tenth_off_their_own,
    each_a_tenth_off,
    exact,
    largest,
    rounding,
    verdicts,
)


def report(title, runs, verdicts_for):
    began, tally = time.process_time(), Counter()
    for run in runs:
        for kind, count in verdicts_for(run).items():
            tally["named wrongly" if kind in MISTAKES else kind] += count
    spent = time.process_time() - began
    print(f"{title}: {tally.total():,} answers in {spent:.2f} s, {dict(sorted(tally.items()))}")


def report_both(title, runs, answers_for):
    report(f"{title}, step by step", runs, lambda run: verdicts(run, answers_for(run)))
    report(f"{title}, each alone", runs, lambda run: verdicts(run, answers_for(run), False))


def mistaken(run, together):
    made = random.Random(run.setup.seed).choice([*MISTAKES, *[None] * len(MISTAKES)])
    values = work(run, problem_row(run.setup), made, lambda value: round(value, 4))
    tally = verdicts(run, {name: f"{v:.4f}" for name, v in values.items()}, together)
    return tally + Counter({"named rightly": tally.pop(made, 0)})


def haphazard(run):
    """Right working, each step rounded to 3, 4 or 6 decimals as the mood takes."""
    chance, texts = random.Random(run.setup.seed), []

    def keep(value):
        texts.append(f"{value:.{chance.choice([3, 4, 6])}f}")
        return float(texts[-1])

    return dict(zip(work(run, problem_row(run.setup), keep=keep), texts, strict=True))


def main(first=50_000):
    began = time.process_time()
    fresh = [Run.start(fresh_problem(seed)) for seed in range(first, first + 600)]
    print(f"600 fresh problems in {time.process_time() - began:.2f} s")
    slow = make_setup("textbook", start=[-1, 1], rate=0.1, notation="delta")
    plain = [Run.start(slow.but(seed=seed)) for seed in range(first, first + 200)]
    report("half with a mistake, step by step", fresh, lambda run: mistaken(run, True))
    report("half with a mistake, each alone", fresh[:200], lambda run: mistaken(run, False))
    report_both("haphazard rounding at rate 0.1", plain, haphazard)
    report("10% off, each alone", fresh[:200], lambda run: verdicts(run, a_tenth_off(run), False))
    lab_questions(first)
    for name, runs in {"2-2-1": fresh[:200], "the largest network": [largest(first)]}.items():
        print(f"\nOn {name}:")
        report("0 everywhere", runs, lambda run: verdicts(run, _zeros(run)))
        report_both("two decimals", runs, rounding)
        report_both("and each product", runs, lambda run: rounding(run, products=True))
        report("10% off among right answers", runs, each_a_tenth_off)
        report("the same, to 3 figures", runs, lambda run: each_a_tenth_off(run, "#.3g"))
        # Half of the updates do follow here: they are out by the same factor as their delta.
        report("all 10% off, step by step", runs, lambda run: verdicts(run, a_tenth_off(run)))
        report("10% off their own", runs, lambda run: verdicts(run, a_tenth_off_their_own(run)))


def lab_questions(first):
    """The example lab asks for only some steps, so the rounding of the others is unknown."""
    lab = load_lab(EXAMPLE_LAB)
    courses = [lab.for_student(f"s{n}") for n in range(first, first + 200)]
    runs = [next(s for s in course.steps if s.goal.answer).origin.run for course in courses]
    asked = [step.goal.answer for step in lab.steps if step.goal.answer]

    def only_asked(run, answers):
        return verdicts(run, {name: answers[name] for name in asked})

    print("\nOn the example lab:")
    report("0 everywhere", runs, lambda run: verdicts(run, dict.fromkeys(asked, "0")))
    report("two decimals", runs, lambda run: only_asked(run, rounding(run)))
    report("and each product", runs, lambda run: only_asked(run, rounding(run, products=True)))


def _zeros(run):
    return {name: "0" for name, value in exact(run).items() if value}


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
