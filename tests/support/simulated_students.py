"""Students who round, guess or are out by a tenth, and a count of the verdicts that they get."""

import math
import random
from collections import Counter
from decimal import ROUND_HALF_UP, Decimal
from functools import reduce

from hand_worker import work

from xortui.engine.run import Run
from xortui.engine.setup import make_setup
from xortui.explain.notation import Notation
from xortui.explain.quantity_names import read_quantity
from xortui.tutor.judging.judge import judge
from xortui.tutor.practice.problems import problem_row


def verdicts(run, answers, together=True):
    """Counts each kind of verdict on answers given by name. A named mistake counts by its id."""
    notation, worked = Notation.of(run.setup), run.worked(problem_row(run.setup))
    typed = {read_quantity(name, notation): text for name, text in answers.items()}
    judged = (judge(worked, notation, q, typed[q], typed if together else {}) for q in typed)
    return Counter(map(_kind, judged))


def _kind(judgement):
    if judgement.right:
        return "carried on" if judgement.follows_slip else "right"
    if judgement.too_coarse:
        return "too coarse"
    return judgement.mistake or ("several" if "More than one" in judgement.message else "wrong")


def exact(run):
    return work(run, problem_row(run.setup))


def rounding(run, decimals=2, products=False):
    """Right working, with each step rounded and, if asked, each product in any order."""
    chance = random.Random(run.setup.seed)
    as_at_school = chance.random() < 0.5

    def keep(value):
        if as_at_school:  # a half goes up
            return float(Decimal(f"{value:.12f}").quantize(Decimal(10) ** -decimals, ROUND_HALF_UP))
        return round(value, decimals)

    def times(factors):
        return reduce(lambda a, b: keep(a * b), chance.sample(factors, len(factors)))

    values = work(run, problem_row(run.setup), keep=keep, times=times if products else math.prod)
    return {name: f"{value:.{decimals}f}" for name, value in values.items()}


def a_tenth_off(run, form="#.4g"):
    chance = random.Random(run.setup.seed)
    return {
        name: format(v * chance.choice([0.9, 1.1]), form) for name, v in exact(run).items() if v
    }


def a_tenth_off_their_own(run):
    """Every step is 10% from what the student's own earlier answers give, so none follows."""
    chance = random.Random(run.setup.seed)
    values = work(run, problem_row(run.setup), keep=lambda v: v * chance.choice([0.9, 1.1]))
    return {name: f"{value:#.4g}" for name, value in values.items() if value}


def each_a_tenth_off(run, form="#.4g"):
    """The verdicts when each answer in turn is 10% off, and all the others are right."""
    notation, worked = Notation.of(run.setup), run.worked(problem_row(run.setup))
    right = {read_quantity(name, notation): format(v, form) for name, v in exact(run).items()}
    off = {read_quantity(name, notation): text for name, text in a_tenth_off(run, form).items()}
    return Counter(_kind(judge(worked, notation, q, off[q], right)) for q in off)


def largest(seed):
    """Eight layers of eight neurons."""
    chance = random.Random(seed)
    inputs = [[chance.random() for _ in range(8)] for _ in range(4)]
    keys = {"layers": [8] * 8, "inputs": inputs, "targets": [[1] * 8] * 4}
    return Run.start(make_setup("textbook", seed=seed, **keys))
