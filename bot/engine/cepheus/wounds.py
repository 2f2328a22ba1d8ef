"""Taking a hit, and every other way that a characteristic falls or rises."""

from bot.engine import care
from bot.engine.calendar import DAY, MINUTE
from bot.engine.cepheus.character import MENTAL, PHYSICAL, Traveller, first_aid_is_open, numbers, time_active, whole
from bot.engine.dice import Hit
from bot.engine.game import Game
from bot.engine.kinds import happened, working
from bot.engine.kinds.facts import Working
from bot.engine.ruleset import Placement
from bot.engine.wound import Terms, Wound

HEALING_ORDER = ("END", "STR", "DEX")
_SURE_EFFECT = 6


def wound(game: Game[Traveller], victim: Traveller, hit: Hit, action: Terms) -> None:
    places = _places(game, action.to)
    mental = places[0] if places and places[0] in MENTAL else None
    damage, why = _damage(victim, hit, action, armored=mental is None)
    if not damage or (mental and not victim.scores[mental]):
        game.report(happened.Unharmed(), victim, *hit.rolls, why=why)
        return
    care.interrupt(game, victim)
    if mental:
        victim.scores[mental] = max(0, victim.scores[mental] - damage)
        _watch_mind(game, victim)
        game.report(happened.Wound(damage=damage), victim, *hit.rolls, why=why)
        return
    choice = not places and len(_outcomes(game, victim, damage)) > 1
    if _endurance_first(game, victim):
        why.append(working.EnduranceFirst())
    victim.fresh = _still_fresh(game, victim) + damage
    victim.scores |= _land(game, victim, damage, places)
    victim.wounded, victim.aided = game.time(victim), False
    victim.active_at_wound = time_active(game, victim)
    _fall(game, victim)
    event = game.report(happened.Wound(damage=damage), victim, *hit.rolls, why=why)
    event.wound = Wound.of(hit, action) if choice else None


def placements(
    game: Game[Traveller], victim: Traveller, hit: Hit, action: Terms, settled: tuple[str, ...]
) -> list[Placement]:
    outcomes = _outcomes(game, victim, _damage(victim, hit, action, armored=True)[0])
    return [Placement(to, dict(zip(PHYSICAL, after, strict=True))) for after, to in outcomes.items()]


def close_fight(game: Game[Traveller], character: Traveller) -> None:
    """The end of a fight changes nothing in these rules."""


def worsen(game: Game[Traveller], patient: Traveller, points: int) -> None:
    """A bad day or a failed operation takes one point at a time from the highest score."""
    for _ in range(min(points, sum(patient.physical.values()))):
        patient.scores[max(PHYSICAL, key=patient.scores.__getitem__)] -= 1
    if points:
        _fall(game, patient)


def heal(patient: Traveller, points: int, first: str | None = None) -> None:
    """Fill `first`, give 1 to each characteristic at 0, then fill the least damaged."""

    def give(name: str, most: int) -> None:
        nonlocal points
        given = min(points, most, patient.damage(name))
        patient.scores[name] += given
        points -= given

    if first:
        give(first, points)
    for name in HEALING_ORDER:
        give(name, int(patient.scores[name] == 0))
    for name in sorted(HEALING_ORDER, key=patient.damage):
        give(name, points)
    rouse(patient)


def rouse(patient: Traveller) -> None:
    if patient.zeros < 2:
        patient.wakes, patient.failures = None, 0


def reanimate(game: Game[Traveller], body: Traveller) -> None:
    _skip_time_dead(game, body)
    body.scores |= dict.fromkeys(PHYSICAL, 1)
    rouse(body)


def correct(game: Game[Traveller], character: Traveller, values: dict[str, int]) -> None:
    zeros, was_whole = character.zeros, whole(character)
    character.scores |= values
    if character.dead and character.zeros < 3:
        _skip_time_dead(game, character)
        character.died, zeros = None, 0
    if was_whole:
        character.active_at_wound = time_active(game, character)
    if character.zeros > zeros:
        _fall(game, character)
    rouse(character)
    _watch_mind(game, character)


def rebase(game: Game[Traveller], character: Traveller, shift: dict[str, int]) -> None:
    values = {name: max(0, character.scores[name] + points) for name, points in shift.items()}
    if character.dead:
        character.scores |= values
    elif values:
        correct(game, character, values)


def _places(game: Game[Traveller], typed: str | None) -> tuple[str, ...]:
    """One characteristic, or several in the order that they take the hit and its excess."""
    words = (typed or "").replace(",", " ").replace(";", " ").split()
    allowed = PHYSICAL if len(words) > 1 else game.book.hit_locations
    return tuple(game.book.score_among(word, allowed, "to") for word in words)


def _damage(victim: Traveller, hit: Hit, action: Terms, *, armored: bool) -> tuple[int, list[Working]]:
    armor = (victim.sheet.scores["armor"] if action.armor is None else action.armor) * armored
    left = hit.total + action.effect - armor
    damage = max(left, int(action.effect >= _SURE_EFFECT))
    if not (armor or action.effect):
        return damage, []
    sure = _SURE_EFFECT if damage > max(0, left) else None
    return damage, [
        working.PastArmor(
            rolled=hit.total, effect=action.effect or None, armor=armor or None, left=max(0, left), sure=sure
        )
    ]


def _still_fresh(game: Game[Traveller], victim: Traveller) -> int:
    """The damage of earlier wounds whose first aid is still open."""
    unhealed = sum(map(victim.damage, PHYSICAL))
    if not first_aid_is_open(game, victim):
        return 0
    return unhealed if victim.fresh is None else min(victim.fresh, unhealed)


def _endurance_first(game: Game[Traveller], victim: Traveller) -> bool:
    return victim.scores["END"] > 0 and (numbers(game).endurance_first_always or whole(victim))


def _land(game: Game[Traveller], victim: Traveller, damage: int, places: tuple[str, ...]) -> dict[str, int]:
    scores = victim.physical

    def harm(name: str) -> tuple[int, ...]:
        return (damage >= scores[name], scores[name] == victim.sheet.scores[name], -scores[name])

    wanted = ("END", *places) if _endurance_first(game, victim) else places
    while damage and (standing := [name for name in PHYSICAL if scores[name]]):
        name = next((name for name in wanted if name in standing), None) or min(standing, key=harm)
        taken = min(damage, scores[name])
        scores[name] -= taken
        damage -= taken
    return scores


def _outcomes(game: Game[Traveller], victim: Traveller, damage: int) -> dict[tuple[int, ...], tuple[str, ...]]:
    orders = [(first, second) for first in PHYSICAL for second in PHYSICAL if first != second]
    return {tuple(_land(game, victim, damage, order).values()): order for order in orders}


def _fall(game: Game[Traveller], victim: Traveller) -> None:
    if victim.zeros == 3:
        care.die(game, victim)
    elif victim.zeros == 2:
        victim.wakes, victim.failures = game.time(victim) + MINUTE, 0


def _watch_mind(game: Game[Traveller], character: Traveller) -> None:
    tomorrow = game.time(character) + DAY
    character.mends = {name: character.mends.get(name, tomorrow) for name in MENTAL if character.damage(name)}


def _skip_time_dead(game: Game[Traveller], body: Traveller) -> None:
    """Leave the time spent dead out of the character's days of healing."""
    dead_for = game.time(body) - (body.died or 0)
    body.rested += dead_for
    body.mends = {name: due + dead_for for name, due in body.mends.items()}
