"""The one table behind the keys, the key bar, the help and the command palette."""

from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct

from xortui.ui.actions import (
    editing,
    experiment,
    files,
    focus,
    points,
    runs,
    stuck,
    tables,
    time,
    training,
)
from xortui.ui.actions.learning import answering, lessons, practice
from xortui.ui.state import NETWORK_SCREENS as NETWORK
from xortui.ui.state import SCREENS, Action, State
from xortui.ui.state.dialogs import Menu, Option, Sheet, drop_down
from xortui.ui.themes import THEME_USES


class Key(Struct, frozen=True):
    keys: str  # separated by spaces; the first is the one shown. Empty: palette only
    says: str
    action: Action
    screens: tuple[str, ...] = SCREENS
    only: Callable[[State], object] | None = None

    @property
    def shown(self) -> str:
        return self.keys.partition(" ")[0]

    def applies(self, state: State) -> bool:
        return state.screen in self.screens and bool(self.only is None or self.only(state))


def _choose_theme(state: State) -> State:
    menu = drop_down("Theme", THEME_USES, state.settings.theme, lambda s, t: s.but(theme=t), False)
    return state.asking(menu)


def _palette(state: State) -> State:
    def anywhere(key: Key) -> Action:
        if state.screen in key.screens:
            return key.action
        return lambda state: key.action(focus.go_to_screen(state, key.screens[-1]))

    usable = [k for k in KEYS if k.action is not _palette and (k.only is None or k.only(state))]
    usable.sort(key=lambda key: (key.shown in ARROWS, not key.applies(state)))
    options = tuple(Option(key.says, anywhere(key), key.shown) for key in usable)
    return state.asking(Menu("Commands", options))


def _with(action: Callable[..., State], *arguments: object) -> Action:
    return lambda state: action(state, *arguments)


def _in_lesson(state: State) -> object:
    return state.lesson


def _has_test_rows(state: State) -> object:
    return state.run.setup.test_rows


def _practising(state: State) -> object:
    return state.learning.practice


def _arrows(says: str, move: Callable[[State, int, int], State], *where: Any) -> Iterator[Key]:
    for way, (letter, dx, dy) in ARROWS.items():
        yield Key(f"{way} {letter}", says.format(way), _with(move, dx, dy), *where)


ARROWS = {"left": ("h", -1, 0), "right": ("l", 1, 0), "up": ("k", 0, -1), "down": ("j", 0, 1)}
TABLES, INSPECT, TRAIN, LEARN = ("tables",), ("inspect",), ("train",), ("learn",)

KEYS = [
    Key(
        "enter a", "Lesson: answer or go on", answering.submit, only=answering.enter_is_the_lessons
    ),
    Key("enter", "Lesson: check the step", lessons.go_on, only=answering.enter_has_no_job),
    Key("esc escape", "Clear the answer", lambda s: s.but(draft=""), only=answering.is_half_typed),
    Key("space", "Stop", time.play_or_pause, ("tables", "learn"), lambda state: state.task),
    *_arrows("Next point {}", points.move, TRAIN, points.is_choosing),
    Key("enter", "Follow the point through the network", points.follow, TRAIN, points.is_choosing),
    *_arrows("Move {}", focus.move, NETWORK),
    *_arrows("Move {} in the table", tables.move_cell, TABLES),
    Key("up k", "Move up the list", _with(practice.move_choice, -1), LEARN),
    Key("down j", "Move down the list", _with(practice.move_choice, 1), LEARN),
    Key("enter", "Open the lesson or practice", practice.use_choice, LEARN),
    Key("enter space", "Flip an output, choose a gate", tables.use_cell, TABLES),
    Key("g", "Choose or type a table", tables.ask_table, TABLES),
    Key("c", "Add or remove columns", tables.edit_columns, TABLES),
    Key("pagedown", "Move down ten rows", _with(tables.move_cell, 0, 10), TABLES),
    Key("pageup", "Move up ten rows", _with(tables.move_cell, 0, -10), TABLES),
    Key("enter", "Type a value for the weight", editing.edit, NETWORK),
    Key("+ =", "Nudge the weight up", _with(editing.nudge, 1), NETWORK),
    Key("- _", "Nudge the weight down", _with(editing.nudge, -1), NETWORK),
    Key("z", "Size of a nudge", editing.choose_nudge, NETWORK),
    Key("A", "List all the weights", focus.list_weights, NETWORK),
    Key("x", "Choose the row", editing.pick_row, NETWORK),
    Key("n", "Next iteration", time.next_iteration, NETWORK),
    Key("b", "Back one iteration", time.previous_iteration, NETWORK),
    Key(".", "Next calculation", time.next_calculation, NETWORK),
    Key(",", "Back one calculation", time.previous_calculation, NETWORK),
    Key("t", "Train for one run", training.train, NETWORK),
    Key("space", "Play or pause", time.play_or_pause, NETWORK),
    Key("e", "Learning rate", training.choose_rate, NETWORK),
    Key("i", "Iterations per run", training.choose_iterations, NETWORK),
    Key("s", "Train only until solved", training.toggle_stop, NETWORK),
    Key("S", "Speed of playing", training.choose_pace, NETWORK),
    Key("g", "Go to an iteration", time.ask_iteration, NETWORK),
    Key("<", "Scrub back along the curve", _with(time.scrub, -1), NETWORK),
    Key(">", "Scrub forward along the curve", _with(time.scrub, 1), NETWORK),
    Key("V", "Go to the lowest test error", time.go_to_best, NETWORK, _has_test_rows),
    Key("0", "Rewind, keeping the curve", time.rewind, NETWORK),
    Key("r", "Re-randomise the weights", runs.re_randomise, NETWORK),
    Key("v", "Next picture", focus.next_view, NETWORK),
    Key("", "Decision map", _with(focus.show_view, "map"), NETWORK),
    Key("", "Inside a neuron", _with(focus.show_view, "neuron"), ("playground", "inspect")),
    Key("", "Hidden space", _with(focus.show_view, "hidden"), NETWORK),
    Key("", "Error along the weight", _with(focus.show_view, "slope"), ("playground",)),
    Key("", "Deltas layer by layer", _with(focus.show_view, "depth"), ("train", "inspect")),
    Key("", "Error surface", _with(focus.show_view, "surface"), TRAIN),
    Key("tab", "Next equation of the focus", focus.next_equation, NETWORK),
    Key("f", "Follow a number to its source", focus.follow, INSPECT),
    Key("backspace", "Return from following a number", focus.follow_back, INSPECT),
    Key("m", "Matrix view", _with(focus.toggle_view, "matrices"), INSPECT),
    Key("c", "Follow a nudge to the error", _with(focus.toggle_view, "check"), INSPECT),
    Key("d", "Use the deep preset", _with(experiment.use_preset, "deep"), INSPECT),
    Key("o", "Other notation", runs.switch_notation, NETWORK),
    Key("", "Choose a notation", runs.choose_notation),
    Key("L", "Log scale for the error curve", focus.toggle_log, ("inspect", "train")),
    Key("y", "Pin the weight to the surface", focus.pin_weight, TRAIN),
    Key("w", "Why is it stuck?", stuck.why_stuck, NETWORK),
    Key("M", "Many starts at once", stuck.ask_starts, NETWORK),
    Key("f", "Open a failed start", stuck.ask_failed_start, TRAIN),
    Key("x", "Leave this practice", practice.give_up, LEARN, _practising),
    Key("s", "Skip this question", practice.skip_question, LEARN, answering.wants_number),
    Key("H h", "Show the formula", practice.show_formula, LEARN, answering.wants_number),
    Key("L", "A round with more or less help", practice.choose_level, LEARN, _practising),
    Key("B", "Lesson: back to the step", lessons.back_to_step, only=_in_lesson),
    Key("H", "Lesson: hint", lessons.hint, only=_in_lesson),
    Key("N", "Lesson: skip this step", _with(lessons.move_step, 1), only=_in_lesson),
    Key("K", "Lesson: back one step", _with(lessons.move_step, -1), only=_in_lesson),
    Key("R", "Lesson: restart this step", _with(lessons.move_step, 0), only=_in_lesson),
    Key("Z", "Lesson: close it", lessons.leave_lesson, only=_in_lesson),
    Key("G", "Glossary", lambda state: state.asking(Sheet("glossary"))),
    Key("F", "Recipe for one iteration", lambda state: state.asking(Sheet("recipe"))),
    Key("u", "Undo", runs.undo),
    Key("U", "Redo", runs.redo),
    Key("p", "Presets and published examples", experiment.choose_preset),
    Key("E", "Change the experiment", experiment.setup_form),
    Key("P", "Practise on a fresh problem", practice.fresh_practice),
    Key("", "Practise on this network", practice.practice_here),
    Key("W", "Save the run under a name", files.save_as),
    Key("O", "Open a file or an earlier run", files.ask_file),
    Key("X", "Export a script, CSV, page or figure", files.ask_export),
    Key("T", "Theme", _choose_theme),
    *(
        Key(str(n), f"Go to {name.capitalize()}", _with(focus.go_to_screen, name))
        for n, name in enumerate(SCREENS, 1)
    ),
    Key(": ctrl+p", "Command palette", _palette),
    Key("? f1", "Help", lambda state: state.asking(Sheet("help"))),
    Key("q", "Quit", lambda state: state.but(leaving=True)),
]


def key_for(state: State, pressed: str) -> Key | None:
    return next((key for key in KEYS if pressed in key.keys.split() and key.applies(state)), None)
