"""/combat apply, and the buttons that land or decline a player's hits."""

from collections.abc import Sequence
from typing import Annotated

from bot.core import care, names
from bot.core.actions import Access, Action, Answered, Follows, GivenBy, OptionInfo
from bot.core.ailments import Medic
from bot.core.events import Event
from bot.core.fight import Landing, WaitingHit
from bot.core.game import Game, plays
from bot.core.refusal import Refusal
from bot.core.state import C
from bot.core.text import listing
from bot.features.combat import events
from bot.features.combat.rules import firing, hits
from bot.features.wounds.rules import beyond_harm, require_exposed


class CombatApply(Action):
    """Apply the oldest waiting hit, or halve it, move it or decline it."""

    command = "combat apply"
    access = Access.REFEREE
    answered = Answered.SLOWLY
    follows = Follows.PATIENTS
    at: Annotated[str | None, OptionInfo("Apply it to this character instead.", suggests="character")] = None
    halve: Annotated[bool, OptionInfo("Halve the damage, before armor.")] = False
    decline: Annotated[bool, OptionInfo("Drop the hit, so that it does no damage.")] = False


@plays(CombatApply)
def combat_apply(game: Game[C], action: CombatApply) -> None:
    if action.decline and (action.at or action.halve):
        raise Refusal("A declined hit can't also be moved or halved. Leave out decline, or leave out at and halve.")
    oldest = min(hits.waiting(game), key=lambda waiting: waiting.secret, default=None)
    if oldest is None or (oldest.secret and not game.actor.sees_all):
        raise Refusal("No hit is waiting. A hit waits for a referee only when a player types /attack.")
    game.secret = game.private = oldest.secret
    hits.settle(game, oldest)
    if action.decline:
        _decline(game, oldest)
        return
    if new_victim := action.at and names.find(game, action.at):
        require_exposed(new_victim)
    landings = [
        Landing(
            who=new_victim.id if new_victim else hit.who, wound=hits.halved(hit.wound) if action.halve else hit.wound
        )
        for hit in oldest.hits
    ]
    # A blast that is moved to one character wounds them once, however many it would have caught.
    _land(game, landings[:1] if new_victim and _is_a_blast(oldest) else landings)
    if action.halve:
        game.report(events.Halved())


class LandHits(Action):
    """Land hits as they were rolled, against the armor that is worn now."""

    command = "land hits"
    access = Access.REFEREE
    given_by = GivenBy.BUTTON
    answered = Answered.SLOWLY
    follows = Follows.PATIENTS
    hits: tuple[Landing, ...]


@plays(LandHits)
def land_hits(game: Game[C], action: LandHits) -> None:
    _land(game, action.hits)


class ApplyHits(LandHits):
    """Take the hits of a player's attack off the waiting list, and land them."""

    command = "apply hits"


@plays(ApplyHits)
def apply_hits(game: Game[C], action: ApplyHits) -> None:
    _land(game, _take_waiting(game, action.hits).hits)


class DeclineHits(ApplyHits):
    """Let a waiting hit do nothing."""

    command = "decline hits"


@plays(DeclineHits)
def decline_hits(game: Game[C], action: DeclineHits) -> None:
    _decline(game, _take_waiting(game, action.hits))


def _take_waiting(game: Game[C], landings: tuple[Landing, ...]) -> WaitingHit:
    """Take these hits off the waiting list, or refuse if they are no longer on it."""
    for waiting in game.scene.hits:
        if waiting.hits == landings and waiting.secret == game.secret:
            hits.settle(game, waiting)
            return waiting
    raise Refusal(
        "That hit is no longer waiting: it was applied, declined or undone, or it ran out of time. /history says which."
    )


def _is_a_blast(waiting: WaitingHit) -> bool:
    """A blast's hits share their damage dice, though each has its own Effect."""
    rolled = {hit.wound.model_copy(update={"effect": 0}) for hit in waiting.hits}
    return len(rolled) == 1 and len({hit.who for hit in waiting.hits}) == len(waiting.hits)


def _decline(game: Game[C], waiting: WaitingHit) -> None:
    if not (victims := hits.victims(game, waiting)):
        raise Refusal("Nobody who was hit can be harmed now, so there is nothing to decline.")
    for victim in victims:
        game.report(events.HitDeclined(), game.edit(victim.id), by=Medic(id=waiting.by))


def _land(game: Game[C], landings: Sequence[Landing]) -> None:
    victims = {hit.who: names.find(game, names.by_id(hit.who)) for hit in landings if game.read(hit.who)}
    if all(map(beyond_harm, victims.values())):
        raise Refusal("Nobody who was hit can be harmed now. /status shows who is left.")
    care.open_fight(game)
    for hit in landings:
        if (victim := victims.get(hit.who)) and not beyond_harm(victim):
            care.take_part(game, victim)
            firing.land_hit(game, victim, hit.wound)
    if any(victim.npc for victim in victims.values()):
        victim_names = listing([victim.name for victim in victims.values()][:8], "and")
        game.events.insert(0, Event.of(events.HitsLand(count=len(landings), names=victim_names), game.scene.now))
