"""The fight's panel: whose turn it is, this round's results, and how each fighter stands."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from bot.app.display.entries import condition_words
from bot.app.display.markup import bold, clip, escape, number, section, small, width
from bot.app.display.reply import fit
from bot.core import care
from bot.core.fight import NOBODY
from bot.core.game import Game
from bot.core.state import Character
from bot.core.text import split_number
from bot.features.characters.views import unbroken, waiting_hits
from bot.features.combat.commands.attacks import can_attack
from bot.features.combat.commands.morale import SIDE_NAMES, CombatMorale, shaken
from bot.features.combat.commands.taps import has_used_the_turn, yet_to_attack
from bot.features.combat.rules import order, weapons
from bot.features.combat.rules.order import Mark, Place
from bot.features.medicine.rules import planner

# What the fighters' rows may take of a message. The round's results have the rest.
ROSTER = 1300
_ROW_WIDTH = 300
_MOST_WAITING = 2
_MOST_IN_A_ROW = 8
_MARKS: dict[Mark, str] = {"done": "✓", "acting": "▶", "waiting": "○", "surprised": "○", "holding": "○"}
_DOWN = "✗"
_THE_PARTY = NOBODY - 1
_SHORTEST_RUN = 3


def title(game: Game) -> str:
    turn = whose_turn(game)
    return f"Round {order.require_order(game).round}" + (f" · {turn}" if turn else "")


def whose_turn(game: Game) -> str | None:
    """Say whose turn it is. Return None where there are no turns, or players must not know that it is anyone's."""
    present, acting = order.require_order(game), order.acting(game)
    if acting:
        return f"{escape(acting.name)}'s turn"
    return "the referee's turn" if order.has_a_turn(present) and present.acting not in present.ready else None


def short_names(names: Sequence[str]) -> str:
    """List names briefly: Guard 1, Guard 2 and Guard 3 become Guard 1–3."""

    def run(placed: tuple[int, str]) -> tuple[str | None, int]:
        stem, number = split_number(placed[1])
        return (stem, number - placed[0]) if number else (None, placed[0])

    parts: list[str] = []
    for _, group in groupby(enumerate(names), run):
        run_names = [name for _, name in group]
        is_a_run = len(run_names) >= _SHORTEST_RUN
        parts += (
            [f"{unbroken(run_names[0])}–{split_number(run_names[-1])[1]}"] if is_a_run else map(unbroken, run_names)
        )
    return ", ".join(parts)


def roster(game: Game, places: Sequence[Place], room: int = ROSTER) -> list[str]:
    """A row for each fighter, or run of fighters who stand alike. If there are too many it begins at the turn."""
    waiting = [clip(line, _ROW_WIDTH) for line in waiting_hits(game, _MOST_WAITING)]
    # One fighter's own row needs neither.
    opening, closing = ([_heading(game)], [*_advice(game), *waiting]) if len(places) > 1 else ([], waiting)
    all_rows, room = list(_rows(game, places)), room - sum(width(line) + 1 for line in (*opening, *closing))
    if sum(width(text) + 1 for text, _, _ in all_rows) <= room:
        return [*opening, *(text for text, _, _ in all_rows), *closing]
    start = next((place for place, (_, _, mark) in enumerate(all_rows) if mark == "acting"), 0)
    kept, left_out = list[str](), 0
    for text, count, _ in (*all_rows[start:], *all_rows[:start]):
        room -= width(text) + 1
        if room < _ROW_WIDTH // 4 and kept:
            left_out += count
        else:
            kept.append(text)
    return [*opening, *kept, *([f"… and {left_out} more. Details has them all."] if left_out else []), *closing]


def aftermath(game: Game, fought: Iterable[int]) -> list[str]:
    """How a fight has left those whom the players know of: the party's hurt, and then the NPCs who are down."""
    party, fallen = list[tuple[bool, bool, str]](), dict[str, list[str]]()
    for fighter in filter(None, map(game.read, sorted(fought))):
        state = "dead" if fighter.dead else condition_words(game.conditions(fighter))
        if not fighter.npc:
            if parts := [*([bold(state)] if state else []), *([] if fighter.dead else _scores(game, fighter))]:
                party.append((not fighter.dead, game.conscious(fighter), " · ".join([unbroken(fighter.name), *parts])))
        elif fighter.known and not game.conscious(fighter):
            fallen.setdefault(state, []).append(fighter.name)
    hurt = [row for *_, row in sorted(party)]
    down = [f"{short_names(names)} · {state}" for state, names in fallen.items()]
    lines = [*section("The party", hurt), *section("NPCs who are down", down)]
    return fit([clip(line, _ROW_WIDTH) for line in lines], ROSTER // 2, "… /status has the rest.")[0]


def rows(game: Game, places: Sequence[Place]) -> list[str]:
    return [text for text, _, _ in _rows(game, places)]


def _rows(game: Game, places: Sequence[Place]) -> Iterator[tuple[str, int, Mark]]:
    """Each row, how many fighters it is for, and its mark."""

    def alike(place: Place) -> tuple[str, str, Mark, int]:
        character = game.read(place.who)
        if character is None:
            return _MARKS[place.mark], "", place.mark, NOBODY
        conditions = game.conditions(character)
        unable = bool(conditions and place.mark != "acting" and order.cannot_act(game, character))
        down = unable and not _has_a_last_attack(game, character, place.mark)
        mark = "done" if down else place.mark
        state = _state(game, character, place.mark, conditions)
        # A player character's scores and weapon are theirs alone, and the sides never share a row.
        apart = 0 if character.npc else place.who if state else _THE_PARTY
        return _DOWN if down else _MARKS[mark], state, mark, apart

    for (sign, state, mark, _), run in groupby(places, alike):
        everyone = [fighter.name if (fighter := game.read(place.who)) else "The referee" for place in run]
        for first in range(0, len(everyone), _MOST_IN_A_ROW):
            names = short_names(row_names := everyone[first : first + _MOST_IN_A_ROW])
            yield (
                clip(f"{sign} {bold(names) if mark == 'acting' else names}{state}", 2 * _ROW_WIDTH),
                len(row_names),
                mark,
            )


def _has_a_last_attack(game: Game, character: Character, mark: Mark) -> bool:
    """Whether someone who was felled in a round without turns still has its attack."""
    waits = mark == "waiting" and order.require_order(game).acting is None
    return waits and bool(order.cannot_act(game, character)) and can_attack(game, character)


def _state(game: Game, character: Character, mark: Mark, conditions: list[str]) -> str:
    last = ["can still attack this round"] if conditions and _has_a_last_attack(game, character, mark) else []
    if character.dead:
        return "".join(f" · {part}" for part in ("dead", *last))
    readable, situation = game.actor.sees_all or not character.npc, character.situation
    parts = [condition_words(conditions)] if conditions else []
    if readable:
        parts += _scores(game, character)
    if not conditions or game.conscious(character):
        parts += {"surprised": ["surprised"], "holding": ["in ambush"]}.get(mark, [])
        if readable and (mark == "acting" or game.actor.sees_all or order.require_order(game).acting is None):
            parts += _arms(game, character)
        if situation.aim:
            parts.append(f"aim\xa0+{situation.aim}")
        if situation.reacted:
            parts.append(f"reacted\xa0×{situation.reacted}" if situation.reacted > 1 else "reacted")
        if situation.cover:
            parts.append(escape(situation.cover))
        if situation.prone:
            parts.append("prone")
        if situation.range:
            parts.append(_distance(situation.range))
    parts += last
    if character.side != ("npcs" if character.npc else "party"):
        parts.append("with the party" if character.npc else "against the party")
    return "".join(f" · {part}" for part in parts)


def _scores(game: Game, character: Character) -> list[str]:
    """List the scores that are not at their full value. A referee sees all of an NPC's."""
    bars, shown, full = game.book_for(character).bars, character.shown, character.sheet.scores
    listed = [name for name in shown if shown[name] != full[name] or (character.npc and name in bars)]
    figures = (
        f"{name}\xa0{number(shown[name])}" + (f"/{full[name]}" if shown[name] != full[name] else "") for name in listed
    )
    return [", ".join(figures)] if listed else []


def _arms(game: Game, character: Character) -> list[str]:
    weapon = weapons.in_hand(game, character)
    left, size = weapons.rounds_left(game, character, weapon), weapons.magazine(game, character, weapon)
    count = f"\xa0{left}/{size}" if size else f"\xa0×{weapon.count}" if weapon.count is not None else ""
    stance = character.stance
    mode = [stance.mode] if stance.mode and stance.mode in game.rules.modes(game, weapon) else []
    defense = {"dodge": ["dodges"], "parry": ["parries"], "both": ["dodges or parries"]}.get(stance.defense, [])
    return [f"{escape(weapon.name)}{count}", *mode, *defense]


def _distance(apart: str) -> str:
    return (f"range {escape(apart)}" if apart[0].isdigit() else f"{escape(apart)} range").replace(" ", "\xa0")


def _heading(game: Game) -> str:
    """The line that separates the fighters' rows from the results above them."""
    present = order.require_order(game)
    name = bold("Fighters" if present.acting is None else "Order")
    return f"{name} · {_distance(present.range)}" if present.range else name


def _advice(game: Game) -> Iterator[str]:
    """What to do next, where no control in view says it."""
    present = order.require_order(game)
    seen = [fighter for fighter in order.fighters(game) if not order.is_unseen_ambusher(present, fighter)]
    won = len({fighter.side for fighter in seen}) == 2 and not all(
        any(fighter.side == side and game.conscious(fighter) for fighter in seen) for side in SIDE_NAMES
    )
    dying = [
        fighter
        for fighter in seen
        if not fighter.npc and care.dying(game, fighter) and not care.in_procedure(game, fighter)
    ]
    saveable = [patient.name for patient in dying if planner.party_could_save(game, patient)]
    at_once = [patient.name for patient in dying if planner.party_could_save(game, patient, medic=present.acting)]
    if at_once:
        yield clip(_pick_hint(f"To save {short_names(at_once)}", "Treat"), _ROW_WIDTH)
    if later := [name for name in saveable if name not in at_once]:
        yield clip(f"To save {short_names(later)}, pick {bold('Treat')} on a medic's turn.", _ROW_WIDTH)
    if beyond_help := [patient.name for patient in dying if patient.name not in saveable]:
        yield clip(f"Nobody here has the skill and kit to save {short_names(beyond_help)}.", _ROW_WIDTH)
    if holding := [fighter.name for fighter in seen if fighter.situation.hold is not None]:
        yield clip(f"{short_names(holding)} won a grapple. {bold('The winner moves first')}, below.", _ROW_WIDTH)
    if won:
        yield _pick_hint("One side is down", "End the fight")
    elif present.acting is None:
        begun = any(fighter.situation.attacked == present.round for fighter in seen)
        if not begun and CombatMorale.command in game.book.takes and any(shaken(game, side) for side in SIDE_NAMES):
            # The throw is usually secret, and so changes nothing here. This must read as well after it as before.
            yield small("A side with a quarter down throws Morale once a round. It is under Something else.")
        if yet_to_attack(game) and any(order.is_surprised(game, fighter) for fighter in seen):
            yield small("Only those who are not surprised can attack.")
        elif yet_to_attack(game):
            yield small(f"Everyone marked {_MARKS['waiting']} can attack, in any order.")
        else:
            yield f"All have attacked. The referee presses {bold('Next round')}."
    elif has_used_the_turn(game) and (acting := order.acting(game)):
        yield small(f"{unbroken(acting.name)} has attacked. Pass ends the turn.")


def _pick_hint(why: str, label: str) -> str:
    return f"{why}: Something else\xa0→\xa0{bold(label)}"
