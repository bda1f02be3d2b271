"""Golden screens. To accept a change: XORTUI_UPDATE_GOLDEN=1 pytest, then read the diff."""

import os
from pathlib import Path

import pytest
from driving import SIZES, press, shown, start

GOLDEN = Path(__file__).parent / "golden"
SCREENS = {
    "tables": ("classic", ""),
    "tables-full-adder": ("classic", "g full-adder enter"),
    "playground": ("classic", "2 + + down -"),
    "playground-slope": ("classic", "2 v"),
    "train": ("classic", "3 t"),
    "train-map": ("deep", "3 t v"),
    "train-hidden-space": ("textbook", "3 t : hidden enter"),
    "train-rewound": ("classic", "3 t 0 e 1 enter t < L"),
    "inspect-weight": ("classic", "4 down"),
    "inspect-deep": ("deep", "4 left"),
    "inspect-gradient": ("textbook", "4 n left"),
    "inspect-stepping": ("classic", "4 ....."),
    "inspect-matrices": ("textbook", "4 n m"),
    "inspect-check": ("classic", "4 c"),
    "setup-form": ("classic", "3 E"),
    "help": ("classic", "4 ? space"),
    "learn": ("classic", "5"),
    "lesson": ("classic", "5 down enter a"),
    "practice": ("classic", "P s enter 0.9 enter"),
}


def check(name, text):
    path = GOLDEN / f"{name}.txt"
    if os.environ.get("XORTUI_UPDATE_GOLDEN"):
        path.write_text(text + "\n", "utf-8")
    assert text + "\n" == path.read_text("utf-8")


@pytest.mark.parametrize("size", SIZES, ids="{0[0]}x{0[1]}".format)
@pytest.mark.parametrize("name", SCREENS)
def test_golden(name, size):
    preset, keys = SCREENS[name]
    check(f"{name}-{size[0]}x{size[1]}", shown(press(start(size, preset=preset), keys)))


@pytest.mark.parametrize("name", ["train-map", "inspect-gradient"])
def test_golden_in_ascii(name):
    preset, keys = SCREENS[name]
    check(f"{name}-ascii", shown(press(start(ascii_only=True, preset=preset), keys)))


def test_too_small_says_what_it_needs_and_recovers():
    state = press(start(), "4")
    small = state.but(size=(60, 20))
    assert "80x24" in shown(small)
    assert shown(press(small, "r").but(size=(80, 24))) == shown(state)
