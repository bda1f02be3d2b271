"""Keeps the learner's work in the state folder, from a thread, so a slow disk stalls no key."""

import time
from collections.abc import Callable
from threading import Event, Lock, Thread

from msgspec import Struct

from xortui.engine.errors import InputError
from xortui.files import state_folder as folder
from xortui.files.state_folder import Profile, Seen
from xortui.ui import sessions
from xortui.ui.state import State, Visit

_EVERY = 1.0  # seconds between saves
_NAG_EVERY = 60.0
_PATIENCE = 10.0  # with a disk that does not answer
_RECENT = 8  # how many of the newest runs are searched for untouched starts


class _Work(Struct):
    """A visit's latest state, and what is on disk of it."""

    state: State
    touched: float
    replaces: Seen | None = None  # the file that it was resumed from
    own: Seen | None = None
    written: tuple[object, ...] = ()


class Autosave:
    def __init__(self, state: State, profile: Profile, resumed: Seen | None = None) -> None:
        self.failure = ""  # why the last save failed, if it did
        self._works: dict[Visit, _Work] = {state.visit: _Work(state, time.time(), resumed)}
        self._profile = self._stored_profile = profile
        self._theme = state.theme
        self._closed, self._saving = Event(), Lock()

    def start(self, warn: Callable[[str], object]) -> None:
        Thread(target=self._keep_saving, args=[warn], daemon=True).start()

    def note(self, state: State, by_hand: bool = True) -> None:
        """Called with every new state. It touches no file."""
        work = self._works.setdefault(state.visit, _Work(state, time.time()))
        work.state = state
        if by_hand:  # so a copy left playing on a dead connection is not the one resumed
            work.touched = time.time()
        old = self._profile
        theme = old.theme if state.theme == self._theme else (time.time(), state.theme)
        self._theme = state.theme
        self._profile = Profile(
            old.progress if state.lab else state.progress, state.problems, theme
        )

    def flush(self) -> None:
        """Saves now, and waits."""
        last = Thread(target=self._save, daemon=True)
        last.start()
        last.join(_PATIENCE)
        if last.is_alive():
            self.failure = f"{folder.state_folder()} does not answer."

    def close(self) -> None:
        self._closed.set()
        self.flush()

    def _keep_saving(self, warn: Callable[[str], object]) -> None:
        wait, next_warning = 0.0, 0.0
        while not self._closed.wait(wait):
            began = time.monotonic()
            self._save()
            if not self.failure:
                next_warning = 0.0
            elif began >= next_warning and not self._closed.is_set():
                next_warning = began + _NAG_EVERY
                warn(f"xortui cannot save your work. {self.failure} `W` saves it somewhere else.")
            wait = max(began + _EVERY - time.monotonic(), 0.1)

    def _save(self) -> None:
        with self._saving:
            try:
                for visit, work in list(self._works.items()):
                    is_over = visit is not list(self._works)[-1]
                    self._save_work(work)
                    if is_over:
                        del self._works[visit]
                if (profile := self._profile) != self._stored_profile:
                    folder.write_profile(profile)
                    self._stored_profile = profile
                self.failure = ""
            except InputError as error:
                self.failure = str(error)
            except Exception as error:
                self.failure = f"The fault is xortui's own. {folder.report_fault(error)}"

    def _save_work(self, work: _Work) -> None:
        state = work.state
        essentials = sessions.essentials(state)
        # Another copy that resumed from our file has removed it, but we are still here.
        is_safe = sessions.is_untouched(state) or (work.own and work.own.is_unchanged)
        if essentials == work.written and is_safe:
            return
        is_first = work.own is None
        work.own = folder.write_run(sessions.encoded(state), work.own, work.touched)
        work.written = essentials
        if is_first:
            self._tidy(work)

    def _tidy(self, work: _Work) -> None:
        """Removes only what holds nothing that the new file lacks."""
        if work.replaces:
            work.replaces.remove_if_unchanged()
        for seen, view in folder.views(folder.kept_runs()[:_RECENT]):
            if seen != work.own and (session := sessions.session_in(view)) and session.untouched:
                seen.remove_if_unchanged()
        folder.remove_half_written()
