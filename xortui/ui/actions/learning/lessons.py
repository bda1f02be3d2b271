"""Taking a lesson: its steps, hints, answers and checks on the live network."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from xortui.tutor.course.goals import Looking, subject_name
from xortui.ui.actions.runs import changed
from xortui.ui.saving.kept import work_on_step
from xortui.ui.saving.visits import is_as_given, making_way_for
from xortui.ui.state import OpenStep, State, first_focus

if TYPE_CHECKING:  # these are slow to load, and most starts need none of them
    from xortui.tutor.course.steps import Course, LessonStep

_HELD_STILL = "The question is about these numbers, so they stay until you answer. `N` skips it."
_HELD_FOR_LATER = "A later question is about these numbers, so they stay. `enter` goes on."


def course_of(state: State) -> Course:
    from xortui.files.lesson_files import load_course

    return state.learning.lab or load_course()


def open_lesson(state: State, number: int) -> State:
    lesson = course_of(state).lessons[number]
    index = state.learning.progress.next_step(lesson)
    state = enter_step(state, number, index or 0, afresh=True)
    step = lesson.steps[index or 0]
    if index is None or not step.goal.checks_network:
        return state
    run = work_on_step(state, step.key)
    if run is None or run.now == state.run.now:
        return state
    state = changed(state, run, afresh=True)
    return state.saying("Your network for this step is back. `R` restarts the step.")


def enter_step(state: State, number: int, index: int, afresh: bool = False) -> State:
    """`afresh` starts from the step's own network, not from what the last step left."""
    lesson = course_of(state).lessons[number]
    step = lesson.steps[index]
    run = step.begin(step.origin.run if afresh else state.run)
    given, own = run if run is step.origin.run or is_as_given(state) else None, own_network(state)
    state = changed(state, run, afresh=run is step.origin.run)
    state = state.but(given=given, own=own, task=None, notice=None)
    if step.restarts or afresh:
        state = state.but(style=run.setup.notation, earlier=None, tries=(), log_scale=False)
        state = state.but(iterations=20_000, stop_when_solved=False, nudge=0.5)
    if subject := step.subject(run) or (first_focus(run) if step.restarts else None):
        state = state.but(focus=subject, part="", trail=())
    row = step.row - 1 if step.row else run.next_row if step.restarts else state.cursor.row
    return back_to_step(resume_step(state.but(row=row, cell=(0, 0)), number, index))


def resume_step(state: State, number: int, index: int, point: str | None = None) -> State:
    """Puts a step's panel up, over the network as it stands. With a `point`, it is passed."""
    lesson = course_of(state).lessons[number]
    step, hidden = lesson.steps[index], lesson.kept_back(index, is_passed=False)
    if point is None and step.holds_still:
        state = back_at_start(state, step)
        state = state.but(part=step.secret.kind) if step.secret else state
    texts = step.texts(step.origin.run if step.restarts else step.begin(state.run))
    taking = OpenStep(lesson, number, index, texts, hidden, state.experiment.undo[-1:], point)
    state = state.but(lesson=taking, draft="")
    return state if point is None else _with_point(state, taking, point)


def own_network(state: State) -> State | None:
    """What closing the lesson should come back to."""
    if state.lesson:
        return state.learning.own
    return state.but(aside=(), dialog=None, task=None, jobs=())


def closed(state: State) -> State:
    """Out of the lesson, with the learner's own network back."""
    if own := state.learning.own:
        state = making_way_for(state, own.run).but(task=None)
        cursor = replace(own.cursor, screen=state.screen, hover=None, walk=None)
        settings = replace(own.settings, theme=state.settings.theme, is_big=state.settings.is_big)
        state = state.but(experiment=own.experiment, cursor=cursor, settings=settings)
    return state.but(lesson=None, own=None, draft="")


def _start_row(step: LessonStep) -> int:
    return step.row - 1 if step.row else step.origin.run.next_row


def shows_its_start(state: State, step: LessonStep) -> bool:
    """Whether the screen has the network, row and notation that the step's question is about."""
    start, run = step.origin.run, state.run
    shown = (run.now, run.setup, state.cursor.row, state.settings.style)
    return shown == (start.now, start.setup, _start_row(step), start.setup.notation)


def back_at_start(state: State, step: LessonStep) -> State:
    start = step.origin.run
    if (state.run.now, state.run.setup) != (start.now, start.setup):
        state = changed(state, start, afresh=True).but(given=start, notice=None, task=None)
    return state.but(row=_start_row(step), style=start.setup.notation)


def held_still(before: State, after: State) -> State:
    """Refuses a change to the numbers of a question: marking uses the step's own."""
    taking = after.lesson
    if not (taking and taking.holds_still) or shows_its_start(after, taking.step):
        return after
    if taking.point is not None and not shows_its_start(before, taking.step):
        return after
    said = _HELD_STILL if taking.point is None else _HELD_FOR_LATER
    return before.but(task=None, dialog=None).saying(said)


def checked(state: State) -> State:
    """Passes the step if the live network now meets its goal."""
    taking = state.lesson
    if not taking or taking.point is not None or (state.task and not state.task.interval):
        return state
    focus, style = subject_name(state.cursor.focus), state.settings.style
    showing = (Looking(state.screen, focus, view, style) for view in state.panels)
    if not any(taking.step.met(state.run, each) for each in showing):
        obstacle = taking.step.obstacle(state.run)
        return state.saying(obstacle, "bad") if obstacle and not state.notice else state
    progress = state.learning.progress.with_done(taking.step, state.run)
    return passed(state.but(notice=None, task=None, progress=progress), taking, "")


def passed(state: State, taking: OpenStep, remark: str) -> State:
    return _with_point(state, taking, taking.step.point_for(state.run) or remark or "Done.")


def _with_point(state: State, taking: OpenStep, point: str) -> State:
    asked = taking.lesson.kept_back(taking.index, is_passed=True)
    return state.but(lesson=replace(taking, point=point, hint=None, asked=asked))


def go_on(state: State) -> State:
    taking = state.lesson
    if taking is None:
        return state
    step, goal = taking.step, taking.step.goal
    if taking.point is not None:
        return _next_step(state, taking)
    if goal.is_question:  # the learner has wandered off to the list of lessons
        return back_to_step(state)
    if goal.checks_network or goal.looking:
        not_yet = "Not there yet: this step goes on once you have done what it says."
        return state.saying(step.obstacle(state.run) or not_yet)
    state = state.but(progress=state.learning.progress.with_done(step, state.run))
    return passed(state, taking, "") if step.point else _next_step(state, taking)


def _next_step(state: State, taking: OpenStep) -> State:
    if taking.index + 1 < len(taking.lesson.steps):
        return enter_step(state, taking.number, taking.index + 1)
    state = closed(state).but(screen="learn", task=None, choice=taking.number + 1, practice=None)
    if state.learning.progress.next_step(taking.lesson) is not None:
        return state.saying("That was the lesson's last step. Open it again for those you skipped.")
    left = course_of(state).lessons[taking.number + 1 :]
    then, handin = "`enter` opens the next.", state.learning.handin
    if not left:
        then = f"That was the last. Hand in {handin.name}." if handin else "That was the last."
    elif not taking.lesson.optional and all(each.optional for each in left):
        then = "The rest is optional. `P` gives you a fresh network to practise on."
    return state.saying(f"✓ Finished “{taking.lesson.title}”. {then}", "good")


def hint(state: State) -> State:
    taking = state.lesson
    if not taking or taking.point is not None or not taking.texts.hints:
        return state.saying("There is no hint here. `?` explains this screen.")
    following = 0 if taking.hint is None else taking.hint + 1
    state = back_to_step(state) if way_back(state) else state
    return state.but(lesson=replace(taking, hint=following % len(taking.texts.hints)))


def back_to_step(state: State) -> State:
    """The step's screen, picture and focus, with the network kept."""
    taking = state.lesson
    if taking is None:
        return state
    state = state.but(screen=taking.step.screen, walk=None, hover=None)
    if subject := taking.step.subject(state.run):
        asked = taking.step.quantity
        state = state.but(focus=subject, part=asked.kind if asked else "")
    return state.viewing(taking.view) if taking.view else state


def way_back(state: State) -> str:
    """What to tell a learner who has wandered off from an open step; "" if they have not."""
    taking = state.lesson
    if taking is None or taking.point is not None or taking.step.goal.looking:
        return ""
    step = taking.step
    if state.screen != step.screen:
        return f"This step is on {step.screen.capitalize()}: press `B` to go back."
    if state.has_left_step and state.staging.show is None:
        return "This step is about another picture: press `B` to go back."
    subject = step.subject(state.run)
    may_roam = step.goal.checks_network or "arrows" in step.staging.keys
    if subject and subject != state.cursor.focus and not may_roam:
        return f"This step is about the {state.notation.title(subject)}: press `B` to go back."
    return ""


def move_step(state: State, by: int) -> State:
    """To the next step, the one before, or with 0 the start of this one."""
    taking = state.lesson
    assert taking
    if by > 0:
        state = _next_step(state, taking)
        return state if state.notice else state.saying("You skipped a step. `K` goes back to it.")
    return enter_step(state, taking.number, max(taking.index + by, 0), afresh=True)


def leave_lesson(state: State) -> State:
    back = ", and your own network is back" if state.learning.own else ""
    said = f"The lesson is closed{back}. `5` lists them, with your place kept."
    return closed(state).saying(said)
