"""Foes made on the spot, from a line such as `3 thugs, 2 elite guards with rifles`."""

import re
from typing import NamedTuple

from bot.core import limits, names
from bot.core.game import Game
from bot.core.refusal import Refusal
from bot.core.sheet import statline, writing
from bot.core.sheet.model import Sheet
from bot.core.state import C, Character
from bot.core.text import fold, has_words, nearest, split_number, squeeze, straighten
from bot.features.characters import counting, joining, stock
from bot.features.combat import events

_MOST_NAME_WORDS = 4
_DICE = re.compile(r"(?i)(?:\d{1,3}d\d{0,3}|d\d{1,3})(?: ?[+-] ?\d{1,3})?(?= )")


class Group(NamedTuple):
    """So many NPCs of one name and sheet. `built_as` is the type, if their name is not its own."""

    how_many: int
    name: str
    sheet: Sheet
    body: str
    built_as: str = ""


def add(game: Game[C], typed: str) -> list[tuple[Group, list[C]]]:
    """Add the NPCs, whom the players have not yet met."""
    groups = [_read_group(game, text) for text in _split(typed)]
    if not groups:
        raise Refusal("Name the foes, as in foes:3 thugs.")
    wanted, room = sum(group.how_many for group in groups), limits.CHARACTERS - len(game.campaign.characters)
    if wanted > room:
        raise Refusal(f"“{typed}” is {wanted:,} NPCs, and the campaign has room for {room}. Nobody was added.")
    added = []
    for group in groups:
        group_names = joining.numbered(game, group.name, group.how_many, lone_unnumbered=True)
        foes = [joining.add(game, name, group.sheet, None, group.body, is_a_copy=True) for name in group_names]
        added.append((group, foes))
    return added


def by_name(added: list[tuple[Group, list[C]]]) -> dict[str, list[C]]:
    return {
        group.name: [foe for other, foes in added if other.name == group.name for foe in foes] for group, _ in added
    }


def tell_the_referee(game: Game[C], added: list[tuple[Group, list[C]]]) -> None:
    """Report the new foes' sheets. Call it once it is settled which of them the players meet."""
    for name, foes in by_name(added).items():
        _hide_the_unmet(game, name, [foe for foe in foes if foe.known])
    for group, foes in added:
        _report(game, group, foes)


def _hide_the_unmet(game: Game[C], name: str, seen: list[C]) -> None:
    """Ruling: a first guard called Guard 3 would give away two who are unmet, so those take the later numbers."""
    kin = [npc for npc in game.characters if npc.npc and npc.name != kind_of(npc) and fold(kind_of(npc)) == fold(name)]
    new = {foe.id for foe in seen}
    last_met = max((_number(npc) for npc in kin if npc.known and npc.id not in new), default=0)
    unmet = [npc for npc in kin if not npc.known and _number(npc) > last_met]
    if not (seen and unmet) or min(map(_number, unmet)) > max(_number(foe) for foe in seen):
        return
    for number, npc in enumerate([*seen, *sorted(unmet, key=_number)], last_met + 1):
        before, game.edit(npc.id).name = npc.name, f"{kind_of(npc)} {number}"
        if npc.id not in new:
            game.report(events.Renumbered(before=before), game.edit(npc.id))


def _number(npc: Character) -> int:
    return split_number(npc.name)[1]


def kind_of(character: Character) -> str:
    """A name without its number: Thug for Thug 2."""
    return split_number(character.name)[0]


def _split(typed: str) -> list[str]:
    """Groups are separated by commas, semicolons, or `and` before a count. `, in cloth` is part of its group."""
    count = counting.count_pattern().replace("|an|a|", "|")
    gear_follows = "(?:(?:each|both|all) )?(?:with|without|w/|in|wearing|carrying|armed with) "
    between = rf"(?i)[,;] ?+(?!{gear_follows})(?:and )?| (?:and|&|\+|plus) (?={count})"
    groups: list[str] = []
    for text in re.split(between, squeeze(straighten(typed)).rstrip(".!?")):
        first, *others = _split_at_a(text.strip())
        if groups and _is_more_gear(groups[-1], first):
            groups[-1] += f"{',' if stock.describe(groups[-1]).gear else ' with'} {first}"
        elif groups and stock.experience_named(first):
            how_many, name = counting.split_count(groups[-1])
            groups[-1] = f"{how_many} {first} {name}" if how_many is not None else f"{first} {name}"
        else:
            groups.append(first)
        groups += others
    return [text.strip() for text in groups if has_words(text)]


def _is_more_gear(group: str, text: str) -> bool:
    """Whether this is the `cloth` of `2 guards with rifles, cloth`. With `a` before it, it may be someone's name."""
    return stock.is_gear(text) and (bool(stock.describe(group).gear) or not re.match(r"(?i)an? ", text))


def _split_at_a(text: str) -> list[str]:
    """Split `2 thugs with clubs and a guard`, but not `a guard with mesh and a rifle`."""
    groups: list[str] = []
    for part in re.split(r"(?i) (?:and|&) (?=an? )", text):
        if groups and stock.describe(groups[-1]).gear and stock.is_gear(part):
            groups[-1] += f" and {part}"
        else:
            groups.append(part)
    return groups


def _read_group(game: Game[C], text: str) -> Group:
    if (dice := _DICE.match(text)) and not _npc_called(game, text):
        raise Refusal(f"Dice are not a count. Roll {dice[0]} with /roll, and give the number: 3{text[dice.end() :]}.")
    count, rest = (None, text) if _npc_called(game, text) else counting.split_count(text)
    one = counting.singular(rest)
    is_own = _npc_called(game, rest) or _npc_called(game, one) or _npc_of_the_kind(game, one)
    described = stock.Described(rest) if is_own else stock.describe(rest)
    if count is None:
        count, name = counting.split_count(described.name)
        described = stock.Described(name, described.experience, described.gear)
    typed, book = described.name, game.book
    name = (
        typed
        if _npc_called(game, typed) or (count == 1 and not stock.type_named(book, typed))
        else counting.singular(typed)
    )
    if count is None and name != typed:
        raise Refusal(f"How many is “{text}”? Put a number first, as in 3 thugs, or 1 for a single one.")
    if count == 0:
        raise Refusal(f"“{text}” is nobody. Give a count of 1 or more.")
    kind, gear = stock.type_named(book, name), stock.read_gear(book, described.gear)
    model = _npc_called(game, name) or (None if kind else _npc_of_the_kind(game, name))
    if model and not (kind and described.experience):
        if described.experience:
            raise Refusal(f"{model.name} has a sheet already, so leave out “{described.experience}”.")
        return Group(count or 1, kind_of(model), _rearmed(game, model, gear), model.body)
    if not _is_a_name(game, name):
        raise Refusal(f"I can't read “{text}” as foes. Write a count and a kind, as in 3 thugs with daggers.")
    built_as = stock.type_ending(book, name) or stock.plainest()
    experience = described.experience or stock.experience_named(name)
    line = statline.read(book, stock.stat_line(book, built_as, experience, gear), whole=True)
    sheet = game.rules.write_sheet(book.of_body(line.body), None, line)
    return Group(count or 1, name[0].upper() + name[1:], sheet, line.body, "" if kind else built_as)


def _is_a_name(game: Game[C], name: str) -> bool:
    """Whether this is only a name. `One thug` and `thugs at close range` hold something more that was not read."""
    words = name.lower().split()
    return not (
        not 0 < len(words) <= _MOST_NAME_WORDS
        or re.search(r"[\d*()]", name)
        or re.match(counting.count_pattern(), name, re.IGNORECASE)
        or set(words) & set(counting.words()["stray"])
        or any(counting.singular(word) != word and stock.type_named(game.book, word) for word in words[:-1])
    )


def _npc_called(game: Game[C], name: str) -> C | None:
    npcs = (character for character in game.characters if character.npc)
    return next((npc for npc in npcs if fold(name) in (fold(npc.name), names.by_id(npc.id))), None)


def _npc_of_the_kind(game: Game[C], name: str) -> C | None:
    return next((npc for npc in game.characters if npc.npc and fold(kind_of(npc)) == fold(name)), None)


def _rearmed(game: Game[C], model: C, gear: stock.Gear) -> Sheet:
    """A copy's sheet. A weapon that is given is the one in hand, and armor that is given is all that is worn."""
    book, sheet = game.book_for(model), model.sheet
    if gear == stock.Gear():
        return sheet
    attack = sheet.weapons[0].bonus if sheet.weapons else 0
    bare = {"weapons": ()} if gear.weapon is not None else {}
    if gear.armor is not None:
        bare |= {"armor": ()}
        sheet = sheet.model_copy(
            update={"scores": sheet.scores | dict.fromkeys(sheet.scores.keys() & {"armor", "AR"}, 0)}
        )
    line = statline.read(book, f"Weapons and armor: {stock.gear_line(book, gear, attack)}")
    return game.rules_for(model).write_sheet(book, sheet.model_copy(update=bare), line)


def _report(game: Game[C], group: Group, foes: list[C]) -> None:
    parts = writing.parts(game.book_for(foes[0]), group.sheet)
    near = (
        nearest(group.name.lower(), stock.types(game.book), most=1, likeness=0.75)
        if group.built_as == stock.plainest()
        else []
    )
    added = events.FoesAdded(
        who_they_are=foes[0].name + (f" to {foes[-1].name.rpartition(' ')[2]}" if foes[1:] else ""),
        sheet=", ".join(item for items in parts.values() for item in items),
        built_as=group.built_as,
        near=next(iter(near), ""),
    )
    with game.secretly():
        game.report(added, foes[0])
