"""The glossary and the recipe, which are a key away in lessons and in practice."""

from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from xortui.explain.notation import Notation


class Term(Struct, frozen=True):
    name: str
    means: str
    step: str  # the key of the step that introduces it
    pattern: str = ""  # finds it in a text, where its name would not


class Reference(Struct, frozen=True):
    recipe: str
    terms: tuple[Term, ...]

    def recipe_in(self, notation: Notation) -> str:
        words = {"miss": "desired − out", "sign": "+", "name": "miss", "goes": "falls"}
        if notation.is_gradient:  # a textbook leaves the delta's sign unturned, and subtracts
            words = {"miss": "out − desired", "sign": "−", "name": "−miss", "goes": "rises"}
        if notation.file.thresholds:
            return self.recipe.format(**words, offset="threshold", joins="−", one="(−1)")
        return self.recipe.format(**words, offset="bias", joins="+", one="1")


@cache
def load_reference() -> Reference:
    return msgspec.toml.decode(Path(__file__).with_suffix(".toml").read_bytes(), type=Reference)
