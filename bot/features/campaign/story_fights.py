"""One fight as a line of the story: who fought whom, for how long, and who fell."""

from collections.abc import Iterator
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
from bot.features.combat import events as combat_events
from bot.features.combat.panel.views import short_names
from bot.features.time.events import FightClosed
from bot.store.story import StoryReader

_MOST_OF_A_FIGHT = 400
# When more than this many fight, and they are everyone, they are called the party.
_MOST_NAMED = 2
_STRIKING = ("injure", "combat grapple", "turn grapple")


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
    # The NPCs who were announced as they joined, and the ids that the fighters' names stood for then.
    announced: list[str] = field(default_factory=list)
    ids: dict[str, int | None] = field(default_factory=dict)
    # Everyone who has had a place in its order, including any who have since left.
    in_the_order: set[int] = field(default_factory=set)
    falls: dict[int | None, Fall] = field(default_factory=dict)

    def note_order(self, entry: Entry) -> None:
        if entry.image and entry.image.scene and entry.image.scene.order:
            self.in_the_order.update(entry.image.scene.order.scores)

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

    def so_far(self, game: Game) -> str:
        allies = {character.name for character in game.characters if character.with_the_party}
        foes = [name for name in dict.fromkeys(self.announced) if name not in allies]
        return f"⚔️ A fight begins against {short_names(foes)}." if foes else "⚔️ A fight begins."


def left_open(reader: StoryReader, after: int) -> list[Entry]:
    """The entries, oldest first, of the fight that was going on when a chapter was closed, if one was."""
    found = []
    for entry in islice(reader.newest(0, after, ""), _MOST_OF_A_FIGHT):
        if entry.public and stands(reader, entry):
            found.append(entry)
            for event in reversed(entry.events):
                if event.is_a(FightClosed) and visible_event(event, referee=False):
                    return []
                if event.is_a(combat_events.FightStarted) and visible_event(event, referee=False):
                    return found[::-1]
    return []


def stands(reader: StoryReader, entry: Entry) -> bool:
    return not reader.is_taken_back(entry.number) and entry.command not in ("undo", "redo")


def tell(reader: StoryReader, game: Game, fight: Fight, entry: Entry, closing: Event) -> Told | None:
    """The line for a fight that has closed, or None if it was one only as far as the rules are concerned."""
    closed = closing.read(FightClosed)
    assert closed
    order = entry.image.scene.order if entry.image and entry.image.scene else None
    allies = set(closed.party or (character.id for character in game.characters if character.with_the_party))
    appearances = reader.first_appearances(fight.after, entry.number - 1, _MOST_OF_A_FIGHT)
    seen = {ref.id: ref for earlier in appearances for ref in _openly_in(earlier)}
    # Ruling: nothing marks the start of a fight that a wound opened, so it is taken to be its last hour.
    since = 0 if order else closing.at - HOUR
    latest = reader.latest(fight.after, entry.number - 1, _MOST_OF_A_FIGHT)
    blows = _blows(reader, takewhile(lambda earlier: earlier.at > since, latest))
    npcs = {npc for npc in closed.npcs or () if npc in seen} - allies
    if order:
        # Ruling: an NPC who was hurt, but had no turn and traded no blows with the party, was a bystander.
        others = npcs - fight.in_the_order
        traded = (ids for ids in (blows if others else ()) if len(ids) > 1 and ids & allies)
        npcs -= others.difference(*traded)
    elif not (npcs and (entry.command == "combat end" or any(ids & allies for ids in blows))):
        # Ruling: an NPC's wound is no fight, unless the party struck, or was struck, or the referee ended a fight.
        return None

    falls = {who: fall for who, fall in fight.falls.items() if fall.at > since}
    # An NPC may have been renamed since the fight began, so each is told once, by its id.
    ids = {character.name: character.id for character in game.characters} | fight.ids
    named: dict[int | str | None, str] = {ids.get(name) or name: name for name in fight.announced}
    named |= {npc: seen[npc].name for npc in sorted(npcs)}
    named |= {who: fall.name for who, fall in falls.items() if who in named}
    present = {character.id: Ref.to(character) for character in game.characters} | seen
    side = [ref for who, ref in present.items() if who in fight.in_the_order and (who in allies or not ref.npc)]
    ours = allies | {who for who, ref in present.items() if not ref.npc}
    foes = {who: name for who, name in named.items() if who not in ours and name not in {ref.name for ref in side}}

    text = _who_fought(game, side, list(dict.fromkeys(foes.values())), order.round if order else None)
    fallen = [falls[who] for who in sorted(filter(None, falls)) if who in ours or who in foes]
    for label, dead in (("Down", False), ("Dead", True)):
        if names := [fall.name for fall in fallen if fall.dead == dead]:
            text += f" {label}: {short_names(names)}."
    return Told(text, {who for who in foes if isinstance(who, int)})


def _who_fought(game: Game, side: list[Ref], foes: list[str], rounds: int | None) -> str:
    if rounds and not side:
        return f"⚔️ A fight without the party lasts {counted(rounds, 'round')}: {short_names(foes) or 'NPCs'}."
    side = sorted(side, key=lambda ref: ref.id or 0)
    party = [ref.name for ref in side if not ref.npc] or [ref.name for ref in side]
    everyone = {character.name for character in game.characters if not character.npc}
    if not party or (len(party) > _MOST_NAMED and set(party) >= everyone):
        text = "⚔️ The party fights"
    else:
        text = f"⚔️ {short_names(party)} fight{'' if party[1:] else 's'}"
    text += f" {short_names(foes)}" if foes else ""
    return f"{text} for {counted(rounds, 'round')}." if rounds else f"{text}."


def _openly_in(entry: Entry) -> list[Ref]:
    """The characters whose part in an entry players can see."""
    return [
        ref
        for event in entry.events
        for ref in (event.who, event.by)
        if ref and ref.id and not (ref.unknown or event.traceless or event.secret)
    ]


def _blows(reader: StoryReader, entries: Iterator[Entry]) -> Iterator[set[int | None]]:
    """The ids of the two characters in each open attack, and of the one in each wound that a referee gave."""
    for entry in entries:
        for event in entry.events if stands(reader, entry) else ():
            is_a_blow = event.is_a(shared_events.Blow) or entry.command in _STRIKING
            if is_a_blow and not (event.secret or event.traceless):
                yield {ref.id for ref in (event.who, event.by) if ref and not ref.unknown}
