"""The earlier runs: listing them, and removing those that the state folder can do without."""

from collections import Counter
from contextlib import suppress
from functools import lru_cache

from msgspec import Struct

from xortui.engine.errors import InputError
from xortui.engine.run import Run
from xortui.files.storage import saved
from xortui.files.storage import state_folder as folder
from xortui.files.storage.saved import Saved
from xortui.files.storage.state_folder import Seen
from xortui.ui.saving.sessions import Outline, encoded, outline, session_in
from xortui.ui.state import State

REPEATABLE_KEPT = 40  # of the learner's own runs, and as many again from lessons


class Kept(Struct, frozen=True):
    when: float
    session: Outline
    source: Seen | Saved | State  # a State is a visit that has just ended, and may be unwritten

    def read(self) -> Saved:
        if isinstance(self.source, Seen):
            return folder.read_run(self.source.path)
        if isinstance(self.source, State):
            return saved.decode(encoded(self.source), folder.runs_folder())
        return self.source


class _View(Struct):
    session: Outline


@lru_cache(maxsize=4096)
def kept_in(seen: Seen) -> Kept:
    view = folder.read_view(seen.path, _View)
    return Kept(seen.changed, view.session if view else Outline(seen.path.name, 0.0), seen)


def earlier_runs(state: State) -> list[Kept]:
    """Newest first, without the one that is open."""
    aside = state.saving.aside
    held = [Kept(each.when, outline(each.state), each.state) for each in aside if not each.is_back]
    visits = [state.saving.visit, *(each.state.saving.visit for each in aside)]
    known, replaced = {each.began for each in visits}, {each.replaces for each in visits}
    stored = [kept_in(seen) for seen in folder.kept_runs() if seen not in replaced]
    found = held[::-1] + [each for each in stored if each.session.began not in known]
    return sorted(found, key=lambda each: -each.when)


def work_on_step(state: State, key: str) -> Run | None:
    """The network that this learner last had in a lesson's step."""
    ours = outline(state)
    for kept in earlier_runs(state):
        theirs = kept.session
        same_course = theirs.owner == ours.owner if ours.owner else theirs.lab == ours.lab
        if same_course and theirs.step and theirs.step.key_now(state) == key:
            with suppress(InputError):
                return kept.source.run if isinstance(kept.source, State) else kept.read().run
    return None


def tidy(state: State, own: Seen) -> None:
    """Called after `state` is written, as `own`. It never removes hand-made work."""
    if state.saving.visit.replaces:
        state.saving.visit.replaces.remove_if_unchanged()
    ours = kept_in(own).session
    counts: Counter[bool] = Counter()  # of runs from lessons, and of the others
    tables, owners = set(), set()
    for seen in folder.kept_runs():
        session = kept_in(seen).session
        is_empty = session.untouched and not (session.owner or session.step)
        if seen != own and (is_empty or _is_double(seen, session, state, ours)):
            seen.remove_if_unchanged()
            continue
        # The newest run on a table keeps that table, and a student's newest keeps their place.
        if session.repeatable and session.table in tables and session.owner in owners:
            counts[bool(session.step)] += 1
            if counts[bool(session.step)] > REPEATABLE_KEPT:
                seen.remove_if_unchanged()
        tables.add(session.table)
        owners.add(session.owner)
    folder.remove_half_written()


def _is_double(seen: Seen, session: Outline, state: State, ours: Outline) -> bool:
    """Whether a file holds only the run that is open again, as after `u` or closing a lesson."""
    if ours.as_given or (session.about, session.lab) != (ours.about, ours.lab):
        return False
    with suppress(InputError):
        found = folder.read_run(seen.path)
        whole = session_in(found.view)
        if whole and not (whole.practice or whole.own):
            return saved.encode(Saved(found.run)) == saved.encode(Saved(state.run))
    return False
