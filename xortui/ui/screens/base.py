"""What every screen and dialog is, and the frame round the five screens."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical

from xortui.explain.summary import headline
from xortui.ui.actions.learning import answering, lessons
from xortui.ui.draw.bars import draw_key_bar, draw_tabs
from xortui.ui.state import SCREENS, State
from xortui.ui.state.dialogs import Welcome
from xortui.ui.terminal.app import TerminalScreen
from xortui.ui.themes import Look
from xortui.ui.widgets.picture import Picture
from xortui.ui.widgets.prose import Prose

if TYPE_CHECKING:
    from xortui.ui.app import Tutor
    from xortui.ui.widgets.entry import Field
    from xortui.ui.widgets.lesson_panel import LessonPanel

_TOO_SMALL = "xortui needs a window of 80x24, and this one is {}x{}. Make it bigger, or press `q`."
# A step may offer these on any screen.
_MORE = ("n next iteration", "e rate", "0 rewind", "arrows move", "enter follow", "V best")


class StateScreen(TerminalScreen, inherit_bindings=False):
    """Shows the state. It never changes it, except through the app."""

    AUTO_FOCUS = ""
    ALLOW_SELECT = False
    app: Tutor
    _styled_for: Look | None = None

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        """Textual would restyle every widget each time, where only a new look needs it."""
        event.refresh_styles = self._styled_for not in (None, self.app.look)
        self._styled_for = self.app.look

    async def show(self, state: State) -> None:
        raise NotImplementedError

    async def take(self, event: events.Key | events.Paste) -> bool:
        """Whether a key was text for this screen, and so no command."""
        return False


class Frame(StateScreen):
    """The tabs, any lesson, a line of guidance, the screen's own widgets, and the key bar."""

    OFFERS: tuple[str, ...] = ()  # for the key bar, the most wanted first
    ABOUT: tuple[str, ...] = ()

    def __init__(self) -> None:
        super().__init__()
        self.tabs, self.key_bar = Picture("tabs"), Picture("key-bar")
        self.guide, self.too_small = Prose("guide"), Prose("too-small")
        self.lesson: LessonPanel | None = None

    def compose(self) -> ComposeResult:
        yield self.too_small
        with Vertical(id="page"):
            yield self.tabs
            yield from self.compose_body()
            yield from (self.guide, self.key_bar)

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    def show_body(self, state: State) -> None:
        raise NotImplementedError

    def guidance(self, state: State) -> tuple[str, str]:
        """What the screen is for, or how things stand, and its tone."""
        return "", ""

    def offers(self, state: State) -> tuple[str, ...]:
        return self.OFFERS

    @property
    def field(self) -> Field | None:
        """Where an answer is typed."""
        return self.lesson.answer.field if self.lesson else None

    async def show(self, state: State) -> None:
        self.too_small.show(_TOO_SMALL.format(*self.app.size) * self.app.is_too_small)
        tab = "" if isinstance(state.dialog, Welcome) else state.screen
        self.tabs.show(draw_tabs, SCREENS, tab, self._about(state))
        await self._show_lesson(state)
        self.show_body(state)
        offers, staging = self.offers(state), state.staging
        if staging.show is not None:
            known = {each.split()[0]: each for each in (*_MORE, *offers)}
            offers = tuple(known[key] for key in staging.keys if key in known)
        elif state.screen != "learn" and state.lesson and state.lesson.holds_still:
            offers = ("arrows move",)
        if answering.enter_is_the_lessons(state):
            offers = ("enter next", *(each for each in offers if not each.startswith("enter")))
        if taking := answering.question(state):
            count = len(taking.step.options)
            offers = (*[f"updown choose, or 1 to {count}"] * bool(count), "enter answer")
        if answering.is_half_typed(state):
            offers = ("enter answer", "esc clear")
        busy = [each.doing for each in (state.task, *state.saving.jobs[:1]) if each]
        if state.task and not state.dialog:
            offers = ("space stop", *(text for text in offers if not text.startswith("space")))
        is_learning = state.learning.practice if state.screen == "learn" else state.lesson
        always = ("G glossary", "F recipe") if is_learning else (": more",)
        self.key_bar.show(draw_key_bar, busy, offers, (*always, "? help", "q quit"))

    def _about(self, state: State) -> list[str]:
        learning = state.learning
        practice = learning.practice if state.screen == "learn" else None
        setup = practice.worked.setup if practice else state.run.setup
        if learning.lab and learning.handin:  # on a shared account, whose lab it is comes first
            whose = f"student {learning.lab.student}"
            return [f"{headline(setup)}  {whose}", whose, learning.lab.student]
        if (state.screen == "learn" and not practice) or not state.staging.shows("preset"):
            return [""]
        return [headline(setup), f"{setup.table.name} {setup.shape}", setup.table.name]

    async def _show_lesson(self, state: State) -> None:
        taking = state.lesson if state.screen != "learn" else None
        text, tone = ("", "") if taking else self.guidance(state)
        if taking and (way_back := lessons.way_back(state)):
            text, tone = way_back, "note"
        elif taking and taking.hint is not None:
            text, tone = f"Hint: {taking.texts.hints[taking.hint]}", "note"
        elif answering.attempts_left(state) == 1:
            text, tone = "Only your next answer counts for marks.", "note"
        if state.notice:
            text, tone = state.notice.text, state.notice.tone
        self.guide.show("" if taking else text, tone or "faint")
        self.set_class(bool(taking), "-in-lesson")
        if taking:
            if self.lesson is None:
                from xortui.ui.widgets.lesson_panel import LessonPanel

                self.lesson = LessonPanel()
                await self.query_one("#page").mount(self.lesson, after=self.tabs)
            self.lesson.reply.show(text, tone)
            asked = taking.step.quantity
            symbol = state.notation.symbol(asked) if asked else "answer"
            symbol *= answering.wants_number(state)
            self.lesson.show(taking, symbol, state.learning.draft, answering.stakes(state))

    async def take(self, event: events.Key | events.Paste) -> bool:
        first = event.character if isinstance(event, events.Key) else "0"
        if not (self.field and answering.is_typing(self.app.state, first)):
            return False
        is_text = await self.field.take(event)
        self.app.apply(partial(State.but, draft=self.field.value))
        return is_text
