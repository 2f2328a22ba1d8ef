"""Each rule set's vocabulary and numbers, from `data/rules`."""

import tomllib
from functools import cached_property
from typing import Any

from pydantic import BaseModel

import data
from bot.engine.refusal import Refusal
from bot.engine.text import key, listing


class Score(BaseModel, frozen=True, extra="forbid"):
    """A number on a sheet. One that is `tracked` also has a present value, never below `floor`."""

    aliases: tuple[str, ...] = ()
    least: int = 0
    most: int
    default: int | None = None
    tracked: bool = True
    floor: int = 0


class Book(BaseModel, frozen=True, extra="forbid"):
    name: str
    title: str
    short_title: str
    example: str
    round: int
    medical: str
    surgery: str = "surgery"
    hospital_doctor: int
    autodoc: int | None = None
    upp: tuple[str, ...] = ()
    bars: tuple[str, ...]
    hit_locations: tuple[str, ...]
    saves: tuple[str, ...] = ()
    hindrances: tuple[str, ...] = ()
    tasks: tuple[str, ...]
    takes: frozenset[str]
    scores: dict[str, Score]
    gear: dict[str, tuple[str, ...]]
    feats: dict[str, tuple[str, ...]] = {}
    specialties: dict[str, str] = {}
    # Whether skills have specialities, and those that this book writes as skills of their own.
    specialities: bool = False
    cascades: dict[str, tuple[str, ...]] = {}
    numbers: dict[str, Any]

    @cached_property
    def tracked(self) -> tuple[str, ...]:
        return tuple(name for name, score in self.scores.items() if score.tracked)

    @cached_property
    def cascade_of(self) -> dict[str, str]:
        """The key of the skill that each speciality belongs to, by the speciality's key."""
        return {key(name): key(parent) for parent, names in self.cascades.items() for name in names}

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {key(word): name for name, score in self.scores.items() for word in (name, *score.aliases)}

    def score_named(self, typed: str) -> str | None:
        return self._spellings.get(key(typed))

    def score_among(self, typed: str, allowed: tuple[str, ...], option: str) -> str:
        name = self.score_named(typed)
        if name is None or name not in allowed:
            raise Refusal(f"“{typed}” won't do for {option}. Use {listing(allowed)}.")
        return name


def _table(name: str) -> dict[str, Any]:
    table = tomllib.loads(data.read(f"rules/{name}.toml"))
    inherited = _table(table.pop("like")) if "like" in table else {}
    return inherited | table | {"name": name}


BOOKS = {name: Book(**_table(name)) for name in ("classic", "t20", "cepheus", "mongoose")}
