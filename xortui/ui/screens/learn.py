"""Learn: the course's lessons, and practice."""

from functools import partial
from typing import TYPE_CHECKING

from textual import events, on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import OptionList

from xortui.engine.quantities import RATE
from xortui.explain.numbers import typed_figure
from xortui.explain.summary import row_in_words
from xortui.ui.actions.learning.lessons import course_of
from xortui.ui.actions.learning.practice import ROUNDS, move_choice
from xortui.ui.draw.network import draw_network
from xortui.ui.screens.base import Frame
from xortui.ui.state import State
from xortui.ui.state.scene import practice_scene
from xortui.ui.state.targets import Choice
from xortui.ui.widgets.entry import Choices, Field
from xortui.ui.widgets.lesson_panel import Answer
from xortui.ui.widgets.picture import Picture, Pointed
from xortui.ui.widgets.prose import Prose, safe

if TYPE_CHECKING:
    from xortui.ui.app import Tutor

_TITLE_WIDTH = 44


class Lessons(Choices):
    """Its last line counts the lessons that are out of sight. A click on it turns the page."""

    DEFAULT_CSS = """
    Lessons#lessons { border-bottom: blank $faint !important; border-subtitle-align: left; }
    """
    app: "Tutor"

    @on(events.Resize)
    def count_the_rest(self) -> None:
        below = self.option_count - self.size.height - round(self.scroll_y)
        at_end = f"   {round(self.scroll_y)} more above" if self.scroll_y else ""
        self.border_subtitle = f"   {below} more below" if below > 0 else at_end

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.count_the_rest()

    def on_click(self, event: events.Click) -> None:
        if event.y == self.region.height - 1 and self.border_subtitle:
            first_below, last = round(self.scroll_y) + self.size.height, self.option_count - 1
            choice = min(first_below + self.size.height - 1, last) if first_below <= last else 0
            self.app.apply(partial(State.but, choice=choice))

    @on(events.MouseScrollDown)
    @on(events.MouseScrollUp)
    def move_the_cursor(self, event: events.MouseEvent) -> None:
        event.prevent_default()  # scrolling alone could leave the cursor out of sight
        step = 1 if isinstance(event, events.MouseScrollDown) else -1
        self.app.apply(partial(move_choice, step=step, wraps=False))


class LearnScreen(Frame):
    ABOUT = (
        "A lesson is a small panel above the real screens. Each step gives you one thing to "
        "predict or do, and then says what the point was. Explore as you go: only a question "
        "about numbers holds them still. Your own network comes back when the lesson closes.",
        "In a lesson, type or choose your answer and press `enter`, which also goes on. `H` gives "
        "a hint, `R` restarts the step, `N` skips it, `K` goes back one and `Z` closes the lesson. "
        "`B` returns to the step if you wander off. `G` is a glossary, and `F` the recipe.",
        "In practice you work an iteration by hand. You can type arithmetic, such as 0.7*1-0.2 or "
        "1/(1+e^-0.5), in place of a number. The help fades from round to round: first you choose "
        "the factors, then you fill in blanks, and at last you have only the diagram.",
    )

    def compose_body(self) -> ComposeResult:
        self.lessons, self.rounds = Lessons("lessons"), Choices("rounds")
        self.about = Prose("about")
        self.listing = Vertical(self.lessons, self.rounds, self.about)
        self.network, self.answer = Picture("network"), Answer()
        self.verdict, self.question, self.support = map(Prose, ("verdict", "question", "support"))
        self.row = Prose("row")
        asking = (self.verdict, self.question, self.support, self.answer)
        self.practice = Vertical(self.row, self.network, *asking, id="practice")
        yield from (self.listing, self.practice)

    @property
    def field(self) -> Field:
        return self.answer.field

    def offers(self, state: State) -> tuple[str, ...]:
        practice = state.learning.practice
        if practice is None:
            return "updown choose", "enter open", "P practice"
        if practice.done:
            return "P another round", "L level", "x leave"
        formula = ["H formula"] * (practice.hint not in practice.support)
        return "enter answer", *formula, "s skip", "x leave", "L level"

    def guidance(self, state: State) -> tuple[str, str]:
        learning = state.learning
        if learning.practice:
            return "", ""
        if learning.lab:
            handin = learning.handin and f"Your hand-in is {learning.handin.name}."
            handin = handin or "With no --student, no hand-in is written."
            return f"{learning.lab.title}. {handin}", ""
        return "A guided course, on the real screens. It needs only school algebra.", ""

    def show_body(self, state: State) -> None:
        practice = state.learning.practice
        self.practice.display, self.listing.display = bool(practice), not practice
        if practice is None:
            self._show_lessons(state)
            return
        row, rate = row_in_words(practice.worked.setup, practice.row), practice.worked.values[RATE]
        heading = f"{practice.progress}.   Row {row}.   Rate {typed_figure(rate)}."
        self.row.show(heading, "faint", keys=False)
        asks_formula = not practice.done and state.learning.formula_for == practice.question
        scene = practice_scene(practice)
        self.network.show(draw_network, scene, asks_formula, False)
        is_right = bool(practice.last and practice.last.right)
        self.verdict.show("\n".join(practice.feedback), "good" if is_right else "bad", keys=False)
        asks = practice.summary if practice.done else practice.prompt
        self.question.show(asks, "note", keys=False)
        support = [] if practice.done else practice.support
        if asks_formula and practice.hint not in support:
            support = [practice.hint, *support]
        self.support.show("\n".join(support), keys=False, lettered=True)
        symbol = "" if practice.done else scene.notation.symbol(practice.question)
        self.answer.show(symbol, state.learning.draft, letters=bool(symbol and practice.options))

    def _show_lessons(self, state: State) -> None:
        progress, look = state.learning.progress, self.app.look
        lines, abouts = [], []
        for number, lesson in enumerate(course_of(state).lessons, 1):
            done, steps = sum(map(progress.is_done, lesson.steps)), len(lesson.steps)
            status = "✓ done" if done == steps else f"{done} of {steps}" if done else ""
            title = Content(safe(f"{number:>2}  {lesson.title}", look))
            title = title.truncate(_TITLE_WIDTH, pad=True)
            optional = "optional" * lesson.optional
            minutes = Content.styled(f"{optional:>9}{lesson.minutes:>4} min   ", "$faint")
            lines.append(Content.assemble(title, minutes, (safe(status, look), "$good")))
            abouts.append(lesson.about)
        abouts += ROUNDS.values()
        choice, count = state.learning.choice, len(lines)
        self.lessons.styles.max_height = count + 1
        self.lessons.show(lines, choice if choice < count else None)
        self.lessons.count_the_rest()
        rounds = [Content(f"    {title}") for title in ROUNDS]
        self.rounds.show(rounds, choice - count if choice >= count else None)
        self.about.show(abouts[choice] or " ", "faint")

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        above = self.lessons.option_count if event.option_list is self.rounds else 0
        self.post_message(Pointed("click", Choice(above + event.option_index)))
