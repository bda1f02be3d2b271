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


# A theme's paper, then its colour for each of these: with 256 colours, and with only 8.
_INKS = ("none", "color(244)", "bright_blue", "green", "red", "magenta", "cyan")
_PAINTED = {
    "dark": {256: (234, 253, 245, 75, 78, 209, 213, 80), 8: (0, 7, 7, 3, 2, 1, 5, 6)},
    "light": {256: (231, 235, 243, 26, 28, 160, 127, 30), 8: (7, 0, 0, 4, 0, 1, 5, 0)},
    "high-contrast": {256: (231, 16, 16, 19, 22, 124, 90, 23), 8: (7, 0, 0, 4, 0, 1, 0, 0)},
}
_WITH_EIGHT = {"color(244)": "none", "bright_blue": "bold blue"}  # plain blue is lost on black

THEME_USES = {
    "terminal": "your terminal's own colours",
    "dark": "light text on near-black",
    "light": "dark text on white",
    "high-contrast": "bold black on white, for a projector",
}


@lru_cache(maxsize=256)
def style_for(theme: str, roles: str, colours: int = 256) -> Style:
    """`roles` is a role, perhaps followed by "bold" or "reverse". `colours` is 0, 8 or 256."""
    words = [word for role in roles.split() for word in _TERMINAL.get(role, role).split()]
    if colours and theme in _PAINTED:
        paper, *inks = (f"color({number})" for number in _PAINTED[theme][colours])
        painted = dict(zip(_INKS, inks, strict=True))
        words = [f"{inks[0]} on {paper}", *(painted.get(word, word) for word in words)]
        if theme != "dark" and colours == 8:
            words.append("not bold")  # such terminals show bold black as grey
        elif theme == "high-contrast":
            words.append("bold")
    elif colours == 8:
        words = [_WITH_EIGHT.get(word, word) for word in words]
    style = Style.combine(map(Style.parse, ["none", *words]))
    return style if colours else style.without_color


@lru_cache(maxsize=256)
def codes_for(theme: str, roles: str, colours: int) -> str:
    """The escape sequence that selects a style, whatever was selected before."""
    codes = style_for(theme, roles, colours).render("|").partition("|")[0]
    return codes.replace("[", "[0;") if codes else "\x1b[m"
