"""Moving the clock from one deadline to the next, never second by second."""

import heapq
from dataclasses import replace

from bot.engine import care, limits
from bot.engine.calendar import MINUTE
from bot.engine.events import Event, Timer
from bot.engine.game import Game
from bot.engine.refusal import Refusal
from bot.engine.state import C

BERTH_WINDOW = 5 * MINUTE


def timers(game: Game[C], character: C) -> list[Timer]:
    """All that will fall due for a character, soonest first, in campaign time."""
    found = sorted(_own_timers(game, character), key=lambda timer: timer.at)
    return [replace(timer, at=timer.at + character.slept) for timer in found] if character.slept else found


def close_fight(game: Game[C]) -> None:
    if game.scene.fight is None:
        return
    game.scene.fight = None
    game.tell("fight closed")
    for character in game.everyone():
        game.rules.close_fight(game, character)


def dying(game: Game[C], character: C) -> bool:
    return not character.dead and character.frozen is None and "dying" in game.rules.conditions(character)


def in_time_for_a_berth(game: Game[C], body: C) -> bool:
    return body.died is not None and body.frozen is None and game.time(body) <= body.died + BERTH_WINDOW


def refuse_if_dying(game: Game[C]) -> None:
    for character in game.peek():
        if not character.npc and dying(game, character):
            raise Refusal(
                f"{character.name} is dying. Use /treat, or /combat round to go a round at a time. "
                "To let it run regardless, give force:true.",
                remedy=("Go on anyway", {"force": True}),
            )


def advance(game: Game[C], until: int, *, careful: bool) -> Event | None:
    """Run to `until`. If the clock stops short, or at a danger when `careful`, return the event that says why."""
    game.everyone()
    agenda = _Agenda()
    stop = None
    steps = 0
    game.ticking = True
    while game.scene.now < until and stop is None:
        _plan(game, agenda)
        game.scene.now, due = agenda.take(until)
        first = len(game.events)
        characters = [game.get(identity) for identity in due]
        for character in characters:
            _expire(game, character)
        for character in characters:
            game.rules.tick(game, character)
            care.follow_up(game, character)
        steps += len(due)
        if careful:
            stop = _danger(game, characters, game.events[first:])
        if stop is None and steps >= limits.CLOCK_STEPS and game.scene.now < until:
            stop = game.tell("stopped: busy")
    game.ticking = False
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


def _plan(game: Game[C], agenda: _Agenda) -> None:
    for character in [game.get(identity) for identity in tuple(game.stirred)]:
        care.keep_stretch(game, character)
        soonest = min((timer.at for timer in _own_timers(game, character) if not timer.idle), default=None)
        agenda.set(character.id, None if soonest is None else max(soonest + character.slept, game.scene.now + 1))
    game.stirred.clear()


def _own_timers(game: Game[C], character: C) -> list[Timer]:
    if character.frozen is not None:
        return []
    found = [Timer(end, "mark", {"name": name}) for name, end in character.marks.items() if end is not None]
    if procedure := character.procedure:
        found.append(
            Timer(procedure.ends, "procedure", {"task": procedure.goal or procedure.task}, awaited="treatment")
        )
    if character.died is None:
        found += game.rules.timers(game, character)
    elif not character.npc and character.died + BERTH_WINDOW > game.time(character):
        found.append(Timer(character.died + BERTH_WINDOW, "berth window"))
    return found


def _expire(game: Game[C], character: C) -> None:
    for name, end in list(character.marks.items()):
        if end is not None and end <= game.time(character):
            del character.marks[name]
            game.tell("mark ended", character, name=name)


def _danger(game: Game[C], characters: list[C], events: list[Event]) -> Event | None:
    harmed = {event.who.id for event in events if event.who and any(new < old for old, new in event.changes.values())}
    for character in sorted(characters, key=lambda other: not other.dead):
        if character.npc:
            continue
        if dying(game, character):
            return game.tell("stopped: dying", character)
        if character.id in harmed:
            return game.tell("stopped: died" if character.dead else "stopped: harmed", character)
        if character.died is not None and character.died + BERTH_WINDOW == game.time(character):
            return game.tell("stopped: berth", character)
    return None
