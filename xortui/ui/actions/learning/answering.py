"""Answering a lesson's question: which keys belong to the answer, and judging it."""

from xortui.explain.numbers import counted
from xortui.ui.actions.learning import lessons
from xortui.ui.state import Action, OpenStep, State

_BEGINS_A_NUMBER = "0123456789-−+.,(e"


def question(state: State) -> OpenStep | None:
    """The step whose question is on show and waiting, if there is one."""
    taking = state.lesson
    is_open = taking and taking.point is None and taking.step.goal.is_question
    return taking if is_open and state.screen != "learn" else None


def wants_number(state: State) -> bool:
    practice, taking = state.learning.practice, question(state)
    if state.screen == "learn":
        return bool(practice and not practice.done)
    return bool(taking and taking.step.goal.answer)


def attempts_left(state: State) -> int | None:
    """How many more answers can earn the open question's marks; None if there is no limit."""
    taking, progress = question(state), state.learning.progress
    if not (taking and state.learning.lab and taking.step.attempts and taking.step.marks):
        return None
    left = max(taking.step.attempts - progress.attempts_at(taking.step), 0)
    return None if progress.is_done(taking.step) else left


def stakes(state: State) -> str:
    """For the panel's heading."""
    if (left := attempts_left(state)) is None:
        return ""
    return f"{counted(left, 'attempt')} left" if left else "no marks now"


def is_half_typed(state: State) -> bool:
    return wants_number(state) and bool(state.learning.draft)


def is_typing(state: State, character: str | None) -> bool:
    """Whether a key goes to the answer box. Letters are commands until an answer is begun.

    Help works even then, and so do the keys that leave, unless they may be part of a word.
    """
    if is_half_typed(state):
        commands = "?GFH" if state.learning.draft[-1].isalpha() else "?GFHqNKRZB"
        return character is None or character not in commands
    practice = state.learning.practice if state.screen == "learn" else None
    beginnings = _BEGINS_A_NUMBER + "abcdfg" * bool(practice and practice.options)
    return wants_number(state) and character is not None and character in beginnings


def is_a_stray_digit(state: State, key: str) -> bool:
    """In a step that has weights typed, a digit is meant for the weight, not for another screen."""
    is_setting = state.screen == "playground" and "enter" in state.staging.keys
    return is_setting and key.isdigit() and not state.run.iteration


def choosing(state: State, key: str) -> Action | None:
    """What a key does to a question's list of options; None if it is not for that."""
    taking = question(state)
    if not (taking and taking.step.options) or state.dialog:
        return None
    count, now = len(taking.step.options), int(state.learning.draft or 0)
    moves = {"down": now % count + 1, "up": (now or 1) - 1 or count}
    moves |= {"j": moves["down"], "k": moves["up"]}
    number = int(key) if key in tuple("0123456789") else moves.get(key)
    if number is None:
        return None
    if not 1 <= number <= count:
        return lambda state: state.saying(f"Choose from 1 to {count}, then press `enter`.")
    return lambda state: chosen(state, number)


def chosen(state: State, number: int) -> State:
    taking = question(state)
    if taking and not lessons.shows_its_start(state, taking.step):
        # A choice may leave the learner free to explore, so its network may have changed since.
        said = "The network is back as the question had it."
        state = lessons.back_at_start(state, taking.step).saying(said)
    return state.but(draft=str(number))


def clicked(state: State, number: int) -> State:
    """A stray click must not spend an attempt."""
    if attempts_left(state) and state.learning.draft != str(number):
        return chosen(state, number).saying("Click it again, or press `enter`, to answer.")
    return submit(chosen(state, number))


def enter_is_the_lessons(state: State) -> bool:
    """Until a goal on the network is met, Enter keeps its job of editing the network."""
    taking = state.lesson
    if taking is None or state.screen == "learn":
        return False
    goal = taking.step.goal
    return taking.point is not None or not (goal.checks_network or goal.looking)


def enter_has_no_job(state: State) -> bool:
    """In an unfinished step that does not offer it, Enter would open an editor out of the blue."""
    return state.staging.show is not None and "enter" not in state.staging.keys


def submit(state: State) -> State:
    """Judges the answer that has been typed or chosen; with no question, goes on."""
    from xortui.tutor.course.answers import respond

    taking, typed = question(state), state.learning.draft.strip()
    if taking is None:
        return lessons.go_on(state)
    if not typed:
        how = "Choose with a digit or the arrows" if taking.step.options else "Type your answer"
        return state.saying(f"{how}, then press `enter`.")
    progress = state.learning.progress
    response = respond(taking.lesson, taking.index, typed, progress)
    if response.judgement and response.judgement.too_coarse:
        return state.but(draft="").saying(f"{typed}? {response.message}")
    state = state.but(draft="", progress=progress.with_attempt(taking.step, typed, response.right))
    if response.right:
        if response.judgement and response.judgement.follows_slip and taking.step.point:
            state = state.saying(response.message)
        return lessons.passed(state, taking, response.message)
    theirs = ""
    if likely := response.judgement and response.judgement.their_working:
        theirs = f" That mistake gives {likely.numbers} {likely.relation} {likely.result}."
    said = f"✗ {response.message}"
    if response.judgement:
        said = f"✗ Not {typed}. {response.message.removeprefix('Not right. ')}{theirs}"
    if response.is_unexplained and taking.texts.hints:
        said = f"✗ Not {typed}. A hint: {taking.texts.hints[0]}"
    spent = " Your attempts are used up: finish it for practice." * (attempts_left(state) == 0)
    return state.saying(said + spent, "bad")
