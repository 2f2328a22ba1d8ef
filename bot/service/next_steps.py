"""The buttons that a reply offers: only those that apply now."""

from collections.abc import Iterable
from typing import Any

from bot.engine import actions, care, clock, limits, names, presses, view
from bot.engine.commands.treatment import SURGERY
from bot.engine.dice import Roll
from bot.engine.events import Event
from bot.engine.forecast import ailing
from bot.engine.game import Game
from bot.engine.journal import Entry
from bot.engine.options import Action
from bot.engine.state import Character
from bot.engine.text import shorten
from bot.present import charts
from bot.service.offers import Offer, Premise, Rewind, digest

_MOST_PATIENTS = 3
_MOST_PLACINGS = 4
_MOST_REVEALS = 4
_HURTS = (actions.Injure, presses.Place, actions.Afflict, actions.Condition, actions.CharacterAdjust, presses.Reveal)
_MOVES_ON = (
    *(actions.Treatment, actions.Discharge, actions.BerthEnter, actions.BerthWake, actions.BerthReanimate),
    *(actions.Rest, actions.CombatRound, actions.CombatEnd, actions.TimeAdvance, actions.TimeNext),
    *(presses.Until, actions.Undo, presses.Redo),
)


def concerned(game: Game[Any], action: Action, entry: Entry) -> list[Character]:
    """Whose next steps a reply is about: those it names and, once things have moved on, the whole party."""
    if not isinstance(action, (*_HURTS, *_MOVES_ON)):
        return []
    named = {event.who.id: game.look(event.who.id) for event in entry.events if event.who and not event.timed}
    party = {other.id: other for other in game.peek() if not other.npc} if isinstance(action, _MOVES_ON) else {}
    return [character for character in (named | party).values() if character]


def after(game: Game[Any], action: Action, entry: Entry, cast: list[Character]) -> list[Offer]:
    """What follows an entry, bar placing a wound and taking the entry back."""
    if isinstance(action, actions.RollDice):
        return _as_damage(entry, entry.events[0].rolls[0])
    if not isinstance(action, (*_HURTS, *_MOVES_ON)):
        return []
    offers = [offer for event in entry.events for offer in _clock(game, entry, event)]
    begun = isinstance(action, actions.Treatment) and _wait(game, _patient(game, entry), ("treatment",))
    if begun:
        return [*begun, *_fight(game, cast)]
    patients = [other for other in cast if not other.npc or isinstance(action, actions.Treatment)]
    standing = for_patients(game, patients, waiting=not offers and isinstance(action, (*_MOVES_ON, actions.Afflict)))
    # Going on would lose the last moment for a berth.
    return sorted([*offers, *standing], key=lambda offer: offer.command != actions.BerthEnter.command)


def for_patients(game: Game[Any], patients: list[Character], *, waiting: bool = True) -> list[Offer]:
    offers = [*_berths(game, patients), *_treatments(game, patients), *_fight(game, patients)]
    if waiting and game.scene.fight is None and not any(clock.dying(game, other) for other in patients):
        offers += _wait(game, patients, ("treatment", "patient"))
        if any(ailing(game, other) for other in patients):
            still = Premise(now=game.scene.now)
            offers.append(Offer.to("Rest a day", actions.Rest(duration="1d"), premise=still))
            offers.append(Offer.to("Rest a week", actions.Rest(duration="1w"), premise=still))
    return offers


def placings(game: Game[Any], action: Action, entry: Entry, rewind: Rewind | None) -> list[tuple[Character, Offer]]:
    """A button for each victim whose wound could have landed another way."""
    # A placing that cost a medic their patients is final: another would not bring those back.
    if isinstance(action, presses.Place) and rewind and entry.image and len(entry.image.characters) <= 1:
        first, hits = rewind.entry, {rewind.only: {name: value for name, value in action.hit.items() if name != "to"}}
    elif isinstance(action, actions.Injure):
        terms = {name: value for name, value in action.written.items() if name not in ("who", "note")}
        again = [
            (event.who.id, str(event.facts["again"])) for event in entry.events if event.who and "again" in event.facts
        ]
        first, hits = entry.number, {who: terms | {"damage": dice} for who, dice in again if len(dice) <= limits.TEXT}
    else:
        return []
    victims = sorted(filter(None, map(game.look, hits)), key=lambda other: other.npc)[:_MOST_PLACINGS]
    return [
        (
            victim,
            Offer.to(
                "Place differently" + (f": {_short(victim)}" if len(hits) > 1 else ""),
                presses.PickPlace(entry=first, who=victim.id, hit=hits[victim.id]),
                premise=Premise(now=game.scene.now, character=(victim.id, digest(victim))),
            ),
        )
        for victim in victims
    ]


def reveals(characters: Iterable[Character]) -> list[Offer]:
    """A button for each secret of these characters. There are none in the players' view."""
    found = [(character, name) for character in characters for name in view.secrets(character)]
    return [
        Offer.to(
            f"Reveal {shorten(name, 30)}: {_short(character)}", presses.Reveal(who=names.by_id(character.id), name=name)
        )
        for character, name in found[:_MOST_REVEALS]
    ]


def undo(entry: Entry) -> Offer:
    return Offer.to("Undo", actions.Undo(), premise=Premise(top=entry.number))


def _as_damage(entry: Entry, roll: Roll) -> list[Offer]:
    is_damage = roll.target is None and roll.total > 0 and all(one.sign > 0 and not one.tens for one in roll.throws)
    if not is_damage or len(roll.hit.written) > limits.TEXT:
        return []
    return [Offer.to("Apply as damage", presses.PickVictim(entry=entry.number), once=f"damage.{entry.number}")]


def _clock(game: Game[Any], entry: Entry, event: Event) -> list[Offer]:
    now, facts = game.scene.now, event.facts
    if "left" in facts and entry.command == actions.CombatRound.command:
        rounds = actions.CombatRound(count=max(1, int(facts["left"]) // game.book.round))
        return [Offer.to("Go on", rounds, style="main", premise=Premise(now=now))]
    if "left" in facts:
        forced = bool(entry.options.get("force"))
        rest = presses.Until(time=now + int(facts["left"]), resting=tuple(sorted(game.resting)), force=forced)
        return [Offer.to("Go on", rest, style="main", premise=Premise(not_before=now))]
    if event.kind == "unrested":
        instead = actions.Rest(duration=f"{facts['length']}s", force=bool(entry.options.get("force")))
        return [Offer.to("Rest instead", instead, premise=Premise(top=entry.number), rewind=Rewind(entry=entry.number))]
    if event.kind == "rest ordered" and "length" in facts:
        until = presses.Until(time=now + int(facts["length"]))
        return [Offer.to("Let the time pass", until, style="main", premise=Premise(now=now))]
    return []


def _patient(game: Game[Any], entry: Entry) -> list[Character]:
    """The patient of a treatment, if it left them in a procedure or in care."""
    patient = next((game.look(event.who.id) for event in entry.events if event.who), None)
    return [patient] if patient and patient.medics else []


def _wait(game: Game[Any], characters: Iterable[Character], kinds: tuple[str, ...]) -> list[Offer]:
    awaited = [
        (timer, character)
        for character in characters
        for timer in clock.timers(game, character)
        if timer.awaited in kinds
    ]
    if not awaited:
        return []
    timer, character = min(awaited, key=lambda pair: pair[0].at)
    premise = Premise(due=(character.id, timer.at))
    return [Offer.to("Let the time pass", presses.Until(time=timer.at), style="main", premise=premise)]


def _fight(game: Game[Any], cast: list[Character]) -> list[Offer]:
    fight = game.scene.fight
    offers = []
    if fight or any(not other.npc and clock.dying(game, other) for other in cast):
        offers.append(Offer.to("Next round", actions.CombatRound(), premise=Premise(now=game.scene.now, fight=fight)))
    if fight:
        offers.append(Offer.to("End the fight", actions.CombatEnd(), premise=Premise(fight=fight)))
    return offers


def _berths(game: Game[Any], characters: list[Character]) -> list[Offer]:
    saveable = [other for other in characters if not other.npc and clock.in_time_for_a_berth(game, other)]
    premise = Premise(fights=game.scene.fights)
    return [
        Offer.to(f"Freeze {_short(body)}", actions.BerthEnter(who=names.by_id(body.id)), premise=premise)
        for body in saveable[:_MOST_PATIENTS]
    ]


def _treatments(game: Game[Any], characters: list[Character]) -> list[Offer]:
    free = (other for other in characters if other.frozen is None and not care.in_procedure(game, other))
    needs = {other.id: tasks for other in free if (tasks := game.rules.remedies(game, other))}
    patients = charts.by_urgency(game, [other for other in characters if other.id in needs])[:_MOST_PATIENTS]
    under_fire = game.scene.fight is not None and "treat:pressure" in game.book.takes
    premise = Premise(fights=game.scene.fights)
    offers = []
    for patient in patients:
        who, called = names.by_id(patient.id), f"Treat {_short(patient)}"
        # In a fight only the most urgent task matters. Afterwards the table chooses.
        for task in needs[patient.id][: 1 if game.scene.fight else 4 if len(patients) == 1 else 2]:
            if task == SURGERY:
                offers.append(Offer.to(f"{called}: {game.book.surgery}", actions.Surgery(who=who), premise=premise))
                continue
            # With no task, a treatment that could kill is refused with its odds before it is rolled.
            named: dict[str, Any] = (
                {} if "stable" in game.conditions(patient) and task == "stabilize" else {"task": task}
            )
            offers.append(Offer.to(f"{called}: {task}", actions.Treat(who=who, **named), premise=premise))
            if under_fire:
                hurried = actions.Treat(who=who, pressure="under-fire", **named)
                offers.append(Offer.to(f"{called}: {task} under fire", hurried, premise=premise))
    return offers


def _short(character: Character) -> str:
    return shorten(character.name, 20)
