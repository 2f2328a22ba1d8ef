"""The words for each kind of event, timer and remark, from `data/phrases.toml`."""

import tomllib
from collections.abc import Mapping
from functools import cache
from string import Formatter

from pydantic import BaseModel

import data
from bot.engine.calendar import span
from bot.engine.text import counted
from bot.present.markup import escape, number
from bot.present.reply import Tone


class Phrase(BaseModel, frozen=True, extra="forbid"):
    """The first of `say` whose facts are all known is the headline. Each such line of `more` follows it."""

    say: tuple[str, ...]
    more: tuple[str, ...] = ()
    several: str = ""
    tally: str = ""
    tone: Tone = "plain"
    aside: bool = False
    on_npc: bool = False


_TABLES = tomllib.loads(data.read("phrases.toml"))
EVENTS = {kind: Phrase(**table) for kind, table in _TABLES["events"].items()}
TIMERS: dict[str, str] = _TABLES["timers"]
REMARKS: dict[str, str] = _TABLES["remarks"]


def phrase(kind: str) -> Phrase:
    """An imported journal may hold a kind that has no words here."""
    return EVENTS.get(kind, EVENTS["changed"])


def fill(template: str, facts: Mapping[str, object]) -> str | None:
    """None if a fact is missing or empty. `{x:span}` is a length of time, and `{x:#day}` a count of days."""
    text = ""
    for literal, name, form in _parsed(template):
        text += literal
        if name is None:
            continue
        value = facts.get(name, "")
        if value == "":
            return None
        if not isinstance(value, int):
            text += escape(value)
        elif form == "span":
            text += span(value)
        else:
            text += counted(value, form[1:]) if form else number(value)
    return text


def first(templates: tuple[str, ...], facts: Mapping[str, object]) -> str:
    return next((text for template in templates if (text := fill(template, facts))), "Something changes")


@cache
def _parsed(template: str) -> list[tuple[str, str | None, str | None]]:
    return [(literal, name, form) for literal, name, form, _ in Formatter().parse(template)]
