"""Stock characters: a type, an experience and any gear, such as `elite guard with a rifle`, as a sheet."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import data
from bot.core.books import BOOKS, Book
from bot.core.refusal import Refusal
from bot.core.sheet import arms, equipment
from bot.core.text import key, listing, nearest, squeeze
from bot.features.characters import counting

_BEFORE_GEAR = re.compile(r"(?i),? (?:(?:each|both|all) )?(?:armed with|with|in|wearing|carrying) ")
_BETWEEN_GEAR = re.compile(r"(?i),? (?:and|&|armed with|with|in|wearing|carrying) |, ")
_NO_WEAPON = ("noweapon", "noweapons", "nothing", "barehands", "fists")
_USUAL_SCORE = 7


@dataclass(frozen=True)
class Described:
    """Someone as they were typed. `name` is without the experience, and `gear` is not yet looked up."""

    name: str
    experience: str | None = None
    gear: tuple[str, ...] = ()


@dataclass(frozen=True)
class Gear:
    """A weapon and armor from the rule set's tables. None is the type's own, and an empty name is none at all."""

    weapon: str | None = None
    armor: str | None = None


def describe(text: str) -> Described:
    text = re.sub(r"(?i) without (?:any )?", " with no ", re.sub(r"(?i) w/ ?", " with ", squeeze(text)))
    name, *after = _BEFORE_GEAR.split(text, maxsplit=1)
    words, gear = name.split(), _BETWEEN_GEAR.split(after[0]) if after else []
    if words[1:] and words[0].lower() == "unarmed":
        gear.append("no weapon")
    # A last word is the name itself, as in `Imperial regular`, unless it is in brackets.
    places = [*range(len(words) - 1), *([len(words) - 1] if words[1:] and words[-1].startswith("(") else [])]
    for place in places:
        if experience := experience_named(words[place]):
            return Described(" ".join(words[:place] + words[place + 1 :]), experience, tuple(gear))
    return Described(name, None, tuple(gear))


def experience_named(word: str) -> str | None:
    said = word.lower().strip("()")
    return next((step for step, row in _file()["experience"].items() if said in (step, *row["also"])), None)


def types(book: Book) -> list[str]:
    return [*_file()["types"], *_file()["beasts"][_rules(book, "beasts")]]


def type_named(book: Book, name: str) -> str | None:
    """The type that has this name, in the singular or the plural."""
    spellings = {key(kind): kind for kind in types(book)}
    spellings |= {key(other): kind for kind, row in _file()["types"].items() for other in row.get("also", ())}
    spellings |= {key(other): kind for kind, others in _file()["other_beasts"].items() for other in others}
    return spellings.get(key(name)) or spellings.get(key(counting.singular(name)))


def type_ending(book: Book, name: str) -> str | None:
    """The type that a longer name ends in, as `Vargr pirate` and `ex-marine` do."""
    words = re.split(r"[ -]", name)
    return next(filter(None, (type_named(book, " ".join(words[start:])) for start in range(len(words)))), None)


def plainest() -> str:
    return str(_file()["plainest"])


def experiences() -> list[str]:
    return list(_file()["experience"])


def read_gear(book: Book, typed: Iterable[str]) -> Gear:
    gear = Gear()
    for text in typed:
        slot, name = _find_gear(book, text)
        if getattr(gear, slot) is not None:
            raise Refusal(f"Give one {slot} here, not “{text}” as well. /character edit adds more afterwards.")
        gear = replace(gear, **{slot: name})
    return gear


def is_gear(text: str) -> bool:
    """Whether any rule set has a weapon or armor of this name."""
    for book in BOOKS.values():
        with suppress(Refusal):
            return bool(_find_gear(book, _BETWEEN_GEAR.split(text)[0]))
    return False


def stat_line(book: Book, kind: str, experience: str | None, gear: Gear, scores: str | None = None) -> str:
    """A stock sheet, as it could be typed. Any `scores` take the place of its own."""
    experience = experience or _file()["usual_experience"]
    step, d20 = _file()["experience"][experience], _file()["no_tables"]["experience"][experience]
    if beast := _file()["beasts"][_rules(book, "beasts")].get(kind):
        if gear != Gear() or scores:
            raise Refusal(f"A {kind} has its own scores, teeth and hide. /character edit changes them afterwards.")
        return str(beast).format(skill=step["skill"], attack=d20["attack"] + 2)
    row, names = _file()["types"][kind], _file()["names"].get(_rules(book, "names"), {})
    weapon = names.get(row.get("weapon"), row.get("weapon", "")) if gear.weapon is None else gear.weapon
    armor = row.get("armor", "") if gear.armor is None else gear.armor
    skills = list(filter(None, (names.get(skill, skill) for skill in row["skills"])))
    held = arms.weapon(book, weapon)
    if held:
        skills.insert(0, held.skill or ("Brawling" if held.row == "club" else held.name))
    level = step["skill"] if book.tables else d20["ranks"]
    parts = {
        "Scores": scores or (_upp(step["added"], gun=bool(held and held.gun)) if book.upp else d20["sheet"]),
        "Skills": ", ".join(f"{skill} {level}" for skill in skills),
        "Weapons and armor": gear_line(book, Gear(weapon, armor), d20["attack"]),
        "Gear": ", ".join(row.get("gear", ())),
    }
    return "; ".join(f"{label}: {text}" for label, text in parts.items() if text)


def gear_line(book: Book, gear: Gear, attack: int) -> str:
    """The gear as it could be typed on a sheet. T20 writes the `attack` bonus with the weapon."""
    weapon, armor = gear.weapon, gear.armor
    if not book.tables:
        weapon = weapon and f"{weapon.capitalize()} ({attack:+}, {_file()['no_tables']['weapons'][weapon]})"
        armor = armor and f"AR {_file()['no_tables']['armor'][armor]}"
    return ", ".join(filter(None, (weapon, armor)))


def gear_names(book: Book) -> dict[str, list[str]]:
    """The names of the weapons, and of the armor, that a stock character can be given."""
    if not book.tables:
        return {"weapon": list(_file()["no_tables"]["weapons"]), "armor": list(_file()["no_tables"]["armor"])}
    weapons, armor = arms.weapons(book.tables).values(), arms.armors(book.tables).values()
    return {"weapon": [models[0].name for models in weapons], "armor": [models[0].name for models in armor]}


def _find_gear(book: Book, text: str) -> tuple[str, str]:
    """Whether this is a weapon or armor, and its name in the tables, with any tech level."""
    if key(text) in (*_NO_WEAPON, "noarmor", "noarmour"):
        return "weapon" if key(text) in _NO_WEAPON else "armor", ""
    name, tl = equipment.without_tl(re.sub(r"(?i)^(?:an?|the|their) ", "", text))
    known, renamed = gear_names(book), _file()["names"].get(_rules(book, "names"), {})
    for spelling in (name.lower(), counting.singular(name).lower(), re.sub(r"(?i) armou?r$", "", name).lower()):
        wanted = arms.name_key(renamed.get(spelling) or counting.words()["gear"].get(spelling, spelling))
        for slot, listed in known.items():
            if match := next((one for one in listed if arms.name_key(one) == wanted), None):
                return slot, f"{match} TL{tl}" if tl and book.tables else match
    everything = [*known["weapon"], *known["armor"]]
    near = nearest(counting.singular(name).lower(), everything, likeness=0.3) or everything[1:4]
    raise Refusal(f"{book.title} has no weapon or armor called “{text}”. The nearest are {listing(near, 'and')}.")


def _upp(added: list[int], *, gun: bool) -> str:
    order = ("DEX", "END", "STR") if gun else ("STR", "END", "DEX")
    extra = dict(zip(order, added, strict=False))
    return ", ".join(
        f"{name} {_USUAL_SCORE + extra.get(name, 0)}" for name in ("STR", "DEX", "END", "INT", "EDU", "SOC")
    )


def _rules(book: Book, table: str) -> str:
    """The name under which a table has this rule set. A new rule set with no beasts has its engine's."""
    return (
        book.name
        if book.name in _file()[table] or (table == "names" and book.name in _file()["beasts"])
        else book.engine
    )


def _file() -> dict[str, Any]:
    return data.tables("stock.toml")
