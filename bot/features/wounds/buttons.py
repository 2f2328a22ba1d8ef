"""The buttons and pickers that apply a roll as damage, or place a wound differently."""

import asyncio
from collections import Counter
from typing import Any

from bot.app.context import CommandContext, Shown
from bot.app.display.markup import escape, small
from bot.app.display.reply import Audience, Reply
from bot.app.follow_ups import FollowUp, Stage, follows
from bot.app.hooks import shows
from bot.app.playing import rewound
from bot.core import names
from bot.core.actions import Access, Action, Does, Follows, GivenBy
from bot.core.buttons import ButtonAction, Precondition, Rewind, digest, short_name
from bot.core.game import Game
from bot.core.journal import Entry
from bot.core.refusal import Refusal
from bot.core.state import Character
from bot.core.wound import Placement, Wound
from bot.features.checks.commands.checks import SkillCheck
from bot.features.combat.commands.attacks import Attack
from bot.features.wounds import events
from bot.features.wounds.commands import ApplyDamage, PickPlace, Place, placements
from bot.features.wounds.rules import beyond_harm
from bot.rulesets.registry import open_game
from bot.store.documents import read_entry

_MOST_PLACINGS = 4
_VICTIMS_PER_PAGE = 25
_ENTRIES_TO_SEARCH = 20


def placing_label(victim: Character, *, one_of_several: bool) -> str:
    return f"Place differently: {short_name(victim)}'s damage" if one_of_several else "Place differently"


def placing_buttons(
    game: Game, action: Action, entry: Entry, rewind: Rewind | None
) -> list[tuple[Character, ButtonAction]]:
    """A button for each victim whose wound could have landed another way."""
    # A placing that cost a medic their patients is final: another would not bring those back.
    if rewind and not (rewind.only and entry.image and len(entry.image.characters) <= 1):
        return []
    hits = {
        event.who.id: event.wound
        for event in entry.events
        if event.who and event.wound and event.is_a(events.Wound, events.Placed)
    }
    # Placing starts from the victim's state before the entry, so it is offered only if they were harmed once in it.
    times_harmed = Counter(
        event.who.id for event in entry.events if event.who and event.changes and not event.is_a(events.Reset)
    )
    times_harmed.update(
        event.who.id for event in entry.events if event.who and (cost := event.read(events.CostsAScore)) and cost.lost
    )
    # Placing it again would also take back whatever the clock has done to them since.
    times_harmed.update(event.who.id for event in entry.events if event.who and event.timed)
    hits = {who: wound for who, wound in hits.items() if times_harmed[who] == 1 and wound.cause == "weapon"}
    if rewind and isinstance(action, Place):
        hits = {rewind.only: action.wound.model_copy(update={"to": None})}
    first_entry = rewind.entry if rewind else entry.number
    victims = sorted(filter(None, map(game.read, hits)), key=lambda victim: victim.npc)[:_MOST_PLACINGS]
    return [
        (
            victim,
            ButtonAction.to(
                placing_label(victim, one_of_several=len(hits) > 1),
                PickPlace(entry=first_entry, who=victim.id, wound=hits[victim.id]),
                precondition=Precondition(now=game.scene.now, character=(victim.id, digest(victim))),
            ),
        )
        for victim in victims
    ]


class PickVictim(Action):
    """List the characters who could take the roll in `entry` as damage."""

    command = "pick victim"
    access = Access.REFEREE
    given_by = GivenBy.BUTTON
    does = Does.LOOK
    entry: int
    page: int = 0
    effect: int = 0


@shows(PickVictim)
async def pick_victim(context: CommandContext, action: PickVictim) -> Shown:
    entry = await context.store.journal.entry(context.info.id, action.entry)
    hit, once = entry.events[0].rolls[0].hit, f"damage.{entry.number}"
    exposed = [character for character in context.game().characters if not beyond_harm(character)]
    first = action.page * _VICTIMS_PER_PAGE
    page = sorted(exposed, key=lambda character: character.npc)[first : first + _VICTIMS_PER_PAGE]
    if not page:
        raise Refusal("There is nobody else to wound. /status lists everyone.")
    terms: dict[str, Any] = {
        "wound": Wound.of(hit).model_copy(update={"effect": action.effect}),
        "secret": entry.secret,
    }
    picks = [
        ButtonAction.to(victim.name, ApplyDamage(who=names.by_id(victim.id), **terms), listed=True, once=once)
        for victim in page
    ]
    if len(exposed) > first + _VICTIMS_PER_PAGE:
        picks.append(ButtonAction.to("More names", action.model_copy(update={"page": action.page + 1}), once=once))
    if not action.effect and (effect := await _last_effect(context, entry)):
        picks.append(ButtonAction.to(f"Add Effect {effect}", PickVictim(entry=entry.number, effect=effect), once=once))
    lines = [small(f"These are the dice as rolled. You could also type /injure with damage:{escape(hit.written)}")]
    if action.effect:
        lines[0] += f" effect:{action.effect}"
    return Shown(
        Reply(f"Who takes the {hit.total} damage?", lines, audience=Audience.REFEREES, prompt="Pick who is hit"), picks
    )


@shows(PickPlace)
async def pick_place(context: CommandContext, action: PickPlace) -> Shown:
    rewind = Rewind(entry=action.entry, only=action.who)
    game = open_game(await rewound(context, rewind), context.actor)
    ways = await asyncio.to_thread(placements, game, action)
    precondition = context.pressed and context.pressed.precondition
    entry = await context.store.journal.entry(context.info.id, action.entry)
    landed_at = next(
        (event.at for event in entry.events if event.wound and event.who and event.who.id == action.who), None
    )
    picks = []
    for way in ways:
        if way.scores is None:
            label, narrowed = f"The {way.group} on {way.to[-1]}", action.model_copy(update={"settled": way.to})
            picks.append(ButtonAction.to(label, narrowed, precondition=precondition))
            continue
        wound = action.wound.model_copy(update={"to": ",".join(way.to)})
        place = Place(who=names.by_id(action.who), wound=wound, secret=entry.secret, at=landed_at)
        picks.append(
            ButtonAction.to(
                _scores_left(way),
                place,
                listed=True,
                precondition=precondition,
                rewind=rewind,
                once=context.caller.cause,
            )
        )
    victim = game.edit(action.who)
    before = " · ".join(f"{name} {victim.scores[name]}" for name in game.book_for(victim).bars)
    until = "time passes" if precondition and precondition.now is not None else "they next attack,"
    lines = [f"Before the wound: {before}", small(f"You can change it until {until} or anything else happens to them.")]
    return Shown(
        Reply(f"Where does {escape(victim.name)} take it?", lines, prompt="Pick the scores after the wound"), picks
    )


async def _last_effect(context: CommandContext, roll: Entry) -> int:
    """The Effect of the roller's last attack or check, if it succeeded and these rules add it to damage."""
    if "injure:effect" not in context.game().book.takes:
        return 0
    for text in await context.store.journal.history(
        context.info.id, roll.number, _ENTRIES_TO_SEARCH, about=None, member=None
    ):
        entry = await asyncio.to_thread(read_entry, text)
        if entry.member.id == roll.member.id and entry.command in (Attack.command, SkillCheck.command):
            check = next(roll for event in entry.events for roll in event.rolls)
            return check.margin if check.success and check.effect else 0
    return 0


@follows(Stage.CORRECTING)
def offer_other_places(follow_up: FollowUp) -> None:
    pressed = follow_up.context.pressed
    follow_up.correct(
        placing_buttons(follow_up.game, follow_up.action, follow_up.entry, pressed.rewind if pressed else None)
    )


@follows(Stage.APPLYING, Follows.DAMAGE)
def offer_to_apply_a_roll(follow_up: FollowUp) -> None:
    follow_up.next_steps += _apply_as_damage(follow_up.entry)


def _apply_as_damage(entry: Entry) -> list[ButtonAction]:
    roll, *more = entry.events[0].rolls
    is_damage = (
        not more
        and roll.target is None
        and roll.total > 0
        and all(throw.sign > 0 and not throw.tens for throw in roll.throws)
    )
    if not is_damage:
        return []
    options = {"entry": entry.number}
    return [
        ButtonAction(label="Apply as damage", command="pick victim", options=options, once=f"damage.{entry.number}")
    ]


def _scores_left(way: Placement) -> str:
    return " · ".join(f"{name} {score}" for name, score in (way.scores or {}).items())
