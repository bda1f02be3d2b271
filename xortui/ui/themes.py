"""The colour of each role. No meaning rests on colour alone."""

from functools import lru_cache

from rich.style import Style

# The terminal's own 16 colours, picked to read on both a dark and a light background.
_TERMINAL = {
    "": "none",
    "faint": "color(244)",
    "key": "bold bright_blue",
    "good": "bold green",
    "bad": "bold red",
    "note": "bold",
    "out": "bold bright_blue",
    "weight": "bold magenta",
    "delta": "bold red",
    "net": "bold cyan",
    "desired": "bold green",
    "picture": "bright_blue",
    "ground": "cyan",
}


def _painted(paper: int, ink: int, faint: int, *colours: int, weight: str = "") -> dict[str, str]:
    """A theme with its own background. `colours` are blue, green, red, magenta and cyan."""
    names = dict(zip(("bright_blue", "green", "red", "magenta", "cyan"), colours, strict=True))
    names["color(244)"] = faint
    theme = {}
    for role, style in _TERMINAL.items():
        colour = names.get(style.split()[-1], ink)
        theme[role] = f"{'bold' if 'bold' in style else weight} color({colour}) on color({paper})"
    return theme


THEMES = {
    "terminal": _TERMINAL,
    "dark": _painted(234, 253, 245, 75, 78, 209, 213, 80),
    "light": _painted(231, 235, 243, 26, 28, 160, 127, 30),
    "high-contrast": _painted(231, 16, 16, 19, 22, 124, 90, 23, weight="bold"),
}
THEME_USES = {
    "terminal": "your terminal's own colours",
    "dark": "light text on near-black",
    "light": "dark text on white",
    "high-contrast": "bold black on white, for a projector",
}


@lru_cache(maxsize=256)
def style_for(theme: str, roles: str) -> Style:
    """`roles` is a role, perhaps followed by "bold" or "reverse"."""
    styles = THEMES[theme]
    return Style.combine(Style.parse(styles.get(word, word)) for word in ["", *roles.split()])
