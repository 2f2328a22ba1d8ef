"""Actors exported from Foundry VTT's twodsix and mgt2e systems."""

import json
import re
from typing import Any

from bot.engine import limits, statline
from bot.engine.books import Book
from bot.engine.commands.roster import Recruit
from bot.engine.refusal import Refusal
from bot.engine.statline import StatLine
from bot.engine.text import clean, key, shorten
from bot.sheets.cells import whole_number, within_limit

_TWODSIX = ("strength", "dexterity", "endurance", "intelligence", "education", "socialStanding")
_MGT2E = ("STR", "DEX", "END", "INT", "EDU", "SOC")
_MGT2E_SKILLS = {"guncombat": "Gun Combat", "heavyweapons": "Heavy Weapons", "vaccsuit": "Vacc Suit"}
_MOST_DEPTH = 50


def looks_like(text: str) -> bool:
    return re.match(r'\s*(?:\{|\[\s*[\[{\]"0-9])', text) is not None


def read(book: Book, text: str) -> list[Recruit]:
    document = _parse(text)
    if _at(document, "format") == "sickbay":
        raise Refusal("That is a whole campaign. Load it with /campaign import.")
    recruits: list[Recruit] = []
    for actor in document if isinstance(document, list) and document else [document]:
        recruits.append(_actor(book, actor))
        within_limit(recruits)
    return recruits


def _parse(text: str) -> Any:
    too_deep = Refusal("That JSON is nested too deeply to be a character. Export the actor again.")
    try:
        document = json.loads(text)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        where = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise Refusal(f"That JSON is broken{where}. Export the actor again.") from None
    level = [document]
    for _ in range(_MOST_DEPTH):
        nested = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        level = [inner for values in nested for inner in values]
    if level:
        raise too_deep
    return document


def _actor(book: Book, actor: Any) -> Recruit:
    system, name, kind = _system(actor), _at(actor, "name"), _at(actor, "type")
    if not (system and isinstance(name, str) and isinstance(kind, str)):
        raise Refusal("That JSON is not a Foundry actor. In Foundry, right-click the actor and pick Export Data.")
    recruit = Recruit(clean(name), StatLine(), npc=kind == "npc")
    called = shorten(recruit.name, limits.NAME)
    source, scores = _at(actor, "_stats", "systemId"), _mapping(system, "characteristics")
    if source in (None, "twodsix", "mgt2e") and kind not in ("traveller", "npc"):
        raise Refusal(f"{called} is a Foundry “{shorten(clean(kind), 30)}”, and only travellers and NPCs can be added.")
    if source not in (None, "twodsix", "mgt2e") or not scores.keys() & {*_TWODSIX, *_MGT2E}:
        made_by = f"Foundry's “{shorten(clean(str(source)), 30)}” system" if source else "another Foundry system"
        raise Refusal(f"{called} has no Traveller characteristics, or is from {made_by}. I read twodsix and mgt2e.")
    if not book.upp:
        raise Refusal(f"{called} is a 2D6 character, and this campaign is {book.title}. Its characters come as CSV.")
    items = (
        [item for item in _at(actor, "items") or () if isinstance(item, dict)]
        if isinstance(_at(actor, "items"), list)
        else []
    )
    try:
        armor = (
            _twodsix(book, recruit, system, items) if scores.keys() & set(_TWODSIX) else _mgt2e(book, recruit, system)
        )
    except Refusal as refusal:
        raise Refusal(f"{called}: {refusal}") from None
    if "armor" in book.scores:
        recruit.line.scores["armor"] = armor
    elif armor:
        recruit.left_out.append(f"armor {armor}")
    _gear(book, recruit, items)
    return recruit


def _twodsix(book: Book, recruit: Recruit, system: dict[str, Any], items: list[dict[str, Any]]) -> int:
    for name, theirs in zip(book.upp, _TWODSIX, strict=True):
        score = _mapping(system, "characteristics", theirs)
        recruit.line.scores[name] = _required(score, name)
        recruit.damage[name] = max(0, _number(score.get("damage"), f"{name}'s damage"))
    worn = []
    for item in items:
        name = clean(str(item.get("name", "")))
        if _kind(item) == "skills" and key(name) != "untrained":
            _skill(book, recruit, name, _required(_system(item), shorten(name, 30)))
        elif _worn(item):
            worn.append(_number(_system(item).get("armor"), "Armor"))
    return sum(worn) or _number(_at(system, "primaryArmor", "value"), "Armor")


def _mgt2e(book: Book, recruit: Recruit, system: dict[str, Any]) -> int:
    scores = recruit.line.scores
    for name in book.upp:
        score = _mapping(system, "characteristics", name)
        scores[name] = _required(score, name) + _number(score.get("augment"), f"{name}'s augment")
        recruit.damage[name] = max(0, _number(_at(system, "damage", name, "value"), f"{name}'s damage"))
    if recruit.npc and not any(recruit.damage.values()):
        # An NPC has one pool of hits. It lands as a hit would: on END, then on the higher of the others.
        hits = max(0, _number(_at(system, "hits", "damage"), "Damage"))
        for name in ("END", *sorted(("STR", "DEX"), key=lambda other: -scores[other])):
            recruit.damage[name] = min(hits, scores[name])
            hits -= recruit.damage[name]
    for identity, skill in _mapping(system, "skills").items():
        if _at(skill, "trained") in (True, "true"):
            name = clean(str(skill.get("label") or _MGT2E_SKILLS.get(identity, identity)))
            _skill(book, recruit, name, _number(skill.get("value"), shorten(name, 30)))
            for field, speciality in _mapping(skill, "specialities").items():
                if level := _number(_at(speciality, "value"), shorten(name, 30)):
                    _skill(book, recruit, f"{name} ({clean(str(speciality.get('label') or field))})", level)
    return _number(_at(system, "armour", "protection"), "Armor")


def _skill(book: Book, recruit: Recruit, name: str, level: int) -> None:
    """Below 0 is untrained."""
    if name and level >= 0:
        name = statline.skill_name(book, name)
        recruit.line.skills[name] = max(level, recruit.line.skills.get(name, 0))
    if len(recruit.line.skills) > limits.SHEET_ITEMS:
        raise Refusal(f"A sheet holds at most {limits.SHEET_ITEMS} skills.")


def _gear(book: Book, recruit: Recruit, items: list[dict[str, Any]]) -> None:
    for item in [item for item in items if _kind(item) != "skills" and not _worn(item)][: limits.SHEET_ITEMS]:
        name = shorten(clean(str(item.get("name", ""))), limits.NAME)
        kits = [gear for gear, aliases in book.gear.items() if any(key(word) in key(name) for word in (gear, *aliases))]
        recruit.line.gear |= dict.fromkeys(kits, 1)
        if name and not kits:
            recruit.left_out.append(name)


def _worn(item: dict[str, Any]) -> bool:
    return _kind(item) == "armor" and _system(item).get("equipped") in ("equipped", True)


def _kind(item: dict[str, Any]) -> str:
    return key(str(item.get("type")))


def _system(document: Any) -> dict[str, Any]:
    return _mapping(document, "system") or _mapping(document, "data")


def _at(document: Any, *path: str) -> Any:
    for step in path:
        document = document.get(step) if isinstance(document, dict) else None
    return document


def _mapping(document: Any, *path: str) -> dict[str, Any]:
    found = _at(document, *path)
    return found if isinstance(found, dict) else {}


def _required(holder: dict[str, Any], what: str) -> int:
    if holder.get("value") in (None, ""):
        raise Refusal(f"{what} has no value. Fill it in and export the actor again.")
    return whole_number(holder["value"], what)


def _number(value: object, what: str) -> int:
    return 0 if value in (None, "") else whole_number(value, what)
