"""/rest, /combat and /time."""

from bot.engine import care, clock, names, view
from bot.engine.actions import CombatEnd, CombatRound, Rest, TimeAdvance, TimeNext
from bot.engine.calendar import parse_duration, span
from bot.engine.events import Event
from bot.engine.game import Game
from bot.engine.presses import Until
from bot.engine.refusal import Refusal
from bot.engine.state import C
from bot.engine.text import counted, listing


def combat_round(game: Game[C], action: CombatRound) -> None:
    care.open_fight(game)
    began = game.scene.now
    headline = game.tell("rounds")
    end = began + action.count * game.book.round
    if stop := clock.advance(game, end, careful=False):
        stop.facts["left"] = end - game.scene.now
    length = game.scene.now - began
    headline.facts = {"rounds": counted(length // game.book.round, "round"), "length": length}


def combat_end(game: Game[C], _: CombatEnd) -> None:
    if game.scene.fight is None or (game.scene.secret_fight and not game.secret):
        game.tell("no fight")
    clock.close_fight(game)


def advance(game: Game[C], action: TimeAdvance) -> None:
    length = parse_duration(action.duration, game.book.round)
    _pass_time(game, _begin(game, "time", action.force), game.scene.now + length, action.force)


def go_to_next(game: Game[C], action: TimeNext) -> None:
    headline = _begin(game, "time", action.force)
    if game.rehearsing:
        # Whether anything is due depends on NPCs' timers.
        return
    # Stopping for a secret would show that there is one.
    soonest = _soonest(game if game.secret else _as_known(game), action.force)
    if soonest is None and (secret := _soonest(game, action.force)):
        wait = span(secret - game.scene.now)
        raise Refusal(f"Nothing that players know of is due. Something secret is, in {wait}: use /time advance.")
    if soonest is None:
        raise Refusal("Nothing is due. Use /rest to heal the wounded, or /time advance to let time pass.")
    _pass_time(game, headline, max(soonest, game.scene.now + 1), action.force)


def until(game: Game[C], action: Until) -> None:
    if action.time <= game.scene.now:
        raise Refusal("That time has already passed. /time show says what is due now.")
    game.resting = frozenset(action.resting)
    _pass_time(game, _begin(game, "rest" if action.resting else "time", action.force), action.time, action.force)


def rest(game: Game[C], action: Rest) -> None:
    if action.stop and action.duration:
        raise Refusal("Give duration or stop, not both.")
    length = parse_duration(action.duration, game.book.round) if action.duration else None
    resters = _resters(game, action)
    if length and game.actor.referee:
        game.resting = frozenset(character.id for character in resters)
        _pass_time(game, _begin(game, "rest", action.force), game.scene.now + length, action.force)
        return
    for character in resters:
        character.ordered_to_rest = not action.stop and not character.dead
    known = [character.name for character in resters if character.known]
    headline = game.tell("rest stopped" if action.stop else "rest ordered", names=_some(known) or "Nobody in sight")
    if length:
        headline.facts["length"] = length
    view_of = _as_known(game)
    for character in resters:
        if not action.stop and not character.npc and not care.at_rest(view_of, character.without_secrets()):
            game.tell("can't rest", character)


def _resters(game: Game[C], action: Rest) -> list[C]:
    if action.who:
        resters = names.find_several(game, action.who, show_groups=False)
        # Anyone can read what was typed for a public reply, and `Guard*` is most of a name.
        game.quiet |= not all(character.known for character in resters)
    elif game.actor.sees_all:
        resters = game.everyone()
    elif own := names.own_default(game):
        resters = [own]
    else:
        raise Refusal("You have no character to rest. Add one with /character add.")
    for character in resters:
        names.require_control(game, character)
    return resters


def _begin(game: Game[C], kind: str, force: bool) -> Event:
    if not force:
        clock.refuse_if_dying(game)
    headline = game.tell(kind)
    clock.close_fight(game)
    return headline


def _pass_time(game: Game[C], headline: Event, end: int, force: bool) -> None:
    began = game.scene.now
    # Someone in a procedure, as patient or medic, could not have rested until it ended.
    known = _as_known(game)
    idle = _idle(known)
    busy = {medic.id for other in known.peek() if other.procedure and other.procedure.ends + other.slept >= end
            for medic in (other, other.procedure.medic)}  # fmt: skip
    stop = clock.advance(game, end, careful=not force)
    headline.facts["length"] = game.scene.now - began
    if stop and game.scene.now < end:
        stop.facts["left"] = end - game.scene.now
    # Someone with no stretch of rest under way was up and about as the time ran out.
    unrested = [
        other.name
        for identity, other in _idle(_as_known(game)).items()
        if identity in idle or (other.stretch is None and identity not in busy)
    ]
    if unrested:
        game.tell("unrested", names=_some(unrested), length=end - began)


def _soonest(game: Game[C], force: bool) -> int | None:
    timers = (timer for other in game.peek() for timer in clock.timers(game, other))
    # The last moment for a berth is only a danger to stop at, and force plays on past those.
    return min((timer.at for timer in timers if not (force and timer.kind == "berth window")), default=None)


def _as_known(game: Game[C]) -> Game[C]:
    """The game without its secrets, to read and never to change."""
    known = Game(view.without_secrets(game.campaign), game.rules, game.actor, game.dice)
    known.resting = game.resting
    return known


def _idle(game: Game[C]) -> dict[int, C]:
    """The wounded player characters who could be at rest, and are not."""
    wounded = (other for other in game.peek() if not other.npc and not game.rules.whole(other))
    free = (other for other in wounded if game.conscious(other) and not (other.procedure or game.patients(other)))
    return {other.id: other for other in free if not care.at_rest(game, other)}


def _some(everyone: list[str]) -> str:
    return listing(everyone if len(everyone) <= 4 else [*everyone[:3], f"{len(everyone) - 3} more"], "and")
