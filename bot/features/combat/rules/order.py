"""The order of turns in a fight: initiative, whose turn it is, and the order as one reader may see it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from bot.core import conditions
from bot.core.dice.rolls import Modifier, nonzero
from bot.core.fight import NOBODY, Order
from bot.core.game import Game
from bot.core.refusal import Refusal
from bot.core.state import C, Campaign, Character
from bot.core.text import fold
from bot.features.checks.rules.gathering import gather
from bot.features.combat import events

# Looser than `split_number`, so that Guard1 and Guard #2 are one group as well.
_FINAL_NUMBER = re.compile(r" ?#?\d{1,9}$")

Mark = Literal["done", "acting", "waiting", "surprised", "holding"]


def squads(newcomers: Sequence[Character], ready: Sequence[int]) -> dict[int, int]:
    """Map each NPC whose name ends in a number to the first whose name differs only in that. Ambushers roll apart."""
    firsts: dict[tuple[str, bool], int] = {}
    return {
        newcomer.id: firsts.setdefault((_FINAL_NUMBER.sub("", fold(newcomer.name)), newcomer.id in ready), newcomer.id)
        for newcomer in newcomers
        if newcomer.npc and _FINAL_NUMBER.search(newcomer.name)
    }


def roll(game: Game[C], characters: Sequence[C]) -> None:
    """Roll initiative for these characters. A squad rolls once, with the DM of its first member."""
    order = game.scene.order
    assert order
    scores, of_squads = dict(order.scores), dict[int, int]()
    sizes = Counter(order.squads.get(character.id, character.id) for character in characters)
    for character in characters:
        squad = order.squads.get(character.id, character.id)
        check = game.rules.initiative(game, character, order.round == 1 and character.id in order.ready)
        lasting = nonzero(
            Modifier(order.dms.get(character.id, 0), "dm"), Modifier(order.tactics.get(character.side, 0), "Tactics")
        )
        if check and squad not in of_squads:
            temporary = gather(game, character, "initiative")
            rolled = game.roll(replace(check, modifiers=(*check.modifiers, *temporary, *lasting)))
            # A drug or a condition counts for as long as it lasts, so it is added afresh each turn.
            of_squads[squad] = rolled.total - sum(value for value, _ in (*temporary, *lasting))
            game.report(events.Initiative(others=sizes[squad] - 1 or None), game.edit(character.id), rolled)
        scores[character.id] = of_squads[squad] + sum(value for value, _ in lasting) if check else 0
    game.scene.order = order.but(scores=scores)


def require_order(game: Game[C]) -> Order:
    if game.scene.order is None:
        raise Refusal("That needs a fight with turns and rounds. A referee begins one with /combat start.")
    return game.scene.order


def require_fighter(game: Game[C], character: C) -> None:
    if character.id not in require_order(game).scores:
        raise Refusal(f"{character.name} is not in the fight. A referee brings them in with /combat start.")


def acting(game: Game[C]) -> C | None:
    """Whoever's turn it is, to read and never to change."""
    return game.read(game.scene.order.acting) if game.scene.order else None


def fighters(game: Game[C]) -> list[C]:
    """Everyone in the fight, in the order they were added, to read and never to change."""
    return list(filter(None, map(game.read, sorted(game.scene.order.scores)))) if game.scene.order else []


def is_unseen_ambusher(order: Order, character: Character) -> bool:
    """Whether this is an ambusher whom the players have not seen."""
    return not character.known and character.id in order.ready


def holding_fire(game: Game[C]) -> list[C]:
    """The unseen ambushers who could attack at any time, other than one whose turn it is."""
    order = require_order(game)
    unseen = (
        fighter for fighter in fighters(game) if is_unseen_ambusher(order, fighter) and fighter.id != order.acting
    )
    return [fighter for fighter in unseen if not cannot_act(game, fighter)]


def is_surprised(game: Game[C], character: Character) -> bool:
    """Where there are no turns, whether an ambush that the players know of costs this fighter the first round."""
    order = require_order(game)
    if order.acting is not None or order.round > 1 or order.unsurprised or character.id in order.ready:
        return False
    return _is_sprung(game, order)


def rank(game: Game[C], order: Order, character: C) -> tuple[int, ...] | None:
    """The key that the order is sorted by, or None for someone with no place in this round."""
    place: int | None = order.scores[character.id]
    ready = character.id in order.ready
    # The players' view holds no unknown ambusher, so nobody is surprised in it.
    if order.round == 1 and (ready or (not order.unsurprised and any(map(game.read, order.ready)))):
        place = game.rules.first_round(game, order.scores[character.id], ready)
    if place is None:
        return None
    if character.id in order.waits:
        return order.waits[character.id]
    if character.effects or character.conditions:
        place += sum(value for value, _ in gather(game, character, "initiative"))
    # Ruling: ties go by the full score, so that a wound does not reorder a round.
    dexterity = character.sheet.scores.get("DEX") or character.sheet.scores.get("Dex", 0)
    return -place, -dexterity if order.acting else 0, character.id


def in_order(game: Game[C]) -> list[C]:
    """Those with a place in this round, first to last, to read and never to change."""
    if (order := game.scene.order) is None:
        return []
    places = [(place, fighter) for fighter in fighters(game) if (place := rank(game, order, fighter))]
    return [character for _, character in sorted(places, key=lambda pair: pair[0])]


def cannot_act(game: Game[C], character: C) -> str | None:
    """The condition, if any, that costs a character their turns and attacks."""
    stunned = character.has("stunned") and "injure:stun" in game.book.takes
    return conditions.hindrance(game, character) or ("stunned" if stunned else None)


def still_to_come(game: Game[C]) -> Iterator[C]:
    """Those who will get a turn in this round as things stand, first to last."""
    order = require_order(game)
    holding = order.holding or order.round > 1
    for fighter in in_order(game):
        if (
            fighter.id not in order.done
            and not (holding and is_unseen_ambusher(order, fighter))
            and not cannot_act(game, fighter)
        ):
            yield fighter


def has_a_turn(order: Order) -> bool:
    """Whether it is someone's turn. It is nobody's if they have left, or if nobody can act."""
    return order.acting in order.scores


def public_turn(game: Game[C]) -> tuple[int, int | None]:
    """The round, and whose turn players know it to be. All unknown NPCs' turns look alike."""
    order = require_order(game).as_it_seems()
    character = game.read(order.acting)
    return order.round, order.acting if order.acting is None or (character and character.known) else NOBODY


def pass_turn(game: Game[C]) -> bool:
    """Give the turn to the first who can act and has not had one. False if there is nobody."""
    notice_an_ambush(game)
    order, character = require_order(game), next(still_to_come(game), None)
    if not (character and is_unseen_ambusher(order, character)):
        hold_fire(game)
        if order.apparent in order.scores:
            # The players have been told of this turn already.
            with game.secretly():
                game.report(events.Turn(round=order.round), game.edit(order.apparent))
            return True
        order, character = require_order(game), next(still_to_come(game), None)
    if character is None:
        return False
    last = game.read(order.acting) if order.done else None
    game.scene.order = order.but(acting=character.id, done=(*order.done, character.id))
    _report_turn(game, character, last)
    if is_unseen_ambusher(order, character) and order.apparent is None:
        show_an_apparent_turn(game)
    return True


def show_an_apparent_turn(game: Game[C]) -> None:
    """On an unseen ambusher's turn, tell the players of the one that would come first if the ambushers held."""
    order = require_order(game)
    game.scene.order = _with_fire_held(game, order)
    first = next(still_to_come(game), None)
    game.scene.order = order.but(apparent=first.id if first else NOBODY)
    if first and first.id != order.apparent:
        _report_turn(game, first, None)


def hold_fire(game: Game[C]) -> None:
    """The unseen ambushers take no more turns. If one has the turn, it goes to whoever the players think has it."""
    game.scene.order = _with_fire_held(game, require_order(game)).as_it_seems()


def notice_an_ambush(game: Game[C]) -> None:
    """If this action has shown an ambusher on an unseen one's turn, the turn is now openly theirs."""
    order, character = require_order(game), acting(game)
    if order.apparent is None:
        return
    shown = [ambusher_id for ambusher_id in order.ready if ambusher_id in game.shown and ambusher_id in order.scores]
    if acting_id := character.id if character and character.known else next(iter(shown), None):
        done = tuple(dict.fromkeys((*order.done, acting_id)))
        game.scene.order = order.but(acting=acting_id, done=done, apparent=None, holding=True)


def note_an_open_attack(game: Game[C]) -> None:
    """From here on a change of order does not change whose turn it is, and unseen ambushers hold their fire."""
    notice_an_ambush(game)
    hold_fire(game)
    game.scene.order = require_order(game).but(fresh=False)


def end_turn(game: Game[C], character: C | None) -> None:
    """End a fighter's turn, and with it the penalty for their reactions."""
    if character and character.situation.reacted:
        game.edit(character.id).situation = character.situation.but(reacted=0)


def begin_round(game: Game[C], rounds: int) -> None:
    """Start the order again, so many rounds on."""
    if (order := game.scene.order) is None:
        return
    for fighter in fighters(game):
        if rounds > 1 or fighter.id == order.acting or fighter.id not in order.done:
            end_turn(game, fighter)
    afresh = game.scene.reroll_initiative and order.acting is not None
    waits = {} if afresh or game.book.waits_one_round else order.waits
    game.scene.order = order.but(round=order.round + rounds, done=(), fresh=False, waits=waits, apparent=None)
    if afresh:
        roll(game, [fighter for fighter in fighters(game) if not fighter.dead])
    if order.acting is None or not pass_turn(game):
        game.scene.order = require_order(game).but(acting=order.acting and NOBODY)
        game.report(events.NewRound(round=order.round + rounds))


def reconsider(game: Game[C]) -> None:
    """Update the turn after the order has changed. It can go to someone else only until the first attack or pass."""
    order, character = require_order(game), acting(game)
    if order.apparent is not None:
        show_an_apparent_turn(game)
    if not order.fresh or order.acting is None or (character and is_unseen_ambusher(order, character)):
        return
    game.scene.order = order.but(done=())
    if next(still_to_come(game), None) is character or not pass_turn(game):
        game.scene.order = order


class Place(NamedTuple):
    """A fighter's place in the order. For players, a run of unknown NPCs is one place, whose `who` is NOBODY."""

    who: int
    mark: Mark


def for_players(whole: Game[C]) -> list[Place]:
    """List the order as players see it.

    It needs the whole game, since the places of unknown NPCs show, though not who they are. Unseen ambushers have no
    place.
    """
    present, game = require_order(whole).as_it_seems(), whole
    if present.ready:
        seen = {character.id: character for character in whole.characters if not is_unseen_ambusher(present, character)}
        scene = whole.scene.model_copy(update={"order": present})
        game = Game(Campaign(scene, seen), whole.rules, whole.actor, whole.dice)
    places: list[Place] = []
    for place in for_referees(game):
        character = game.read(place.who)
        assert character
        if character.known:
            places.append(place)
        elif present.acting is None or place.mark == "surprised":
            continue
        elif place.mark == "acting" or not cannot_act(game, character):
            earlier = places.pop().mark if places and places[-1].who == NOBODY else None
            places.append(Place(NOBODY, "acting" if earlier == "acting" else place.mark))
    return places


def for_referees(game: Game[C]) -> list[Place]:
    present, ranked = require_order(game), in_order(game)

    def mark(character: C) -> Mark:
        if character.id == present.acting:
            return "acting"
        if is_unseen_ambusher(present, character):
            return "holding"
        done = character.situation.attacked == present.round if present.acting is None else character.id in present.done
        if done:
            return "done"
        return "surprised" if is_surprised(game, character) else "waiting"

    placed = {fighter.id for fighter in ranked}
    surprised = [Place(fighter.id, "surprised") for fighter in fighters(game) if fighter.id not in placed]
    return [*(Place(fighter.id, mark(fighter)) for fighter in ranked), *surprised]


def _is_sprung(game: Game[C], order: Order) -> bool:
    return any(ambusher.known for ambusher in map(game.read, order.ready) if ambusher)


def _report_turn(game: Game[C], character: C, last: C | None) -> None:
    """Report a turn. Players see unknown NPCs in a row as one turn, and don't see an ambusher's at all."""
    order = require_order(game)
    if not (
        character.known
        or is_unseen_ambusher(order, character)
        or (last and not last.known and not is_unseen_ambusher(order, last))
    ):
        game.report(events.RefereesTurn(round=order.round))
    game.report(events.Turn(round=order.round), game.edit(character.id))


def _with_fire_held(game: Game[C], order: Order) -> Order:
    """The order with the ambushers holding fire. If none has been seen, nobody is surprised in the first round."""
    unsprung = bool(order.ready) and order.round == 1 and not _is_sprung(game, order)
    return order.but(holding=True, unsurprised=order.unsurprised or unsprung)
