"""The Textual app: it holds the state, passes events to it, and shows the result."""

from textual import events as textual
from textual.app import App, ComposeResult
from textual.timer import Timer

from xortui.engine.run import Run
from xortui.engine.setup import make_setup
from xortui.ui import events, frame
from xortui.ui.state import State, Task, first_state
from xortui.ui.surface import Surface

_BREATH = 0.002  # between two steps of a task that runs flat out, so that keys get in
_FRAME = 0.1  # between two paints of such a task


class Tutor(App[None], inherit_bindings=False):
    TITLE = "xortui"
    ENABLE_COMMAND_PALETTE = False  # keys.py has its own, drawn with everything else

    def __init__(self, state: State | None = None) -> None:
        super().__init__()
        self.theme = "ansi-dark"
        self.state = state or first_state(Run.start(make_setup()))
        self.surface = Surface()
        self._painted: State | None = None
        self._ticking: tuple[Task, list[Timer]] | None = None

    def compose(self) -> ComposeResult:
        yield self.surface

    async def on_event(self, event: textual.Event) -> None:
        # Straight from the driver: no widget needs these, and each hop costs time.
        state = self.state
        if isinstance(event, textual.Key):
            self.become(events.press(state, (event.is_printable and event.character) or event.key))
        elif isinstance(event, textual.Paste):
            self.become(events.paste(state, event.text))
        else:
            await super().on_event(event)

    def on_mouse_down(self, event: textual.MouseDown) -> None:
        self.paint()  # the click is on what the last key made
        self.become(events.click(self.state, self.surface.canvas.click_at(*event.screen_offset)))

    def on_mouse_move(self, event: textual.MouseMove) -> None:
        self.paint()
        self.become(events.hover(self.state, self.surface.canvas.click_at(*event.screen_offset)))

    def on_resize(self, event: textual.Resize) -> None:
        self.become(self.state.but(size=(event.size.width, event.size.height), hover=None))

    def become(self, state: State, paint: bool = True) -> None:
        self.state = state
        if state.leaving:
            self.exit()
            return
        if state.task is not (self._ticking[0] if self._ticking else None):
            self._follow(state.task)
            paint = True
        if paint:
            self.call_later(self.paint)  # behind any waiting keys, so a burst is drawn once

    def paint(self) -> None:
        if self.state is not self._painted:
            self._painted = self.state
            self.surface.show(frame.draw(self.state), self.state.theme)

    def _follow(self, task: Task | None) -> None:
        for timer in self._ticking[1] if self._ticking else ():
            timer.stop()
        self._ticking = None
        if task:
            timers = [self.set_interval(task.interval or _BREATH, self._tick)]
            if not task.interval:
                timers.append(self.set_interval(_FRAME, self.paint))
            self._ticking = task, timers

    def _tick(self) -> None:
        if task := self.state.task:
            self.become(events.tick(self.state), paint=bool(task.interval))
