"""Moving the clock from one deadline to the next, never second by second."""

import heapq
from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from bot.core import care, facilities, limits
from bot.core.ailments import Medic
from bot.core.care import BERTH_WINDOW
from bot.core.events import Event, Timer
from bot.core.fight import GRAPPLING, Situation, WaitingHit
from bot.core.game import Game
from bot.core.journal import Summarizer
from bot.core.state import C, Character
from bot.features.medicine import timers as medicine_timers
from bot.features.medicine.rules import effects
from bot.features.time import events


class Attendant(Protocol):
    """Someone who acts between the clock's steps, as the medics of a recovery do. `work` counts toward its limit."""

    @property
    def work(self) -> int: ...

    def attend(self) -> int | None:
        """Act now, and return the latest time at which to act again. None stops the clock."""


class Watch(Protocol):
    """What stops the clock for danger. Each method reports and returns the event that says why, if it must stop."""

    def before(self, changed: list[Character], step: int) -> Event | None:
        """Look ahead. `changed` are those whose timers may have moved, and `step` is when the next thing happens."""

    def after(self, characters: list[Character]) -> Event | None:
        """Look at what has just happened to these characters."""


def timers(game: Game[C], character: C) -> list[Timer]:
    """All that will fall due for a character, soonest first, in campaign time."""
    due = sorted(_own_timers(game, character), key=lambda timer: timer.at)
    return [replace(timer, at=timer.at + character.slept) for timer in due] if character.slept else due


def close_fight(game: Game[C]) -> None:
    if game.scene.fight is None:
        return
    with game.secretly(game.scene.secret_fight):
        party = [character.id for character in game.characters if character.with_the_party]
        game.report(events.FightClosed(npcs=list(game.scene.fought), party=party))
        openly = not game.scene.secret_fight
        _lapse(game, [hit for hit in game.scene.hits if openly or hit.secret])
        game.scene.fight, game.scene.order, game.scene.fought = None, None, ()
        for character in game.everyone():
            game.rules_for(character).close_fight(game, character)
            if openly or character.npc:
                own = [weapon.name for weapon in character.sheet.weapons]
                if character.situation.disarmed and character.stance.weapon not in own:
                    # A stored campaign can have bare hands as the standing weapon of the disarmed.
                    character.stance = character.stance.but(weapon="")
                character.situation, character.fired = Situation(), {}
                game.end_silently(character, GRAPPLING)


def _lapse(game: Game[C], lapsing: Sequence[WaitingHit]) -> None:
    """Drop waiting hits that no referee has settled, and report each victim."""
    game.scene.hits = tuple(pending for pending in game.scene.hits if pending not in lapsing)
    for waiting in lapsing:
        for victim in {hit.who: game.read(hit.who) for hit in waiting.hits}.values():
            if victim and not victim.dead:
                with game.secretly(waiting.secret):
                    game.report(events.HitLapsed(), game.edit(victim.id), by=Medic(id=waiting.by))


def advance(
    game: Game[C], until: int, *, lookout: Watch | None = None, attendant: Attendant | None = None
) -> Event | None:
    """Run to `until`. If the clock stops short, or at a danger, return the event that says why."""
    if game.rehearsing:
        return None
    if game.scene.hits and not game.fighting:
        _lapse(game, game.scene.hits)
    game.everyone()
    agenda = _Agenda()
    stop = None
    steps = event_count = 0
    # From here `game.events` holds only what has just happened, on its way to `kept`.
    kept, game.events = game.events, []
    summarizer = Summarizer(kept)
    game.ticking = True
    while game.scene.now < until and stop is None:
        pause = attendant.attend() if attendant else until
        if attendant:
            event_count += len(game.events)
            summarizer.take(game.events)
        if pause is None:
            break
        changed = _plan(game, agenda)
        step, due = agenda.take(min(pause, until))
        if lookout and (stop := lookout.before(changed, step)):
            break
        game.scene.now = step
        characters = _tick(game, due)
        steps, event_count = steps + len(due), event_count + len(game.events)
        stop = lookout.after(characters) if lookout else None
        work = steps + (attendant.work if attendant else 0)
        if (
            stop is None
            and (work >= limits.CLOCK_STEPS or event_count >= limits.CLOCK_EVENTS)
            and game.scene.now < until
        ):
            stop = game.report(events.StoppedBusy(left=until - game.scene.now))
        summarizer.take(game.events)
    for patient in [character for character in game.characters if character.care and character.care.orders.medic.staff]:
        facilities.charge_days(game, game.edit(patient.id), patient.care)
    summarizer.take(game.events)
    game.events, game.ticking = kept, False
    return stop


class _Agenda:
    """When each character next needs the clock's attention."""

    def __init__(self) -> None:
        self._due: dict[int, int | None] = {}
        self._heap: list[tuple[int, int]] = []

    def set(self, identity: int, time: int | None) -> None:
        self._due[identity] = time
        if time is not None:
            heapq.heappush(self._heap, (time, identity))

    def take(self, until: int) -> tuple[int, list[int]]:
        """The next second in which anything happens, and to whom, in the order they were added."""
        taken = []
        while self._heap and self._heap[0][0] <= until:
            time, identity = heapq.heappop(self._heap)
            if self._due[identity] == time:
                self._due[identity] = None
                until = time
                taken.append(identity)
        return until, taken


def _plan(game: Game[C], agenda: _Agenda) -> list[Character]:
    """Put each character who has changed on the agenda again, and return those."""
    changed = [game.edit(identity) for identity in tuple(game.edited)]
    for character in changed:
        care.update_rest(game, character)
        soonest = min((timer.at for timer in _own_timers(game, character) if not timer.idle), default=None)
        agenda.set(character.id, None if soonest is None else max(soonest + character.slept, game.scene.now + 1))
    game.edited.clear()
    return list(changed)


def _tick(game: Game[C], due: list[int]) -> list[Character]:
    """Do all that falls due in this second for the characters of these ids, and return them."""
    characters = [game.edit(identity) for identity in due]
    for character in characters:
        effects.expire(game, character)
    for character in characters:
        if character.frozen is None:
            game.rules_for(character).tick(game, character)
        effects.tick(game, character)
        care.follow_up(game, character)
    return list(characters)


def _own_timers(game: Game[C], character: C) -> list[Timer]:
    due = effects.timers(game, character)
    if character.frozen is not None:
        return due
    if procedure := character.procedure:
        ending = medicine_timers.Procedure(task=procedure.called)
        failed = procedure.margin < 0
        due.append(Timer.of(procedure.ends, ending, awaited="treatment", secret=procedure.medic.secret, harmful=failed))
    if character.died is None:
        due += game.rules_for(character).timers(game, character)
    elif character.with_the_party and character.died + BERTH_WINDOW > game.time(character):
        due.append(Timer.of(character.died + BERTH_WINDOW, medicine_timers.BerthWindow()))
    return due
