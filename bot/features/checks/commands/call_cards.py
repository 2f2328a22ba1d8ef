"""A call's message and its buttons. They are made from the journal, so they outlive an export."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from bot.app import buttons
from bot.app.context import CommandContext, ReplyContext
from bot.app.display.reply import Button, Reply
from bot.app.write_up import add_campaign_name
from bot.core.buttons import ButtonAction, digest_of_text, short_name
from bot.core.game import ONLOOKER, Game
from bot.core.journal import Entry
from bot.core.refusal import Refusal
from bot.core.state import Character
from bot.features.campaign.events import Redone, Undone
from bot.features.checks import events as checks_events
from bot.features.checks import views
from bot.features.checks.commands.calls import Call
from bot.features.checks.commands.checks import (
    read,
)
from bot.features.checks.commands.reworking import Addition, additions
from bot.rulesets.registry import open_game
from bot.store.records import Record
from bot.store.store import Store

ROLL, ROLL_THE_REST, _RESULTS = "called roll", "roll the rest", "call results"
# A button's key holds the campaign, the call's entry and its digest, and the button's place among `offers`.
# For an addition to a roll, that number is instead the character's id times `PLACES`, plus the addition's place.
PLACES = 100
_MOST_ADDITIONS = 18
_ADD_TO_A_ROLL = "Add to a roll, on the same dice…"


async def results_so_far(store: Store, campaign: int, number: int) -> views.CallResults:
    call, made = await store.journal.entry(campaign, number), await store.journal.called_rolls(campaign, number)
    # A roll that spent help is a step for /undo.
    undone = await store.journal.taken_back(campaign, [entry.number for entry in made if entry.image])
    standing = [entry for entry in made if entry.number not in undone]
    return views.CallResults(call, standing, presses=len(made))


def for_everyone(record: Record, so_far: views.CallResults) -> Reply:
    """The call as everyone sees it."""
    game, call = open_game(record.campaign, ONLOOKER), so_far.call
    roll, roll_the_rest, results = buttons.buttons(_key(record, so_far), offers(call.number))
    reply = views.card(so_far, game, referee=False)
    if so_far.waiting(game):
        reply.buttons += [roll, roll_the_rest]
    if call.secret or any(character.npc for character in so_far.called(game)):
        reply.buttons.append(results)
    # A secret call's conditions are for referees.
    reply.buttons += _addition_buttons(record, so_far, lambda addition: bool(addition.stat) or not call.secret)
    return reply


def _key(record: Record, so_far: views.CallResults) -> str:
    return f"call.{record.info.id}.{so_far.call.number}.{digest(so_far)}{buttons.CALL_MARK}"


def _addition_buttons(record: Record, so_far: views.CallResults, wanted: Callable[[Addition], bool]) -> list[Button]:
    key, game = _key(record, so_far), open_game(record.campaign, ONLOOKER)
    offered = (
        Button(
            f"{key}:{who.id * PLACES + addition.place}",
            f"{addition.label}: {short_name(who)}",
            "plain",
            True,
            _ADD_TO_A_ROLL,
        )
        for who, addition in possible_additions(game, so_far)
        if wanted(addition)
    )
    return list(islice(offered, _MOST_ADDITIONS))


def possible_additions(game: Game, so_far: views.CallResults) -> Iterator[tuple[Character, Addition]]:
    """What each player's character who has rolled could still add. An NPC's would give its figures away."""
    if not any(event.is_a(checks_events.NoCharacteristic, checks_events.NotCounted) for event in so_far.call.events):
        return
    check = Call.model_validate(so_far.call.options).check()
    for identity, event in so_far.results.items():
        # The sheet may have changed since, so that the check can no longer be made.
        with suppress(Refusal):
            if (character := game.read(identity)) and not character.npc:
                found = additions(game, character, read(game, [character], check), event.rolls[0])
                yield from ((character, addition) for addition in found)


async def current_message(store: Store, campaign: int, number: int) -> Reply | None:
    """Build a call's message as it now stands, or return None if its campaign is gone."""
    record = await store.campaign(campaign)
    if record is None:
        return None
    reply = for_everyone(record, await results_so_far(store, campaign, number))
    await add_campaign_name(store, record, reply)
    return reply


def offers(call: int) -> list[ButtonAction]:
    options = {"entry": call}
    return [
        ButtonAction(label="Roll", command=ROLL, options=options, style="main", repeats=True),
        ButtonAction(label="Roll the rest", command=ROLL_THE_REST, options=options, repeats=True),
        ButtonAction(label="Results", command=_RESULTS, options=options, repeats=True),
    ]


def digest(so_far: views.CallResults) -> str:
    """Tell this call from another with its number. Anyone can read a key, so only what players see goes in."""
    return digest_of_text(repr((so_far.call.at, so_far.asked.test, so_far.asked.names)))


def for_referees(context: CommandContext | ReplyContext, so_far: views.CallResults) -> Reply:
    reply = views.card(so_far, open_game(context.record.campaign, context.actor), referee=True)
    reply.buttons += _addition_buttons(
        context.record, so_far, lambda addition: so_far.call.secret and not addition.stat
    )
    return reply


@dataclass(frozen=True)
class ChangedCall:
    """A call whose roll was undone or redone, and the channel and message that show it, if those are known."""

    number: int
    shown_in: tuple[str, str] | None


async def changed_by(store: Store, campaign: int, entry: Entry) -> ChangedCall | None:
    """If the entry undoes or redoes a called roll, return that roll's call."""
    step = entry
    # An import may have left out the oldest entries.
    with suppress(Refusal):
        while (earlier := _taken_back_by(step)) and earlier < step.number:
            step = await store.journal.entry(campaign, earlier)
    if step is entry or step.command not in (ROLL, ROLL_THE_REST):
        return None
    # In an imported copy, the message is still the original campaign's.
    own = step.shown_in[1:] if step.shown_in and step.shown_in[0] == campaign else None
    return ChangedCall(step.options["entry"], own)


def _taken_back_by(entry: Entry) -> int | None:
    if undone := entry.events[0].read(Undone):
        return undone.entry
    return entry.options.get("entry") if entry.events[0].is_a(Redone) else None
