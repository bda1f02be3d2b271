"""The glossary and the recipe, which are a key away in lessons and in practice."""

from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct


class Term(Struct, frozen=True):
    name: str
    means: str
    step: str  # the key of the step that introduces it
    pattern: str = ""  # finds it in a text, where its name would not


class Reference(Struct, frozen=True):
    recipe: str
    terms: tuple[Term, ...]

    def recipe_with(self, gradient_signs: bool) -> str:
        """A textbook leaves the delta's sign unturned, and subtracts."""
        if gradient_signs:
            return self.recipe.format(miss="out − desired", sign="−", name="−miss", goes="rises")
        return self.recipe.format(miss="desired − out", sign="+", name="miss", goes="falls")


@cache
def load_reference() -> Reference:
    return msgspec.toml.decode(Path(__file__).with_suffix(".toml").read_bytes(), type=Reference)
