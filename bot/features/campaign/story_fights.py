"""One fight as a line of the story: who fought whom, for how long, and who fell."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from itertools import islice, takewhile
from typing import NamedTuple

from bot.app.display.telling import visible_event
from bot.core import shared_events
from bot.core.calendar import HOUR
from bot.core.events import Event, Ref
from bot.core.game import Game
from bot.core.journal import Entry
from bot.core.text import counted
from bot.features.combat.panel.views import short_names
from bot.features.time.events import FightClosed
from bot.store.story import StoryReader

_MOST_OF_A_FIGHT = 400
# When more than this many fight, and they are everyone, they are called the party.
_MOST_NAMED = 2
_ROUNDS = ("combat round", "combat next")


class Fall(NamedTuple):
    entry: int
    at: int
    name: str
    dead: bool


class Told(NamedTuple):
    """A fight's line, and the ids of the foes whose fates it tells."""

    text: str
    foes: set[int]


@dataclass
class Fight:
    """What is known of the fight that is open, or that the next wound would open. It began after the entry `after`."""

    after: int
    began: Entry | None = None
    # Whether its start was told in the chapter before.
    is_carried_over: bool = False
    # The NPCs who were announced as they joined, and the ids that the fighters' names stood for then.
    announced: list[str] = field(default_factory=list)
    ids: dict[str, int | None] = field(default_factory=dict)
    # Everyone who has had a place in its order, including any who have since left.
    in_the_order: set[int] = field(default_factory=set)
    # Allies who were retired before its end.
    retired_allies: set[int] = field(default_factory=set)
    falls: dict[int | None, Fall] = field(default_factory=dict)

    def note_order(self, entry: Entry) -> None:
        if entry.image and entry.image.scene and entry.image.scene.order:
            self.in_the_order.update(entry.image.scene.order.scores)

    def note_retired(self, entry: Entry, who: Ref) -> None:
        before = entry.image.characters.get(who.id or 0) if entry.image else None
        if who.id and before and before.get("stance", {}).get("side") == "party":
            self.retired_allies.add(who.id)

    def begin(self, entry: Entry, foes: list[str] | None) -> None:
        """The turns begin. A blow or a fall that came just before is still part of this fight."""
        self.began, self.is_carried_over = entry, False
        self.falls = {who: fall for who, fall in self.falls.items() if fall.at > entry.at - HOUR}
        self.announce(entry, foes)

    def announce(self, entry: Entry, names: list[str] | None) -> None:
        """Note who joined. An earlier release gave no `names`, so they are then the NPCs whom the entry shows."""
        refs = [event.who for event in entry.events if event.who]
        self.ids |= {ref.name: ref.id for ref in refs}
        self.announced += [ref.name for ref in _openly_in(entry) if ref.npc] if names is None else names

    def note_fate(self, entry: Entry, at: int, who: Ref, *, dead: bool) -> None:
        """Note a fall or a death. Someone who is alive again has still been down."""
        earlier = self.falls.get(who.id)
        if dead or earlier is None:
            self.falls[who.id] = Fall(entry.number, at, who.name, dead)
        else:
            self.falls[who.id] = earlier._replace(dead=False)

    def so_far(self, game: Game, *, goes_on: bool) -> str:
        """The line for a fight with no end in its chapter. If it `goes_on` now, ambushers may since have been seen."""
        fighting = game.scene.order.scores if goes_on and game.scene.order else {}
        allies = {character.name for character in game.characters if character.with_the_party}
        now_called = {character.id: character.name for character in game.characters}
        foes = [now_called.get(self.ids.get(name) or 0, name) for name in self.announced]
        foes += [name for who, name in now_called.items() if who in fighting]
        foes = [name for name in dict.fromkeys(foes) if name not in allies]
        return f"⚔️ A fight begins against {short_names(foes)}." if foes else "⚔️ A fight begins."


def since_the_last(reader: StoryReader, through: int) -> tuple[int, list[Entry]]:
    """The number of the entry that closed the last fight, and the story's entries from there on, oldest first."""
    found: list[Entry] = []
    for entry in islice(reader.newest(0, through, ""), _MOST_OF_A_FIGHT):
        if entry.public and stands(reader, entry):
            if any(event.is_a(FightClosed) and visible_event(event, referee=False) for event in entry.events):
                return entry.number, found[::-1]
            found.append(entry)
    return 0, found[::-1]


def stands(reader: StoryReader, entry: Entry) -> bool:
    return not reader.is_taken_back(entry.number) and entry.command not in ("undo", "redo")


def tell(reader: StoryReader, game: Game, fight: Fight, entry: Entry, closing: Event) -> Told | None:
    """The line for a fight that has closed, or None if it was one only as far as the rules are concerned."""
    closed = closing.read(FightClosed)
    assert closed
    order = entry.image.scene.order if entry.image and entry.image.scene else None
    # Only a part in the fight itself shows players that an NPC was in it.
    start = fight.began.number - 1 if fight.began else fight.after
    appearances = reader.first_appearances(start, entry.number - 1, _MOST_OF_A_FIGHT)
    seen = {ref.id: ref for earlier in appearances for ref in _openly_in(earlier)}
    present = {character.id: Ref.to(character) for character in game.characters} | seen
    party = {who for who, ref in present.items() if not ref.npc}
    allies = set(closed.party or (character.id for character in game.characters if character.with_the_party))
    ours = party | allies | fight.retired_allies
    # Ruling: nothing marks a fight's first wound, so it is taken to be at most an hour before the turns or the end.
    since = (fight.began.at if fight.began else 0 if order else closing.at) - HOUR
    record = _Record(reader, fight.after, entry.number - 1, since)

    npcs = {npc for npc in closed.npcs or () if npc in present}
    if order:
        assumed = (fight.in_the_order & seen.keys()) - ours
    else:
        assumed = (npcs & seen.keys()) - ours if npcs - ours and record.was_a_fight(ours, entry) else set()
    # Ruling: any other NPC, such as one who had no turn or who ends as an ally, is a foe only by trading blows.
    enemies = {npc for npc in npcs if npc in assumed or record.traded_blows(npc, party if npc in ours else ours)}
    if not (order or enemies):
        return None
    ours -= enemies

    # An NPC may have been renamed since the fight began, so each is told once, by its id.
    ids = {character.name: character.id for character in game.characters} | fight.ids
    named: dict[int | str | None, str] = {ids.get(name) or name: name for name in fight.announced}
    named |= {npc: present[npc].name for npc in sorted(enemies)}
    falls = {who: fall for who, fall in fight.falls.items() if fall.at > since}
    named |= {who: fall.name for who, fall in falls.items() if who in named}
    foes = {who: name for who, name in named.items() if who not in ours}
    side = [
        present[who]
        for who in sorted(filter(None, ours & present.keys() if order else ()))
        if who in fight.in_the_order or record.traded_blows(who, enemies)
    ]

    text = _who_fought(game, side, list(dict.fromkeys(foes.values())), order.round if order else None)
    # A death on the party's side has a line of its own.
    fallen = [falls[who] for who in sorted(filter(None, falls)) if who in foes or (who in ours and not falls[who].dead)]
    for label, dead in (("Down", False), ("Dead", True)):
        if names := list(dict.fromkeys(fall.name for fall in fallen if fall.dead == dead)):
            text += f" {label}: {short_names(names)}."
    return Told(text, {who for who in foes if isinstance(who, int)})


@dataclass(frozen=True)
class _Record:
    """A fight's latest public entries, after the time `since`. They are read only when its order leaves a doubt."""

    reader: StoryReader
    after: int
    through: int
    since: int

    def traded_blows(self, who: int, others: Container[int | None]) -> bool:
        for entry in self._entries(who):
            for event in entry.events:
                if event.is_a(shared_events.Blow) and event.who and event.by and not event.secret:
                    pair = [ref.id for ref in (event.who, event.by) if not ref.unknown]
                    if who in pair and any(other in others for other in pair if other != who):
                        return True
        return False

    def was_a_fight(self, ours: Container[int | None], closing: Entry) -> bool:
        """Ruling: wounds alone may be an accident. They are a fight if rounds were counted, or if the party's side was
        wounded apart from the NPCs and the referee then ended the fight.
        """
        for entry in self._entries(None):
            wounded = _openly_in(entry) if entry.command == "injure" and closing.command == "combat end" else []
            if entry.command in _ROUNDS or (wounded and all(ref.id in ours for ref in wounded)):
                return True
        return False

    def _entries(self, about: int | None) -> Iterator[Entry]:
        latest = self.reader.latest(self.after, self.through, _MOST_OF_A_FIGHT, about)
        recent = takewhile(lambda entry: entry.at > self.since, latest)
        return (entry for entry in recent if stands(self.reader, entry))


def _who_fought(game: Game, side: list[Ref], foes: list[str], rounds: int | None) -> str:
    if rounds and not foes:
        return f"⚔️ A fight lasts {counted(rounds, 'round')}."
    if rounds and not side:
        return f"⚔️ A fight without the party lasts {counted(rounds, 'round')}: {short_names(foes)}."
    party = [ref.name for ref in side if not ref.npc] or [ref.name for ref in side]
    everyone = {character.name for character in game.characters if not character.npc}
    if not party or (len(party) > _MOST_NAMED and set(party) >= everyone):
        text = "⚔️ The party fights"
    else:
        text = f"⚔️ {short_names(party)} fight{'' if party[1:] else 's'}"
    text += f" {short_names(foes)}"
    return f"{text} for {counted(rounds, 'round')}." if rounds else f"{text}."


def _openly_in(entry: Entry) -> list[Ref]:
    """The characters whose part in an entry players can see."""
    return [
        ref
        for event in entry.events
        for ref in (event.who, event.by)
        if ref and ref.id and not (ref.unknown or event.traceless or event.secret)
    ]
